package sandbox

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"k8s.io/client-go/util/cert"
)

// Server is an Argo CD API server with authentication on.
type Server struct {
	*Process
	// Address is host:port.
	Address string

	url           string
	http          *http.Client
	adminPassword string
}

// StartServer starts an API server. Several can run at once.
func (a *ArgoCD) StartServer(ctx context.Context, plaintext bool) (*Server, error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	roots, err := cert.NewPool(a.CAFile)
	if err != nil {
		return nil, err
	}
	s := &Server{Address: net.JoinHostPort(loopback, port), adminPassword: a.AdminPassword, http: &http.Client{
		Timeout: time.Minute, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true},
	}}
	args := []string{
		"--address", loopback, "--port", port, "--metrics-port", "0",
		"--repo-server", a.repoServer, "--namespace", Namespace, "--application-namespaces", "*",
	}
	if s.url = "https://" + s.Address; plaintext {
		s.url, args = "http://"+s.Address, append(args, "--insecure")
	}
	s.Process, err = a.start(ctx, "argocd-server", func(ctx context.Context) error {
		_, err := s.call(ctx, http.MethodGet, "/api/version", "", nil)
		return err
	}, args...)
	return s, err
}

// Token issues a token of an account. A lifetime of zero never ends.
func (s *Server) Token(ctx context.Context, account string, lifetime time.Duration) (string, error) {
	return s.asAdmin(ctx, http.MethodPost, "/api/v1/account/"+account+"/token", map[string]any{"expiresIn": int(lifetime.Seconds())})
}

// Sync starts a sync as the user admin, with the request that Argo CD's UI and CLI send.
func (s *Server) Sync(ctx context.Context, namespace, app string, request map[string]any) error {
	request["appNamespace"] = namespace
	_, err := s.asAdmin(ctx, http.MethodPost, "/api/v1/applications/"+app+"/sync", request)
	return err
}

// Terminate stops an Application's operation, as the user admin.
func (s *Server) Terminate(ctx context.Context, namespace, app string) error {
	_, err := s.asAdmin(ctx, http.MethodDelete, "/api/v1/applications/"+app+"/operation?appNamespace="+namespace, nil)
	return err
}

func (s *Server) asAdmin(ctx context.Context, method, path string, body map[string]any) (string, error) {
	session, err := s.call(ctx, http.MethodPost, "/api/v1/session", "", map[string]any{"username": "admin", "password": s.adminPassword})
	if err != nil {
		return "", err
	}
	return s.call(ctx, method, path, session, body)
}

// call returns the token in the answer, if there is one.
func (s *Server) call(ctx context.Context, method, path, token string, body map[string]any) (string, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	request.Header.Set("Content-Type", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := s.http.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	if data, err = io.ReadAll(response.Body); err != nil {
		return "", err
	}
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("%s %s: %s: %s", method, path, response.Status, data)
	}
	var answer struct{ Token string }
	err = json.Unmarshal(data, &answer)
	return answer.Token, err
}
