package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

const mainBranch = "main"

var (
	commitHash = regexp.MustCompile(`^[0-9a-f]{40}$`)
	checksum   = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

	errStalled = errors.New("the hub sent nothing for too long (see HF_HUB_DOWNLOAD_TIMEOUT)")
)

// retries are counted from the last request that brought the file further.
var retries = endpoint.Retries{Tries: 5, FirstPause: 500 * time.Millisecond, LongestRetryAfter: 5 * time.Minute}

// client follows the hub's redirects to its file stores, which must not see the token.
var client = &http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
	next.Header.Del("Referer")
	if first := earlier[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme {
		next.Header.Del("Authorization")
	}
	if len(earlier) >= 10 {
		return errors.New("too many redirects")
	}
	return nil
}}

// source is one model on a hub.
type source struct {
	hub             *endpoint.Endpoint
	model, revision string
	timeout         time.Duration // the longest silence
	report          func(Progress)
	answered        bool // the hub has answered at least one request
}

// fetch downloads one file into folder, and checks it.
func (s *source) fetch(ctx context.Context, file File, folder string) error {
	target := filepath.Join(folder, filepath.FromSlash(file.Name))
	if err := os.MkdirAll(filepath.Dir(target), disk.FolderMode); err != nil {
		return err
	}
	out, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, disk.FileMode)
	if err != nil {
		return err
	}
	t := transfer{source: s, file: file, out: out}
	err = cmp.Or(t.run(ctx), out.Sync(), out.Close())
	if err == nil {
		err = verify(target, t.done, t.checksum)
	}
	_, worded := errors.AsType[*fault.Error](err)
	switch {
	case errors.Is(err, errAbsent):
		return os.Remove(target)
	case err == nil || worded:
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	}
	return fault.New(fault.Unavailable, "could not download %s of %s from %s: %s. Try again, or set HF_ENDPOINT to a mirror.",
		file.Name, s.model, s.hub, s.hub.Explain(err))
}

// earliest returns a header from the first reply that has it. The hub describes
// a file in its redirect, not the file store in its answer.
func earliest(reply *http.Response, header string) (value string) {
	for ; reply != nil; reply = reply.Request.Response {
		value = cmp.Or(reply.Header.Get(header), value)
	}
	return value
}

// verify compares a file with its tag: the SHA-256 of a large file, or the Git
// hash of a small one. A mirror may send neither; then only the length was checked.
func verify(target string, size int64, tag string) error {
	tag = strings.Trim(strings.TrimPrefix(tag, "W/"), `"`)
	if !checksum.MatchString(tag) {
		return nil
	}
	sum := sha256.New()
	if len(tag) == 2*sha1.Size {
		sum = sha1.New()
		fmt.Fprintf(sum, "blob %d\x00", size)
	}
	file, err := os.Open(target)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := io.Copy(sum, file); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != tag {
		return errors.New("the file does not match its checksum")
	}
	return nil
}
