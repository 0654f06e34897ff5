package git

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

// sshCommand goes through a shell, so it is a constant: its files are in the working directory.
const sshCommand = "ssh -F /dev/null -o BatchMode=yes -o LogLevel=ERROR" +
	" -o StrictHostKeyChecking=yes -o UserKnownHostsFile=./known_hosts -o UpdateHostKeys=no -o CheckHostIP=no" +
	" -o PreferredAuthentications=publickey -o IdentitiesOnly=yes -o IdentityAgent=none" +
	" -o ConnectTimeout=30 -o ServerAliveInterval=15 -o ServerAliveCountMax=4"

// A user name this long may be a token. Scrubbing shorter ones, such as "git", would garble errors.
const minSecretUsername = 8

// Credentials authenticate a client and its server to each other. All are optional.
type Credentials struct {
	// Username and Password are for HTTP. Over SSH the user is the URL's, or else "git".
	Username, Password string `json:"-"`
	// SSHKey is an unencrypted private key. KnownHosts adds to the system's known hosts.
	SSHKey, KnownHosts []byte `json:"-"`
	// CA adds to the system's roots. All three are PEM.
	CA, ClientCert, ClientKey []byte `json:"-"`
	// SigningKey is an unencrypted SSH private key that signs commits.
	SigningKey []byte `json:"-"`
}

// String reveals nothing.
func (Credentials) String() string { return "git.Credentials{redacted}" }

// GoString reveals nothing.
func (c Credentials) GoString() string { return c.String() }

// authenticate gives git only the credentials that the remote's transport uses.
func (r *Repo) authenticate(creds Credentials) error {
	switch r.remote.Scheme() {
	case "ssh":
		return r.useSSH(creds)
	case "https":
		r.usePassword(creds)
		if err := r.useRoots(creds.CA); err != nil {
			return err
		}
		return r.useClientCertificate(creds)
	case "http":
		r.usePassword(creds)
	}
	return nil
}

// usePassword sends a header with every request, which is safe only because redirects are not followed.
func (r *Repo) usePassword(creds Credentials) {
	// A Secret that was made from a file often ends in a newline.
	user, password := strings.TrimRight(creds.Username, "\r\n"), strings.TrimRight(creds.Password, "\r\n")
	if user == "" && password == "" {
		return
	}
	user = cmp.Or(user, r.remote.User(), "x-access-token")
	pair := user + ":" + password
	r.configure("http.extraHeader", "Authorization: Basic "+base64.StdEncoding.EncodeToString([]byte(pair)))

	secrets := []string{pair, cmp.Or(password, user)}
	if len(user) >= minSecretUsername {
		secrets = append(secrets, user)
	}
	for _, s := range secrets {
		r.secrets = append(r.secrets, s, url.QueryEscape(s), url.PathEscape(s), base64.RawStdEncoding.EncodeToString([]byte(s)))
	}
	// Longest first, or scrubbing one could break up another that contains it.
	slices.SortFunc(r.secrets, func(a, b string) int { return len(b) - len(a) })
}

func (r *Repo) useRoots(ca []byte) error {
	if len(ca) == 0 && os.Getenv("SSL_CERT_FILE") == "" {
		return nil
	}
	if len(ca) > 0 && !x509.NewCertPool().AppendCertsFromPEM(ca) {
		return fmt.Errorf("%w: the CA bundle holds no PEM certificate", vcs.ErrUntrusted)
	}
	// The option replaces the system's bundle, so the file must hold both.
	r.configure("http.sslCAInfo", r.file("ca.pem"))
	return r.write("ca.pem", slices.Concat(unixLines(ca), systemRoots()))
}

func systemRoots() []byte {
	for _, name := range []string{
		os.Getenv("SSL_CERT_FILE"), "/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem",
	} {
		if roots, err := os.ReadFile(name); err == nil { //nolint:gosec // The operator chooses the environment.
			return roots
		}
	}
	return nil
}

func (r *Repo) useClientCertificate(creds Credentials) error {
	if len(creds.ClientCert) == 0 && len(creds.ClientKey) == 0 {
		return nil
	}
	cert, key := unixLines(creds.ClientCert), unixLines(creds.ClientKey)
	if _, err := tls.X509KeyPair(cert, key); err != nil {
		return fmt.Errorf("%w: the TLS client certificate and key are not an unencrypted PEM pair", vcs.ErrBadKey)
	}
	r.configure("http.sslCert", r.file("client.pem"))
	r.configure("http.sslKey", r.file("client.key"))
	return cmp.Or(r.write("client.pem", cert), r.write("client.key", key))
}

func (r *Repo) useSSH(creds Credentials) error {
	// Naming no identity would make ssh try those in the user's home.
	identity := " -o IdentityFile=none"
	if len(creds.SSHKey) > 0 {
		identity = " -o IdentityFile=./identity"
		if err := r.writeKey("identity", "the SSH key", creds.SSHKey); err != nil {
			return err
		}
	}
	r.env = append(r.env, "GIT_SSH_VARIANT=ssh", "GIT_SSH_COMMAND="+sshCommand+identity)
	return r.write("known_hosts", unixLines(creds.KnownHosts))
}

// writeKey encodes the key afresh, because OpenSSH reads fewer formats than people paste.
func (r *Repo) writeKey(name, what string, key []byte) error {
	parsed, err := ssh.ParseRawPrivateKey(unixLines(key))
	if _, encrypted := errors.AsType[*ssh.PassphraseMissingError](err); encrypted {
		return fmt.Errorf("%w: %s is protected by a passphrase", vcs.ErrBadKey, what)
	}
	if err != nil {
		return fmt.Errorf("%w: %s is missing or is not a private key", vcs.ErrBadKey, what)
	}
	block, err := ssh.MarshalPrivateKey(parsed, "")
	if err != nil {
		return fmt.Errorf("%w: %s is not an RSA, ECDSA or Ed25519 key", vcs.ErrBadKey, what)
	}
	return r.write(name, pem.EncodeToMemory(block))
}

func unixLines(text []byte) []byte {
	return append(bytes.ReplaceAll(bytes.TrimSpace(text), []byte("\r\n"), []byte("\n")), '\n')
}
