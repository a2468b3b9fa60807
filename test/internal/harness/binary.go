// Package harness drives the built binary, as users and their clients do.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"loregraph/internal/disk"
)

// root is found before any test can change the working folder, which starts as its package's.
var root = func() string {
	folder, _ := os.Getwd() // without it, the build fails and says why
	for !disk.Exists(filepath.Join(folder, "go.mod")) && folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
	}
	return folder
}()

// Root returns the folder of the checkout.
func Root() string { return root }

// Build builds the binary, once per process. Test packages share one file,
// which go build leaves alone while it is up to date.
var Build = sync.OnceValues(func() (string, error) {
	folder := filepath.Join(Root(), "dist", "test")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(folder, "build.lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	path := filepath.Join(folder, "loregraph")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", path, "./cmd/loregraph")
	build.Dir = Root()
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})

// Binary returns the path of the built binary.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := Build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Testdata returns the path of a file in test/testdata, which several packages read.
func Testdata(name string) string {
	return filepath.Join(Root(), "test", "testdata", filepath.FromSlash(name))
}
