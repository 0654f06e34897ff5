package reposerver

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
)

// Options say how to reach Argo CD's repo server.
type Options struct {
	Address   string
	PlainText bool
	// CAFile has the certificates to trust. Without it, as in Argo CD, the server's is not checked.
	CAFile string
	// ClientSecret names the Secret, in Argo CD's namespace, with the certificate to show if the server asks for one.
	ClientSecret string
	Timeout      time.Duration
}

// readTrusted returns nil without a file.
func readTrusted(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(file) //nolint:gosec // The operator names it.
	if err != nil {
		return nil, fmt.Errorf("--repo-server-ca-file: %w", err)
	}
	trusted := x509.NewCertPool()
	if !trusted.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--repo-server-ca-file: %s has no certificate", file)
	}
	return trusted, nil
}

// Dial returns a connection for the caller to close. Each render has its own, which spreads them over the replicas.
// The client in Argo CD's libraries would not do, since it cannot show a certificate.
func (c *Client) Dial(ctx context.Context) (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if !c.PlainText {
		transport = credentials.NewTLS(&tls.Config{
			RootCAs:              c.trusted,
			InsecureSkipVerify:   c.trusted == nil, //nolint:gosec // By default the repo server makes up its certificate when it starts.
			GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return c.certificate(ctx) },
		})
	}
	return grpc.NewClient("passthrough:///"+c.Address, grpc.WithTransportCredentials(transport),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(apiclient.MaxGRPCMessageSize), grpc.MaxCallSendMsgSize(apiclient.MaxGRPCMessageSize)))
}

// certificate is read for each connection, so a renewal needs no restart.
func (c *Client) certificate(ctx context.Context) (*tls.Certificate, error) {
	const need = "the repo server asks for a client certificate"
	secret, err := c.cluster.CoreV1().Secrets(c.namespace).Get(ctx, c.ClientSecret, metav1.GetOptions{})
	if err != nil {
		return nil, fmt.Errorf("%s, and the Secret in --repo-server-client-secret cannot be read: %w", need, err)
	}
	certificate, key := secret.Data["client.crt"], secret.Data["client.key"]
	if certificate == nil {
		certificate, key = secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey]
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("%s, and Secret %s has none in client.crt and client.key, or in tls.crt and tls.key: %w", need, c.ClientSecret, err)
	}
	return &pair, nil
}
