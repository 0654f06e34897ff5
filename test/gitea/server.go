// Package gitea runs a real, throwaway Gitea on loopback.
package gitea

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"golang.org/x/crypto/ssh"
)

const patience = 2 * time.Minute

// Server is a running Gitea with one user, an administrator, who owns the repositories.
type Server struct {
	// URL has no slash at its end.
	URL string
	// Password and Token each work for Git over HTTP and for the API.
	Username, Password, Token string
	// SSHPrivateKey is the user's key, and KnownHosts a known_hosts line for the server.
	SSHPrivateKey, KnownHosts []byte
	// Client acts as the user. A page of a list has at most ten items.
	Client *sdk.Client
	// LogFile has Gitea's output.
	LogFile string

	binary, dir string
	pid         int
	exited      chan struct{}
}

// Start runs Gitea with all its files in dir, and waits until it serves. ctx bounds only the start.
func Start(ctx context.Context, dir string) (*Server, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	binary, err := findBinary()
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	s := &Server{Username: "syncjob", Password: rand.Text(), LogFile: filepath.Join(dir, "gitea.log"), binary: binary, dir: dir}
	if err := s.start(ctx); err != nil {
		s.Stop()
		return nil, fmt.Errorf("starting Gitea: %w", err)
	}
	return s, nil
}

func (s *Server) start(ctx context.Context) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	webPort, sshPort, err := freePorts()
	if err != nil {
		return err
	}
	s.URL = "http://" + net.JoinHostPort(loopback, webPort)
	if err := s.writeConfig(webPort, sshPort); err != nil {
		return err
	}
	hostKey, hostPublic, err := newKey()
	if err != nil {
		return err
	}
	s.KnownHosts = fmt.Appendf(nil, "[%s]:%s %s", loopback, sshPort, ssh.MarshalAuthorizedKey(hostPublic))
	if err := os.WriteFile(filepath.Join(s.dir, "host-key"), hostKey, 0o600); err != nil {
		return err
	}
	if err := s.serve(ctx, func() error { return s.ready(ctx, sshPort) }); err != nil {
		return err
	}
	return s.createUser(ctx)
}

func (s *Server) ready(ctx context.Context, sshPort string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", net.JoinHostPort(loopback, sshPort))
	if err != nil {
		return err
	}
	_ = conn.Close()
	client, err := s.connect(sdk.SetContext(ctx))
	if err == nil {
		_, _, err = client.ServerVersion()
	}
	return err
}

func (s *Server) connect(option sdk.ClientOption) (*sdk.Client, error) {
	return sdk.NewClient(s.URL, sdk.SetGiteaVersion(""), sdk.SetHTTPClient(&http.Client{Timeout: patience}), option)
}

func (s *Server) createUser(ctx context.Context) error {
	err := s.run(ctx, "admin", "user", "create", "--admin", "--must-change-password=false",
		"--username", s.Username, "--password", s.Password, "--email", s.Username+"@example.com")
	if err != nil {
		return err
	}
	// Only a password can create a token.
	client, err := s.connect(sdk.SetBasicAuth(s.Username, s.Password))
	if err != nil {
		return err
	}
	token, _, err := client.CreateAccessToken(sdk.CreateAccessTokenOption{Name: "test", Scopes: []sdk.AccessTokenScope{sdk.AccessTokenScopeAll}})
	if err != nil {
		return fmt.Errorf("creating a token: %w", err)
	}
	s.Token = token.Token
	if s.Client, err = s.connect(sdk.SetToken(s.Token)); err != nil {
		return err
	}
	private, public, err := newKey()
	if err != nil {
		return err
	}
	s.SSHPrivateKey = private
	_, _, err = s.Client.CreatePublicKey(sdk.CreateKeyOption{Title: "test", Key: string(ssh.MarshalAuthorizedKey(public))})
	return err
}
