package sandbox

import (
	"fmt"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// User is somebody with a client certificate of the cluster, and no rights until they are granted.
type User struct {
	Name       string
	Config     *rest.Config
	Client     client.Client
	Kubeconfig string
}

// AddUser issues a certificate.
func (c *Cluster) AddUser(name string, groups ...string) (*User, error) {
	c.mu.Lock()
	issued, err := c.controlPlane.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1})
	c.mu.Unlock()
	if err != nil {
		return nil, fmt.Errorf("adding user %s: %w", name, err)
	}
	user := &User{Name: name, Config: issued.Config()}
	if user.Client, err = client.New(user.Config, client.Options{Scheme: c.Client.Scheme(), Mapper: c.Client.RESTMapper()}); err != nil {
		return nil, err
	}
	user.Kubeconfig, err = c.writeKubeconfig(name, &clientcmdapi.AuthInfo{ClientCertificateData: user.Config.CertData, ClientKeyData: user.Config.KeyData})
	return user, err
}
