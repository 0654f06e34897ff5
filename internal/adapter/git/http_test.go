package git

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"syncjob.argoproj.io/syncjob/internal/model/vcs"
)

var login = Credentials{Username: "robot", Password: "hunter2/+ &"}

func backend(o *origin) http.Handler {
	git := &cgi.Handler{
		Path: must(exec.LookPath("git")), Args: []string{"http-backend"}, Stderr: io.Discard,
		Env: append(baseEnvironment(), "GIT_PROJECT_ROOT="+filepath.Dir(o.bare), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=robot"),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if user, password, _ := req.BasicAuth(); user != login.Username || password != login.Password {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		git.ServeHTTP(w, req)
	})
}

func serve(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

func serveTLS(t *testing.T, handler http.Handler, cert, key []byte, clients tls.ClientAuthType) (url string) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.X509KeyPair(cert, key))}, ClientAuth: clients}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL + "/app.git"
}

func selfSigned(ips ...net.IP) (cert, key []byte) {
	private := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, IPAddresses: ips, IsCA: true, BasicConstraintsValid: true,
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	der := must(x509.CreateCertificate(rand.Reader, template, template, private.Public(), private))
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))})
}

var loopback = net.IPv4(127, 0, 0, 1)

func trusting(ca []byte) Credentials {
	creds := login
	creds.CA = ca
	return creds
}

func noSecretIn(t *testing.T, text string) {
	t.Helper()
	for _, secret := range []string{"hunter2", login.Username + ":" + login.Password, login.Password} {
		if strings.Contains(text, secret) || strings.Contains(text, base64.RawStdEncoding.EncodeToString([]byte(secret))) {
			t.Errorf("a secret is in %q", text)
		}
	}
}

func TestHTTPS(t *testing.T) {
	o, _ := seeded(t)
	cert, key := selfSigned(loopback)
	url, c := serveTLS(t, backend(o), cert, key, tls.NoClientCert), newCache(t)
	arguments := recordArguments(t, c)
	r := open(t, c, url, trusting(cert))
	roundTrip(t, o, r)
	equal(t, mentions(arguments(), "remote-https"), true)
	noSecretIn(t, arguments())
	ok(t, filepath.Walk(c.root, func(name string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			noSecretIn(t, string(must(os.ReadFile(name))))
		}
		return err
	}))

	// The cache is warm, and still each user must authenticate.
	for _, creds := range []Credentials{{CA: cert}, {CA: cert, Username: "robot", Password: "wrong"}} {
		fails(t, errOf(open(t, c, url, creds).Fetch(t.Context(), "main")), vcs.ErrAuth)
	}
	fails(t, errOf(open(t, c, url+"-missing", trusting(cert)).Refs(t.Context())), vcs.ErrAuth, "not found")

	withUser := strings.Replace(url, "://", "://robot@", 1)
	ok(t, errOf(open(t, c, withUser, Credentials{CA: cert, Password: login.Password + "\n"}).Refs(t.Context())))
}

func TestTLSIsVerified(t *testing.T) {
	o, _ := seeded(t)
	cert, key := selfSigned(loopback)
	nameless, namelessKey := selfSigned()
	url, c, ctx := serveTLS(t, backend(o), cert, key, tls.NoClientCert), newCache(t), t.Context()
	t.Setenv("GIT_SSL_NO_VERIFY", "1")
	fails(t, errOf(open(t, c, url, login).Refs(ctx)), vcs.ErrUntrusted)
	fails(t, errOf(open(t, c, url, trusting(nameless)).Refs(ctx)), vcs.ErrUntrusted)
	misnamed := serveTLS(t, backend(o), nameless, namelessKey, tls.NoClientCert)
	fails(t, errOf(open(t, c, misnamed, trusting(nameless)).Refs(ctx)), vcs.ErrUntrusted)
	fails(t, errOf(c.Open(must(vcs.ParseRemote(url)), trusting([]byte("not PEM")))), vcs.ErrUntrusted)

	// A CA adds to the system's roots.
	roots := filepath.Join(t.TempDir(), "roots.pem")
	put(t, roots, string(cert), 0o600)
	t.Setenv("SSL_CERT_FILE", roots)
	ok(t, errOf(open(t, c, url, trusting(pasted(nameless))).Refs(ctx)))
}

func TestClientCertificate(t *testing.T) {
	o, _ := seeded(t)
	cert, key := selfSigned(loopback)
	url, c, creds := serveTLS(t, backend(o), cert, key, tls.RequireAnyClientCert), newCache(t), trusting(cert)
	if _, err := open(t, c, url, creds).Refs(t.Context()); err == nil {
		t.Error("the server wants no certificate")
	}
	creds.ClientCert, creds.ClientKey = selfSigned()
	ok(t, errOf(open(t, c, url, creds).Refs(t.Context())))
	creds.ClientKey = key
	fails(t, errOf(c.Open(must(vcs.ParseRemote(url)), creds)), vcs.ErrBadKey)
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	o, _ := seeded(t)
	var reached atomic.Bool
	other := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	mux := http.NewServeMux()
	mux.Handle("/app.git/", backend(o))
	mux.HandleFunc("/", func(w http.ResponseWriter, req *http.Request) {
		http.Redirect(w, req, other.URL+req.RequestURI, http.StatusMovedPermanently)
	})
	server, c := serve(t, mux), newCache(t)
	fails(t, errOf(open(t, c, server.URL+"/moved", login).Fetch(t.Context(), "main")), vcs.ErrAuth, "redirects")
	// A URL that lacks only .git works.
	roundTrip(t, o, open(t, c, server.URL+"/app", login))
	equal(t, reached.Load(), false)
}

func TestAnEchoIsScrubbed(t *testing.T) {
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		_, password, _ := req.BasicAuth()
		http.Error(w, "busy "+req.Header.Get("Authorization")+strings.Repeat("\n"+password, 500), http.StatusServiceUnavailable)
	}))
	_, err := open(t, newCache(t), server.URL+"/app.git", login).Refs(t.Context())
	fails(t, err, err, "busy Basic ***", "503")
	noSecretIn(t, err.Error())
	equal(t, causeOf(err.Error()), nil)
}

func TestCredentialsPrintNothing(t *testing.T) {
	creds := login
	creds.SSHKey = []byte("hunter2")
	noSecretIn(t, fmt.Sprintf("%v %+v %#v %s", creds, &creds, creds, must(json.Marshal([]any{creds}))))
}
