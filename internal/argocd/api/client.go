package api

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path"
	"strings"
	"time"

	"connectrpc.com/connect"
	"golang.org/x/net/http2"

	"syncjob.argoproj.io/syncjob/internal/argocd"
)

// Options say how to reach the Argo CD API server.
type Options struct {
	// Server is host or host:port.
	Server string
	// TokenFile is read for every call, so that the token can rotate.
	TokenFile string
	// CAFile holds the only certificates to trust. By default the system's are.
	CAFile    string
	PlainText bool
	// Insecure skips the check of the server's certificate.
	Insecure bool
	// GRPCWeb is for proxies that cannot pass gRPC. RootPath implies it.
	GRPCWeb  bool
	RootPath string
	// Timeout is the deadline of each call.
	Timeout time.Duration
}

const (
	servicePath = "application.ApplicationService"
	// maxResponse leaves room for a list of a thousand large Applications.
	maxResponse = 200 << 20
)

// client speaks gRPC or gRPC-Web with the messages of Argo CD's pkg/apiclient. That package's own connection is not
// used: it fixes the token, dials without a deadline, can exit the process, and does not cancel gRPC-Web requests.
type client struct {
	http      *http.Client
	baseURL   string
	protocol  connect.ClientOption
	tokenFile string
	timeout   time.Duration
}

func newClient(options Options) (*client, error) {
	if options.Server == "" || strings.Contains(options.Server, "/") {
		return nil, fmt.Errorf("the server %q must be host or host:port, without a scheme or a path", options.Server)
	}
	if options.PlainText && (options.CAFile != "" || options.Insecure) {
		return nil, errors.New("a plaintext connection has no certificate to check or to skip")
	}
	if options.Timeout <= 0 {
		return nil, errors.New("the timeout must be more than zero")
	}
	c := &client{tokenFile: options.TokenFile, timeout: options.Timeout}
	if _, err := c.token(); err != nil {
		return nil, err
	}
	dial, err := dialer(options)
	if err != nil {
		return nil, err
	}

	scheme := "https://"
	if options.PlainText {
		scheme = "http://"
	}
	c.baseURL = scheme + options.Server + strings.TrimSuffix(path.Join("/", options.RootPath), "/") + "/"
	// A redirect would carry the token to another address.
	c.http = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	if options.GRPCWeb || options.RootPath != "" {
		c.protocol = connect.WithGRPCWeb()
		c.http.Transport = &http.Transport{
			DialContext:         func(ctx context.Context, _, address string) (net.Conn, error) { return dial(ctx, address, "http/1.1") },
			DialTLSContext:      func(ctx context.Context, _, address string) (net.Conn, error) { return dial(ctx, address, "http/1.1") },
			MaxIdleConnsPerHost: 16,
			IdleConnTimeout:     30 * time.Second,
		}
		return c, nil
	}
	c.protocol = connect.WithGRPC()
	// Unlike net/http, this transport speaks HTTP/2 to a server that does not announce it, as Argo CD 2.14 does not.
	c.http.Transport = &http2.Transport{
		AllowHTTP:       options.PlainText,
		ReadIdleTimeout: 30 * time.Second,
		DialTLSContext: func(ctx context.Context, _, address string, _ *tls.Config) (net.Conn, error) {
			return dial(ctx, address, http2.NextProtoTLS)
		},
	}
	return c, nil
}

// dialer returns a function that connects and shakes hands. Its errors are ErrUnavailable: no request has been sent.
func dialer(options Options) (func(ctx context.Context, address, protocol string) (net.Conn, error), error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12, InsecureSkipVerify: options.Insecure} //nolint:gosec // The operator's choice.
	if options.CAFile != "" {
		pem, err := os.ReadFile(options.CAFile)
		if err != nil {
			return nil, fmt.Errorf("reading the CA file: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("the CA file %s holds no PEM certificate", options.CAFile)
		}
	}
	tcp := &net.Dialer{Timeout: options.Timeout / 2}
	return func(ctx context.Context, address, protocol string) (conn net.Conn, err error) {
		if options.PlainText {
			conn, err = tcp.DialContext(ctx, "tcp", address)
		} else {
			config := config.Clone()
			config.NextProtos = []string{protocol}
			conn, err = (&tls.Dialer{NetDialer: tcp, Config: config}).DialContext(ctx, "tcp", address)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", argocd.ErrUnavailable, err)
		}
		return conn, nil
	}, nil
}

func (c *client) token() (string, error) {
	data, err := os.ReadFile(c.tokenFile)
	if err != nil {
		return "", fmt.Errorf("reading the token file: %w", err)
	}
	words := strings.Fields(strings.TrimPrefix(string(data), "\ufeff"))
	if len(words) != 1 || strings.ContainsFunc(words[0], func(r rune) bool { return r < '!' || r > '~' }) {
		return "", fmt.Errorf("the token file %s must hold one token, as plain text, and nothing else", c.tokenFile)
	}
	return words[0], nil
}

// prepare returns a client for one method, and the request with the current token. A method of another service than
// that of Applications is given as SERVICE/METHOD.
func prepare[Res, Req any](c *client, method string, message *Req) (*connect.Client[Req, Res], *connect.Request[Req], error) {
	token, err := c.token()
	if err != nil {
		return nil, nil, fmt.Errorf("%w: %w", argocd.ErrUnauthenticated, err)
	}
	if !strings.Contains(method, "/") {
		method = servicePath + "/" + method
	}
	request := connect.NewRequest(message)
	request.Header().Set("token", token)
	return connect.NewClient[Req, Res](c.http, c.baseURL+method, c.protocol, connect.WithCodec(codec{}),
		connect.WithReadMaxBytes(maxResponse)), request, nil
}

// call makes one call, with a deadline, and never repeats it.
func call[Res, Req any](ctx context.Context, c *client, method string, message *Req) (*Res, error) {
	rpc, request, err := prepare[Res](c, method, message)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	response, err := rpc.CallUnary(ctx, request)
	if err != nil {
		return nil, err
	}
	return response.Msg, nil
}

// codec lets connect carry Argo CD's messages, which gogo/protobuf generated.
type codec struct{}

func (codec) Name() string { return "proto" }

func (codec) Marshal(message any) ([]byte, error) {
	if m, ok := message.(interface{ Marshal() ([]byte, error) }); ok {
		return m.Marshal()
	}
	return nil, fmt.Errorf("%T is not an Argo CD message", message)
}

func (codec) Unmarshal(data []byte, message any) error {
	if m, ok := message.(interface{ Unmarshal([]byte) error }); ok {
		return m.Unmarshal(data)
	}
	return fmt.Errorf("%T is not an Argo CD message", message)
}
