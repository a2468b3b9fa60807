package httpserver

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/textfile"
)

const (
	// longestToken bounds a token and its file, in bytes.
	longestToken = 4 << 10
	// shortestSafeToken is the length below which a token may be guessed.
	shortestSafeToken = 16
	// largestPEM bounds the file of a certificate or a key, in bytes.
	largestPEM = 1 << 20
)

// ReadToken returns the token in a file, without the white space around it.
func ReadToken(path string) (string, error) {
	data, err := disk.ReadAtMost(path, longestToken)
	if err != nil {
		return "", err
	}
	text, err := textfile.DecodeUnicode(data)
	return strings.TrimSpace(text), err
}

// keptToken returns the token in the file at path, and makes the file if there
// is none. It refuses a file whose content another account may know: replacing
// that unasked would lock out every client, and hide that the token got out.
func keptToken(path string) (string, error) {
	if !disk.Exists(path) {
		if err := createToken(path); err != nil {
			return "", fault.New(fault.Unavailable, "can't keep a token in %s (%v). Make its folder writable, or set LOREGRAPH_TOKEN", path, err)
		}
	}
	refuse := func(why string) error {
		return fault.New(fault.Conflict, "the token file %s %s. Delete it to get a new token, or set LOREGRAPH_TOKEN", path, why)
	}
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", refuse(fmt.Sprintf("can't be read (%v)", err))
	case !info.Mode().IsRegular():
		return "", refuse("is not an ordinary file")
	case !isPrivate(info):
		return "", refuse("belongs to another account, or is open to others")
	}
	token, err := ReadToken(path)
	switch {
	case err != nil:
		return "", refuse(fmt.Sprintf("can't be read (%v)", err))
	case len(token) < shortestSafeToken || !isPrintableASCII(token):
		return "", refuse("holds no usable token")
	}
	return token, nil
}

// createToken makes the file appear whole, and never replaces one. Of servers
// that start together, all end up with the first one's token.
func createToken(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), disk.FolderMode); err != nil {
		return err
	}
	draft, discard, err := disk.NewDraft(path)
	if err != nil {
		return err
	}
	defer discard()
	if err := disk.WriteText(draft, rand.Text()+rand.Text()+"\n"); err != nil {
		return err
	}
	if err := os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func isPrintableASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
