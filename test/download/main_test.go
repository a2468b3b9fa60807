package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheExpectedProgramIsKept(t *testing.T) {
	const checksumOfABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	routes := http.NewServeMux()
	routes.HandleFunc("/right", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "abc") })
	routes.HandleFunc("/altered", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "abd") })
	server := httptest.NewServer(routes)
	defer server.Close()

	for route, want := range map[string]string{"/right": "abc", "/altered": "", "/absent": ""} {
		path := filepath.Join(t.TempDir(), "bin", "program")
		err := download(server.URL+route, checksumOfABC, path)
		kept, _ := os.ReadFile(path)
		if string(kept) != want || (err == nil) != (want != "") {
			t.Errorf("%s: kept %q, with the error %v", route, kept, err)
		}
	}
}
