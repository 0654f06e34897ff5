package git

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
	"golang.org/x/crypto/ssh/knownhosts"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// serveSSH lets the user "git" in with one key, and returns the server's address and known_hosts line.
func serveSSH(t *testing.T, authorized ssh.PublicKey) (address string, knownHosts []byte) {
	_, host := newKey()
	config := &ssh.ServerConfig{PublicKeyCallback: func(conn ssh.ConnMetadata, key ssh.PublicKey) (*ssh.Permissions, error) {
		if conn.User() != "git" || !bytes.Equal(key.Marshal(), authorized.Marshal()) {
			return nil, errors.New("unknown key")
		}
		return &ssh.Permissions{}, nil
	}}
	config.AddHostKey(host)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	accept(t, listener, func(conn net.Conn) {
		_, channels, requests, err := ssh.NewServerConn(conn, config)
		if err != nil {
			return
		}
		go ssh.DiscardRequests(requests)
		for incoming := range channels {
			if channel, requests, err := incoming.Accept(); err == nil {
				runService(channel, requests)
			}
		}
	})
	address = listener.Addr().String()
	return address, []byte(knownhosts.Line([]string{address}, host.PublicKey()))
}

func accept(t *testing.T, listener net.Listener, handle func(net.Conn)) {
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				handle(conn)
				_ = conn.Close()
			}()
		}
	}()
}

func runService(channel ssh.Channel, requests <-chan *ssh.Request) {
	defer func() { _ = channel.Close() }()
	for req := range requests {
		var payload struct{ Command string }
		_ = ssh.Unmarshal(req.Payload, &payload)
		service, dir, _ := strings.Cut(payload.Command, " ")
		known := req.Type == "exec" && (service == "git-upload-pack" || service == "git-receive-pack")
		_ = req.Reply(known, nil)
		if !known {
			continue
		}
		cmd := exec.Command("git", strings.TrimPrefix(service, "git-"), strings.Trim(dir, "'"))
		cmd.Env, cmd.Stdout, cmd.Stderr = baseEnvironment(), channel, channel.Stderr()
		stdin := must(cmd.StdinPipe())
		go func() {
			_, _ = io.Copy(stdin, channel)
			_ = stdin.Close()
		}()
		var exit struct{ Status uint32 }
		if cmd.Run() != nil {
			exit.Status = 1
		}
		_, _ = channel.SendRequest("exit-status", false, ssh.Marshal(exit))
		return
	}
}

func TestSSH(t *testing.T) {
	o, _ := seeded(t)
	key, signer := newKey()
	address, hosts := serveSSH(t, signer.PublicKey())
	url, c, ctx := "ssh://"+address+o.bare, newCache(t), t.Context()
	r := open(t, c, url, Credentials{SSHKey: pasted(key), KnownHosts: hosts})
	roundTrip(t, o, r)

	equal(t, must(os.Stat(r.dir)).Mode().Perm(), 0o700)
	equal(t, must(os.Stat(r.file("identity"))).Mode().Perm(), 0o600)
	r.Close()
	equal(t, exists(r.dir), false)

	otherKey, other := newKey()
	changed := []byte(knownhosts.Line([]string{address}, other.PublicKey()))
	fails(t, errOf(open(t, c, url, Credentials{SSHKey: key}).Refs(ctx)), vcs.ErrUntrusted)
	fails(t, errOf(open(t, c, url, Credentials{SSHKey: key, KnownHosts: changed}).Refs(ctx)), vcs.ErrUntrusted, "changed")
	fails(t, errOf(open(t, c, url, Credentials{SSHKey: otherKey, KnownHosts: hosts}).Fetch(ctx, "main")), vcs.ErrAuth)
	fails(t, errOf(open(t, c, url+"-missing", Credentials{SSHKey: key, KnownHosts: hosts}).Refs(ctx)), vcs.ErrAuth)
}

func TestTheAgentIsIgnored(t *testing.T) {
	o, _ := seeded(t)
	key, signer := newKey()
	address, hosts := serveSSH(t, signer.PublicKey())
	keyring := agent.NewKeyring()
	ok(t, keyring.Add(agent.AddedKey{PrivateKey: must(ssh.ParseRawPrivateKey(key))}))
	// The path of t.TempDir can be too long for a socket.
	dir := must(os.MkdirTemp("", "agent"))
	defer discard(dir)
	socket := filepath.Join(dir, "socket")
	accept(t, must(net.Listen("unix", socket)), func(conn net.Conn) { _ = agent.ServeAgent(keyring, conn) })
	t.Setenv("SSH_AUTH_SOCK", socket)
	t.Setenv("GIT_SSH_COMMAND", "false")
	fails(t, errOf(open(t, newCache(t), "ssh://"+address+o.bare, Credentials{KnownHosts: hosts}).Refs(t.Context())), vcs.ErrAuth)
}

func TestKeyFormats(t *testing.T) {
	o, _ := seeded(t)
	c := newCache(t)
	rsaKey := must(rsa.GenerateKey(rand.Reader, 2048))
	public, edKey, _ := ed25519.GenerateKey(nil)
	for block, public := range map[*pem.Block]any{
		{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(rsaKey)}:  rsaKey.Public(),
		{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(edKey))}: public,
	} {
		address, hosts := serveSSH(t, must(ssh.NewPublicKey(public)))
		ok(t, errOf(open(t, c, "ssh://"+address+o.bare, Credentials{SSHKey: pem.EncodeToMemory(block), KnownHosts: hosts}).Refs(t.Context())))
	}
	for words, key := range map[string][]byte{
		"passphrase":        pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(edKey, "", []byte("secret")))),
		"not a private key": ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(public))),
	} {
		fails(t, errOf(c.Open(must(vcs.ParseRemote("git@example.com:app")), Credentials{SSHKey: key})), vcs.ErrBadKey, words)
	}
}
