package api

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpproxy"

	"syncjob.argoproj.io/syncjob/internal/model/argocd"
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
	// GRPCWeb has no effect. Whatever passes gRPC-Web passes the REST API too.
	GRPCWeb bool
	// RootPath is the path under which Argo CD is served.
	RootPath string
	// Timeout is the deadline of each call.
	Timeout time.Duration
}

// maxResponse leaves room for a list of a thousand large Applications.
const maxResponse = 200 << 20

// client speaks Argo CD's REST API. Its JSON names every field, whereas gRPC can be read only with the types of one
// release, which drop the fields of later ones.
type client struct {
	http      *http.Client
	base      *url.URL
	tokenFile string
	timeout   time.Duration
}

func newClient(options Options) (*client, error) {
	root := &url.URL{Scheme: "https", Host: options.Server, Path: "/"}
	if options.PlainText {
		root.Scheme = "http"
	}
	if _, err := url.Parse(root.String()); err != nil || options.Server == "" {
		return nil, fmt.Errorf("the server %q must be host or host:port, without a scheme or a path", options.Server)
	}
	if options.PlainText && (options.CAFile != "" || options.Insecure) {
		return nil, errors.New("a plaintext connection has no certificate to check or to skip")
	}
	if options.Timeout <= 0 {
		return nil, errors.New("the timeout must be more than zero")
	}
	c := &client{base: root.JoinPath(options.RootPath, "api/v1"), tokenFile: options.TokenFile, timeout: options.Timeout}
	if _, err := c.token(); err != nil {
		return nil, err
	}
	transport, err := newTransport(options)
	// A redirect would carry the token to another address.
	c.http = &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return c, err
}

func newTransport(options Options) (*http.Transport, error) {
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
	proxyFor := httpproxy.FromEnvironment().ProxyFunc()
	return &http.Transport{
		Proxy: func(request *http.Request) (*url.URL, error) { return proxyFor(request.URL) },
		OnProxyConnectResponse: func(_ context.Context, proxy *url.URL, _ *http.Request, answer *http.Response) error {
			if answer.StatusCode == http.StatusOK {
				return nil
			}
			return fmt.Errorf("the proxy %s answered %s; to go around it, add the server to NO_PROXY", proxy.Host, answer.Status)
		},
		DialContext:         (&net.Dialer{Timeout: options.Timeout / 2}).DialContext,
		TLSClientConfig:     config,
		TLSHandshakeTimeout: options.Timeout / 2,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     30 * time.Second,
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

// request is one call of the API.
type request struct {
	// method is GET if it is empty.
	method string
	// path is below /api/v1, and escaped.
	path  string
	query url.Values
	body  any
	// stream asks for server-sent events, as Argo CD's UI does. The server keeps those alive across idle proxies.
	stream bool
}

// open sends a request, which must have a deadline, and returns the body of a successful answer. Only a GET is ever repeated.
func (c *client) open(ctx context.Context, r request) (io.ReadCloser, error) {
	token, err := c.token()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", argocd.ErrUnauthenticated, err)
	}
	var body []byte
	if r.body != nil {
		if body, err = json.Marshal(r.body); err != nil {
			return nil, fmt.Errorf("%w: %w", argocd.ErrRejected, err)
		}
	}
	address := c.base.JoinPath(r.path)
	address.RawQuery = r.query.Encode()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	message, err := http.NewRequestWithContext(ctx, r.method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", argocd.ErrRejected, err)
	}
	deadline, _ := ctx.Deadline()
	message.Header = http.Header{
		"Authorization": {"Bearer " + token},
		"Content-Type":  {"application/json"},
		"Cache-Control": {"no-cache"},
		// The server gives up when we do, even if a proxy in between keeps its connection open.
		"Grpc-Timeout": {fmt.Sprintf("%dm", max(time.Until(deadline).Milliseconds(), 1))},
	}
	if r.stream {
		message.Header.Set("Accept", "text/event-stream")
	}

	answer, err := c.http.Do(message)
	switch {
	case err != nil && !connected.Load():
		return nil, fmt.Errorf("%w: %w", argocd.ErrUnavailable, err) // Nothing has been sent.
	case err != nil:
		return nil, err
	case answer.StatusCode != http.StatusOK:
		defer func() { _ = answer.Body.Close() }()
		return nil, readError(answer)
	default:
		return answer.Body, nil
	}
}

// call makes one call, with a deadline, and decodes the answer.
func call[T any](ctx context.Context, c *client, r request) (answer T, _ error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	body, err := c.open(ctx, r)
	if err != nil {
		return answer, err
	}
	defer func() { _ = body.Close() }()
	// The connection is used again only if the body is read to its end.
	data, err := io.ReadAll(http.MaxBytesReader(nil, body, maxResponse))
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	if err != nil {
		return answer, fmt.Errorf("reading the answer of %s as that of Argo CD's REST API: %w", c.base, err)
	}
	return answer, nil
}
