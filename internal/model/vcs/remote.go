package vcs

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxURLBytes = 2048

var (
	defaultPorts = map[string]int{"https": 443, "http": 80, "ssh": 22, "file": 0}

	hostPort = regexp.MustCompile(`^(\[[0-9A-Fa-f:.]+\]|\w[\w.-]*)(?::(\d{1,5}))?$`)
	scpLike  = regexp.MustCompile(`^((?:[^/:]*@)?(?:\[[^/\]]*\]|[^/:]*)):(.*)$`)
	userName = regexp.MustCompile(`^\w[\w.+@-]*$`)
)

// Remote is a repository's URL that is safe to give to git.
type Remote struct {
	given  string
	scheme string
	scp    bool
	user   string
	// address is the host and port as written.
	address  string
	host     string
	port     int
	path     string
	segments []string
}

// ParseRemote accepts https, http, ssh, scp-like and file URLs.
// Its errors are ErrInvalid, and never quote the URL, which may hold a password.
func ParseRemote(rawURL string) (Remote, error) {
	r, err := parse(rawURL)
	if err != nil {
		return Remote{}, err
	}
	if len(r.segments) == 0 {
		return Remote{}, badURL("has no path")
	}
	return r, nil
}

func badURL(problem string) error {
	return fmt.Errorf("%w: the repository URL %s", ErrInvalid, problem)
}

func parse(rawURL string) (Remote, error) {
	if len(rawURL) > maxURLBytes || hasControl(rawURL) {
		return Remote{}, badURL("is too long or has a control character")
	}
	r := Remote{given: rawURL}
	authority, err := r.split()
	if err != nil {
		return Remote{}, err
	}
	if r.scheme == "file" {
		if authority != "" {
			return Remote{}, badURL("must begin with file:///")
		}
	} else if err := r.setAuthority(authority); err != nil {
		return Remote{}, err
	}
	return r, r.setSegments()
}

// split sets the scheme and the path, and returns what is between them.
func (r *Remote) split() (authority string, err error) {
	if scheme, rest, ok := strings.Cut(r.given, "://"); ok {
		r.scheme = strings.ToLower(scheme)
		if _, known := defaultPorts[r.scheme]; known {
			authority, _, _ = strings.Cut(rest, "/")
			r.path = rest[len(authority):]
			return authority, nil
		}
	} else if m := scpLike.FindStringSubmatch(r.given); m != nil && !strings.HasPrefix(m[2], ":") {
		r.scheme, r.scp, r.path = "ssh", true, m[2]
		if first, _, _ := strings.Cut(r.path, "/"); strings.Contains(first, "@") {
			return "", badURL("must not hold a password")
		}
		return m[1], nil
	}
	return "", badURL("must be https://, http://, ssh://, file:// or user@host:path")
}

func (r *Remote) setAuthority(authority string) error {
	at := strings.LastIndex(authority, "@")
	if at >= 0 {
		user, err := url.PathUnescape(authority[:at])
		if strings.Contains(user, ":") {
			return badURL("must not hold a password")
		}
		if err != nil || !userName.MatchString(user) {
			return badURL("has a malformed user name")
		}
		r.user = user
	}
	r.address = authority[at+1:]
	m := hostPort.FindStringSubmatch(r.address)
	if m == nil {
		return badURL("has a malformed host or port")
	}
	r.host, r.port = strings.ToLower(strings.TrimSuffix(m[1], ".")), defaultPorts[r.scheme]
	if strings.HasPrefix(r.host, "[") {
		ip, err := netip.ParseAddr(strings.Trim(r.host, "[]"))
		if err != nil {
			return badURL("has a malformed IP address")
		}
		r.host = ip.String()
	}
	if m[2] != "" {
		if r.port, _ = strconv.Atoi(m[2]); r.port < 1 || r.port > 65535 {
			return badURL("has a port out of range")
		}
	}
	return nil
}

// setSegments refuses any path that git, a proxy or a server might read otherwise than Key and Under do.
func (r *Remote) setSegments() error {
	if r.scheme != "file" && strings.Contains(r.path, " ") {
		return badURL("has a space")
	}
	for escaped := range strings.SplitSeq(r.path, "/") {
		segment, err := url.PathUnescape(escaped)
		switch {
		case err != nil || !utf8.ValidString(segment) || hasControl(segment) || strings.ContainsAny(segment, "/\\%?#;:[]<>|$`'\""):
			return badURL("has a character that a repository's path must not have")
		case segment == "." || segment == "..":
			return badURL("has a dot segment")
		case len(r.segments) == 0 && strings.HasPrefix(segment, "-"):
			return badURL("has a path that begins with a dash")
		case segment != "":
			r.segments = append(r.segments, strings.ToLower(segment))
		}
	}
	return nil
}

// String returns the URL as it was given.
func (r Remote) String() string { return r.given }

// Host returns the host name in lower case, without a port. It is empty for a file URL.
func (r Remote) Host() string { return r.host }

// Address returns the host and the port as they were given.
func (r Remote) Address() string { return r.address }

// Path returns the path as it was given.
func (r Remote) Path() string { return r.path }

// Scheme returns the transport: https, http, ssh or file. It is empty only for the zero Remote.
func (r Remote) Scheme() string { return r.scheme }

// User returns the user name in the URL, if it has one.
func (r Remote) User() string { return r.user }

// SSH reports whether the transport is SSH.
func (r Remote) SSH() bool { return r.scheme == "ssh" }

// Key is the same for all spellings of one repository, such as "example.com/team/app".
func (r Remote) Key() string { return r.host + "/" + r.name() }

func (r Remote) name() string {
	name := strings.TrimSuffix(strings.Join(r.segments, "/"), ".git")
	return strings.TrimSuffix(name, "/")
}

// Under reports whether credentials that are meant for the URL prefix may be sent to this remote.
// Like Key, it ignores the user and the case of the path.
func (r Remote) Under(prefix string) bool {
	if strings.Contains(prefix, "@") && !strings.Contains(prefix, ":") {
		prefix += ":" // Argo CD's credential templates may be just user@host.
	}
	p, err := parse(prefix)
	if err != nil || p.host != r.host {
		return false
	}
	same := p.scheme == r.scheme && p.port == r.port
	upgraded := p.scheme == "http" && r.scheme == "https" && (p.port == r.port || p.port == 80 && r.port == 443)
	if !same && !upgraded {
		return false
	}
	n := len(p.segments)
	return p.name() == r.name() || n <= len(r.segments) && slices.Equal(p.segments, r.segments[:n])
}

// Location is the URL for git's command line. An HTTP user is left out, because it may be a token.
func (r Remote) Location() string {
	switch {
	case r.scp:
		return cmp.Or(r.user, "git") + "@" + r.address + ":" + r.path
	case r.SSH():
		return "ssh://" + cmp.Or(r.user, "git") + "@" + r.address + r.path
	default:
		return r.scheme + "://" + r.address + r.path
	}
}
