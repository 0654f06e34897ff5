package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc"
	"k8s.io/client-go/tools/clientcmd"

	"syncjob.argoproj.io/syncjob/internal/adapter/argocd/reposerver"
	"syncjob.argoproj.io/syncjob/internal/adapter/metrics"
	"syncjob.argoproj.io/syncjob/internal/adapter/render"
	"syncjob.argoproj.io/syncjob/internal/model/argocd"
	"syncjob.argoproj.io/syncjob/test/sandbox"
)

// renderer is the controller's, with its rights, but in this process.
func (e *env) renderer() *render.Server {
	config, err := clientcmd.BuildConfigFromFlags("", e.Kubeconfig)
	e.Must(err)
	config.Impersonate.UserName = "system:serviceaccount:" + sandbox.Namespace + ":syncjob-renderer"
	options := reposerver.Options{Address: e.argo.RepoServer(), Timeout: time.Minute}
	server, err := render.NewServer(e.Ctx, options, config, sandbox.Namespace, metrics.NewRenders(prometheus.NewRegistry()))
	e.Must(err)
	return server
}

func (e *env) keyed(app string) *argocd.Application {
	return e.App(app).WithKey(argocd.NewKey([]byte("key")))
}

// appWith creates an Application from its whole source or sources.
func (e *env) appWith(name, sources string, args ...any) {
	e.T.Helper()
	manifest := sandbox.Application(e.Namespace, name, "", e.Namespace)
	e.Must(cluster.Apply(e.Ctx, strings.Replace(manifest, `source: {repoURL: "", path: ., targetRevision: main}`, fmt.Sprintf(sources, args...), 1)))
	e.T.Cleanup(func() { _ = cluster.Client.Delete(e.Ctx, e.AppRef(name)) })
}

// servePrivately serves only those with the credentials of a Secret that it gives Argo CD, and returns the URL.
func (e *env) servePrivately(name, scheme, keys, authorization string, handler http.Handler) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != authorization {
			w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	e.T.Cleanup(server.Close)
	url := scheme + "://" + server.Listener.Addr().String() + "/" + name
	e.Must(cluster.Apply(e.Ctx, fmt.Sprintf(`{apiVersion: v1, kind: Secret, stringData: {url: %q, %s},
  metadata: {name: %s-%s, namespace: %s, labels: {argocd.argoproj.io/secret-type: repository}}}`, url, keys, e.Namespace, name, sandbox.Namespace)))
	return url
}

const passwordKeys, passwordHeader = "username: robot, password: hunter2", "Basic cm9ib3Q6aHVudGVyMg=="

// privateRepository needs a bearer token, which Argo CD 2.14's libraries do not know, or on that release a password.
func (e *env) privateRepository(name string) string {
	git, err := exec.LookPath("git")
	e.Must(err)
	keys, header := "bearerToken: hunter2", "Bearer hunter2"
	if sandbox.ArgoCDVersion() == "2.14" {
		keys, header = passwordKeys, passwordHeader
	}
	return e.servePrivately(name, "http", keys, header, http.StripPrefix("/"+name, &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Stderr: io.Discard, Env: []string{"GIT_PROJECT_ROOT=" + e.repo(name).Dir + "/.git", "GIT_HTTP_EXPORT_ALL=1"},
	}))
}

// privateRegistry serves one OCI artifact with a manifest, under the tag latest.
func (e *env) privateRegistry(manifest string) string {
	var layer bytes.Buffer
	zipped := gzip.NewWriter(&layer)
	archive := tar.NewWriter(zipped)
	e.Must(archive.WriteHeader(&tar.Header{Name: "config.yaml", Mode: 0o644, Size: int64(len(manifest))}))
	_, err := io.WriteString(archive, manifest)
	e.Must(errors.Join(err, archive.Close(), zipped.Close()))

	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	digestOf := func(blob string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(blob))) }
	blobs := map[string]string{}
	add := func(kind, blob string) string {
		blobs[digestOf(blob)] = blob
		return fmt.Sprintf(`{"mediaType":"application/vnd.oci.image.%s","digest":%q,"size":%d}`, kind, digestOf(blob), len(blob))
	}
	index := fmt.Sprintf(`{"schemaVersion":2,"mediaType":%q,"config":%s,"layers":[%s]}`, manifestType, add("config.v1+json", "{}"), add("layer.v1.tar+gzip", layer.String()))
	blobs["latest"], blobs[digestOf(index)] = index, index
	return e.servePrivately("artifact", "oci", passwordKeys+`, type: oci, insecureOCIForceHttp: "true"`, passwordHeader, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		blob := blobs[path.Base(r.URL.Path)]
		w.Header().Set("Content-Type", manifestType)
		w.Header().Set("Content-Length", strconv.Itoa(len(blob)))
		w.Header().Set("Docker-Content-Digest", digestOf(blob))
		_, _ = io.WriteString(w, blob)
	}))
}

// hangingRepoServer takes calls without TLS, and answers none.
func (e *env) hangingRepoServer() (address string, asked <-chan struct{}) {
	listener, err := new(net.ListenConfig).Listen(e.Ctx, "tcp", "127.0.0.1:0")
	e.Must(err)
	called := make(chan struct{})
	note := sync.OnceFunc(func() { close(called) })
	server := grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		note()
		<-stream.Context().Done()
		return nil
	}))
	go func() { _ = server.Serve(listener) }()
	e.T.Cleanup(server.Stop)
	return listener.Addr().String(), called
}
