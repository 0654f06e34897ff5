package check

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
)

// Hosts is the operator's allow-list for HTTP checks. The zero value allows none.
type Hosts []host

type host struct {
	// name may begin with "*.", which stands for any subdomain.
	name string
	// port is empty for the scheme's own.
	port string
}

// AnyHost is for validating a check without knowing the operator's list. ParseHosts cannot return it.
var AnyHost = Hosts{{name: "*", port: "*"}}

// ParseHosts reads entries such as example.com, example.com:9090 and *.example.com.
func ParseHosts(entries []string) (Hosts, error) {
	var hosts Hosts
	for _, entry := range entries {
		parsed, err := url.Parse("http://" + strings.ToLower(entry))
		if err != nil || parsed.Host != strings.ToLower(entry) || parsed.Hostname() == "" || strings.Contains(strings.TrimPrefix(parsed.Host, "*."), "*") {
			return nil, fmt.Errorf("%q must be a host, host:port or *.domain, without a scheme or a path", entry)
		}
		hosts = append(hosts, host{parsed.Hostname(), parsed.Port()})
	}
	return hosts, nil
}

// NotAllowedError says that a URL is off the list.
type NotAllowedError struct{ host string }

func (e NotAllowedError) Error() string {
	return fmt.Sprintf("the host %q is not in the controller's --http-check-hosts", e.host)
}

// Allow fails with a NotAllowedError if a URL is off the list.
func (h Hosts) Allow(target *url.URL) error {
	name, usual := strings.ToLower(target.Hostname()), map[string]string{"http": "80", "https": "443"}[target.Scheme]
	if usual != "" && slices.ContainsFunc(h, func(allowed host) bool {
		domain, wild := strings.CutPrefix(allowed.name, "*")
		samePort := allowed.port == "*" || cmp.Or(allowed.port, usual) == cmp.Or(target.Port(), usual)
		return samePort && (name == allowed.name || (wild && strings.HasSuffix(name, domain)))
	}) {
		return nil
	}
	return NotAllowedError{target.Host}
}
