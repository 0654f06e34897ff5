package sandbox

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"

	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// APIServer is a further Kubernetes API server on the cluster's etcd. It can be killed without disturbing the first.
type APIServer struct {
	*Process
	URL string
}

// StartAPIServer starts one that accepts the same certificates and tokens as the first.
func (c *Cluster) StartAPIServer(ctx context.Context) (*APIServer, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	config := rest.CopyConfig(c.Config)
	config.Host = "https://" + net.JoinHostPort(loopback, port)
	probe, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	first := c.controlPlane.GetAPIServer()
	server := &APIServer{URL: config.Host, Process: &Process{
		path: first.Path,
		// These stand in for the defaults that envtest keeps to itself.
		args: first.Configure().AsStrings(map[string][]string{
			"bind-address":                     {loopback},
			"secure-port":                      {port},
			"etcd-servers":                     {first.EtcdURL.String()},
			"cert-dir":                         {first.CertDir},
			"authorization-mode":               {"RBAC"},
			"disable-admission-plugins":        {"ServiceAccount"},
			"service-account-issuer":           {first.SecureServing.URL("https", "/").String()},
			"service-account-key-file":         {filepath.Join(first.CertDir, "sa-signer.crt")},
			"service-account-signing-key-file": {filepath.Join(first.CertDir, "sa-signer.key")},
		}),
		ready: func(ctx context.Context) error {
			return probe.RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
		},
	}}
	return server, c.start(ctx, "kube-apiserver", server.Process)
}

// Redirect writes a copy of a kubeconfig that leads to another server, which ca vouches for, and returns its path.
func (c *Cluster) Redirect(kubeconfig, url string, ca []byte) (string, error) {
	config, err := clientcmd.LoadFromFile(kubeconfig)
	if err != nil {
		return "", err
	}
	for _, cluster := range config.Clusters {
		cluster.Server, cluster.CertificateAuthorityData = url, ca
	}
	file, err := os.CreateTemp(c.Dir, "*-"+filepath.Base(kubeconfig))
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(file.Close(), clientcmd.WriteToFile(*config, file.Name()))
}
