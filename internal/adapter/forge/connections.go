package forge

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"sync"
	"time"
)

const maxPools = 64

// pools has the connections that all Clients share, apart for each CA so that one's trust never serves another.
var pools = struct {
	sync.Mutex
	byCA map[[sha256.Size]byte]*http.Transport
}{byCA: map[[sha256.Size]byte]*http.Transport{}}

func connections(ca []byte) (*http.Transport, error) {
	key := sha256.Sum256(ca)
	pools.Lock()
	defer pools.Unlock()
	if pool, ok := pools.byCA[key]; ok {
		return pool, nil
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
	if len(pools.byCA) >= maxPools {
		// Their idle connections time out.
		clear(pools.byCA)
	}
	pools.byCA[key] = &http.Transport{
		Proxy:                  http.ProxyFromEnvironment,
		TLSClientConfig:        config,
		TLSHandshakeTimeout:    10 * time.Second,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		IdleConnTimeout:        90 * time.Second,
		MaxIdleConnsPerHost:    8,
		MaxResponseHeaderBytes: 1 << 20,
	}
	return pools.byCA[key], nil
}
