package engine

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
	"time"

	"github.com/argoproj/argo-cd/v2/reposerver/apiclient"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
)

// RepoServer says how to reach Argo CD's repo server.
type RepoServer struct {
	Address   string
	PlainText bool
	// CAFile has the certificates to trust. Without it, as in Argo CD, the server's is not checked.
	CAFile string
	// ClientSecret names the Secret, in Argo CD's namespace, with the certificate to show if the server asks for one.
	ClientSecret string
	Timeout      time.Duration
}

// repoDialer connects to the repo server. The client in Argo CD's libraries cannot show a certificate.
type repoDialer struct {
	RepoServer
	// trusted is nil without a CAFile.
	trusted *x509.CertPool
	secrets coreclient.SecretInterface
}

func newRepoDialer(server RepoServer, secrets coreclient.SecretInterface) (*repoDialer, error) {
	d := &repoDialer{RepoServer: server, secrets: secrets}
	if server.CAFile == "" {
		return d, nil
	}
	pem, err := os.ReadFile(server.CAFile)
	if err != nil {
		return nil, fmt.Errorf("--repo-server-ca-file: %w", err)
	}
	if d.trusted = x509.NewCertPool(); !d.trusted.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--repo-server-ca-file: %s has no certificate", server.CAFile)
	}
	return d, nil
}

// dial returns a connection for the caller to close. Each render has its own, which spreads them over the replicas.
func (d *repoDialer) dial(ctx context.Context) (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if !d.PlainText {
		transport = credentials.NewTLS(&tls.Config{
			RootCAs:              d.trusted,
			InsecureSkipVerify:   d.trusted == nil, //nolint:gosec // By default the repo server makes up its certificate when it starts.
			GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return d.certificate(ctx) },
		})
	}
	return grpc.NewClient("passthrough:///"+d.Address, grpc.WithTransportCredentials(transport),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(apiclient.MaxGRPCMessageSize), grpc.MaxCallSendMsgSize(apiclient.MaxGRPCMessageSize)))
}

// certificate is read for each connection, so a renewal needs no restart.
func (d *repoDialer) certificate(ctx context.Context) (*tls.Certificate, error) {
	const need = "the repo server asks for a client certificate"
	secret, err := d.secrets.Get(ctx, d.ClientSecret, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("%s, and the Secret in --repo-server-client-secret cannot be read: %w", need, err)
	}
	certificate, key := secret.Data["client.crt"], secret.Data["client.key"]
	if certificate == nil {
		certificate, key = secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey]
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("%s, and Secret %s has none in client.crt and client.key, or in tls.crt and tls.key: %w", need, d.ClientSecret, err)
	}
	return &pair, nil
}
