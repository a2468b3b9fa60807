package web

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

func TestScriptsAreKeptUnderANameThatFollowsTheirContent(t *testing.T) {
	get := func(path string) *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		Handler().ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		return reply
	}
	page := get("/")
	script := get("/" + regexp.MustCompile(`assets/\w+/js/main\.js`).FindString(page.Body.String()))
	if !strings.Contains(script.Header().Get("Cache-Control"), "immutable") || page.Header().Get("Cache-Control") != "" {
		t.Errorf("the script has the headers %v, and the page %v", script.Header(), page.Header())
	}
	if code := get("/assets/0123456789abcdef/js/main.js").Code; code != http.StatusNotFound {
		t.Errorf("another release's script is answered with %d", code)
	}
	if digest(fstest.MapFS{"js/a.js": {Data: []byte("1")}}) == digest(fstest.MapFS{"js/a.js": {Data: []byte("2")}}) {
		t.Error("an edit leaves the name as it was")
	}
}
