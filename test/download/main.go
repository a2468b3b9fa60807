// Command download fetches a program and makes it executable, if it has the
// expected checksum. scripts/tools.sh uses it, so that it needs no curl or wget.
//
//	go run ./test/download URL SHA256 FILE
package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: download URL SHA256 FILE")
	}
	if err := download(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal(err)
	}
}

func download(url, checksum, path string) error {
	client := http.Client{Timeout: 10 * time.Minute}
	response, err := client.Get(url)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", url, response.Status)
	}
	program, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if got := fmt.Sprintf("%x", sha256.Sum256(program)); got != checksum {
		return fmt.Errorf("%s has the checksum %s, not %s", url, got, checksum)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o755)
}
