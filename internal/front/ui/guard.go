package ui

import (
	"crypto/subtle"
	"net/http"
	"slices"
	"strconv"
)

// Trusted Types make the browser refuse innerHTML and its like, so no later change can turn text into markup.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// guard keeps the user's credentials from other sites in their browser, and from other users of their machine.
type guard struct {
	hosts []string
	token string
}

func newGuard(port int, token string) guard {
	suffix := ":" + strconv.Itoa(port)
	if port == 80 {
		suffix = "" // Browsers leave the default port out.
	}
	return guard{hosts: []string{"127.0.0.1" + suffix, "localhost" + suffix}, token: token}
}

// sameOrigin refuses what another site has caused, and sets the headers that confine the page.
func (g guard) sameOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentSecurityPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("X-Frame-Options", "DENY")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
		switch {
		case !slices.Contains(g.hosts, r.Host): // Another site's name can be made to resolve to loopback.
			http.Error(w, "The dashboard answers only at "+g.hosts[0]+".", http.StatusForbidden)
		case subtle.ConstantTimeCompare([]byte(r.URL.Path), []byte(entrance+g.token)) == 1:
			g.enter(w)
		case origin != "" && origin != "http://"+r.Host, site != "" && site != "none" && site != "same-origin":
			http.Error(w, "The dashboard refuses requests from other sites. Paste its address into a new tab.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// withToken asks for the token in a header. A cookie would be sent to every port of loopback.
func (g guard) withToken(next http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+g.token)) != 1 {
			refuse(w, http.StatusUnauthorized, "Open the address that kubectl syncjob ui printed.")
			return
		}
		next(w, r)
	})
}
