// Package web is the page that shows a memory, embedded in the binary.
package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"strings"
)

//go:embed static
var files embed.FS

// Handler serves the page's files. The scripts and styles are over a hundred, so the page asks for them
// under a prefix that changes with their content. A browser can then keep them, and never has a stale one.
func Handler() http.Handler {
	static, _ := fs.Sub(files, "static") // the folder is embedded above
	prefix := "assets/" + digest(static)
	index, _ := fs.ReadFile(static, "index.html")
	page := strings.NewReplacer(`="css/`, `="`+prefix+`/css/`, `="js/`, `="`+prefix+`/js/`).Replace(string(index))

	mux := http.NewServeMux()
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, page) // the browser has gone
	})
	assets := http.StripPrefix("/"+prefix, http.FileServerFS(static))
	mux.HandleFunc("/"+prefix+"/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		assets.ServeHTTP(w, r)
	})
	mux.Handle("/", http.FileServerFS(static))
	return mux
}

// digest ignores errors, which embedded files do not have.
func digest(static fs.FS) string {
	sum := sha256.New()
	_ = fs.WalkDir(static, ".", func(path string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(static, path)
		sum.Write(content)
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}
