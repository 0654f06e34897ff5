package ui

import (
	"cmp"
	"embed"
	"net/http"
	"path"
	"strings"
)

//go:embed web
var assets embed.FS

// The mime package asks the operating system, and some Windows machines call JavaScript text/plain.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// serveAsset needs no token: the files are the same for everybody, and hold no data.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	data, err := assets.ReadFile("web/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	_, _ = w.Write(data) //nolint:gosec // An embedded file, not the request's text.
}
