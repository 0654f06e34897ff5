package ui

import (
	"errors"
	"fmt"
	"html"
	"net/http"
	"os"
	"strings"
)

const (
	tokenFragment = "/#token="
	// entrance, followed by the token, is the one address that another site may lead to. A file counts as another site.
	entrance = "/enter/"
)

// WriteLauncher writes a page that leads to a dashboard's address, and that only this user can read. A browser is given
// that file, because every user of the machine can list a command line. The caller removes it.
func WriteLauncher(address string) (path string, err error) {
	file, err := os.CreateTemp("", "syncjob-*.html")
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintf(file, `<!doctype html><title>syncjob</title><meta http-equiv="refresh" content="0; url=%s">`,
		html.EscapeString(strings.Replace(address, tokenFragment, entrance, 1)))
	if err = errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// enter leads on to the dashboard with a page of its own. After a redirect, the browser would still say that another
// site has caused the request, at each reload too.
func (g guard) enter(w http.ResponseWriter) {
	w.Header().Set("Content-Type", contentTypes[".html"])
	w.Header().Set("Refresh", "0; url="+tokenFragment+g.token)
}
