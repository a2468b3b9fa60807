package httpserver

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/location"
	"loregraph/internal/owner"
)

const (
	cookieLife = 7 * 24 * time.Hour
	linkLife   = 15 * time.Minute
	mostPasses = 1000
)

// pass is what the secret of a cookie or a link stands for.
type pass struct {
	// Seal ties it to the memories and the token that it was made for: see passes.seal.
	Seal   string `json:"seal"`
	Rights rights `json:"rights"`
	Guest  bool   `json:"guest,omitempty"`
	Link   bool   `json:"link,omitempty"`
	// OwnAccount keeps it for the account that runs the server. Another can read a link from a
	// command line, or be sent a cookie by listening on the port while the server is down.
	OwnAccount bool      `json:"own_account,omitempty"`
	Expires    time.Time `json:"expires"`
}

// passes keeps each pass in a private file, so that it outlasts the process.
// The file is named by the digest of the secret, and holds neither that nor a token.
type passes struct {
	folder string // empty if there is no data folder
	// memories names all that the server offers.
	memories string
	// credential and guestCredential are what a sign-in must show to this server.
	credential, guestCredential string
	// unsaved holds a pass by its file's name, if that can't be written. It then ends with the process.
	unsaved sync.Map
}

func newPasses(hub *owner.Hub, o Options) *passes {
	p := &passes{memories: hub.Offer(), credential: "token " + o.Token, guestCredential: "read token " + o.ReadToken}
	switch {
	case o.OpenedBy != "":
		p.credential = "link"
	case o.NoToken:
		p.credential = "nothing"
	}
	if folder, err := location.PageFolder(); err == nil {
		p.folder = filepath.Join(folder, "sign-ins")
	}
	return p
}

func hexDigest(parts ...string) string {
	sum := digestOf(strings.Join(parts, "\x00"))
	return hex.EncodeToString(sum[:])
}

// seal differs on a server with other memories or another token, where the pass is then worth nothing.
// The secret is part of it, so that the file is no help in guessing a weak token.
func (ps *passes) seal(secret string, guest bool) string {
	if guest {
		return hexDigest(secret, ps.memories, ps.guestCredential)
	}
	return hexDigest(secret, ps.memories, ps.credential)
}

func (ps *passes) issue(p pass) (secret string) {
	secret = rand.Text()
	p.Seal = ps.seal(secret, p.Guest)
	if err := ps.save(hexDigest(secret), p); err != nil {
		ps.keepInRAM(hexDigest(secret), p)
	}
	return secret
}

func (ps *passes) save(name string, p pass) error {
	if err := os.MkdirAll(ps.folder, disk.FolderMode); err != nil {
		return err
	}
	ps.prune()
	text, _ := json.Marshal(p) // strings and a time
	return disk.WriteText(filepath.Join(ps.folder, name), string(text))
}

// prune deletes the passes that have expired, and the oldest if there are too many.
func (ps *passes) prune() {
	entries, _ := os.ReadDir(ps.folder) // saving reports a folder that can't be used
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, file := range files {
		if i >= mostPasses-1 || time.Since(file.ModTime()) > cookieLife {
			_ = os.Remove(filepath.Join(ps.folder, file.Name())) // the next sign-in tries again
		}
	}
}

func (ps *passes) keepInRAM(name string, p pass) {
	count := 0
	for other := range ps.unsaved.Range {
		count++
		if count >= mostPasses {
			ps.unsaved.Delete(other)
		}
	}
	ps.unsaved.Store(name, p)
}

// find returns a secret's pass, if that holds on this server now.
func (ps *passes) find(secret string) (pass, bool) {
	p := ps.load(hexDigest(secret))
	return p, p.Seal == ps.seal(secret, p.Guest) && time.Now().Before(p.Expires)
}

// load returns the zero pass if there is none that can be trusted.
func (ps *passes) load(name string) (p pass) {
	if kept, ok := ps.unsaved.Load(name); ok {
		return kept.(pass)
	}
	path := filepath.Join(ps.folder, name)
	if info, err := os.Lstat(path); ps.folder == "" || err != nil || !isPrivate(info) {
		return pass{}
	}
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &p) != nil {
		return pass{}
	}
	return p
}

// end ends a secret for good. Of several calls at once, only one reports that it did.
func (ps *passes) end(secret string) (ended bool, err error) {
	name := hexDigest(secret)
	if _, ok := ps.unsaved.LoadAndDelete(name); ok {
		return true, nil
	}
	path := filepath.Join(ps.folder, name)
	if ps.folder == "" || !disk.Exists(path) {
		return false, nil
	}
	err = os.Remove(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
