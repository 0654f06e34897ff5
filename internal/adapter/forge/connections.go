package forge

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"time"

	"k8s.io/utils/lru"
)

// pools has the connections that all Clients share, apart for each CA so that one's trust never serves another. Those of
// a pool that is dropped time out.
var pools = lru.New(64)

func connections(ca []byte) (*http.Transport, error) {
	if pool, ok := pools.Get(string(ca)); ok {
		return pool.(*http.Transport), nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(ca) > 0 {
		roots, err := x509.SystemCertPool()
		if err != nil {
			roots = x509.NewCertPool()
		}
		if !roots.AppendCertsFromPEM(ca) {
			return nil, failure(ErrRejected, "the CA holds no PEM certificate")
		}
		config.RootCAs = roots
	}
	pool := &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		TLSClientConfig:        config,
		TLSHandshakeTimeout:    10 * time.Second,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		IdleConnTimeout:        90 * time.Second,
		MaxIdleConnsPerHost:    8,
		MaxResponseHeaderBytes: 1 << 20,
	}
	pools.Add(string(ca), pool)
	return pool, nil
}
