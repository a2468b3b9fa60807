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
// The file is named by its group and the digest of the secret, and holds neither that nor a token.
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

// group begins the names of the passes that count towards one limit. So those who
// have the read token, or need no token, can crowd out only each other.
func (ps *passes) group(guest bool) string {
	kind, _, _ := strings.Cut(ps.credential, " ")
	if guest {
		kind = "guest"
	}
	return hexDigest(ps.memories, kind)[:16] + "-"
}

// nameOf returns the name under which a secret's pass is kept, if it has one.
func (ps *passes) nameOf(secret string) string {
	if name := ps.group(true) + hexDigest(secret); ps.load(name).Guest {
		return name
	}
	return ps.group(false) + hexDigest(secret)
}

func (ps *passes) issue(p pass) (secret string) {
	secret = rand.Text()
	p.Seal = ps.seal(secret, p.Guest)
	name := ps.group(p.Guest) + hexDigest(secret)
	if err := ps.save(name, p); err != nil {
		ps.keepInRAM(name, p)
	}
	return secret
}

func (ps *passes) save(name string, p pass) error {
	if err := os.MkdirAll(ps.folder, disk.FolderMode); err != nil {
		return err
	}
	ps.prune(ps.group(p.Guest))
	text, _ := json.Marshal(p) // strings and a time
	return disk.WriteText(filepath.Join(ps.folder, name), string(text))
}

// prune deletes the passes that have expired, and the oldest of a group that has too many.
func (ps *passes) prune(group string) {
	entries, _ := os.ReadDir(ps.folder) // saving reports a folder that can't be used
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	count := 0
	for _, file := range files {
		inGroup := strings.HasPrefix(file.Name(), group)
		if inGroup {
			count++
		}
		if (inGroup && count >= mostPasses) || time.Since(file.ModTime()) > cookieLife {
			_ = os.Remove(filepath.Join(ps.folder, file.Name())) // the next sign-in tries again
		}
	}
}

func (ps *passes) keepInRAM(name string, p pass) {
	count, group := 0, ps.group(p.Guest)
	for other := range ps.unsaved.Range {
		if !strings.HasPrefix(other.(string), group) {
			continue
		}
		count++
		if count >= mostPasses {
			ps.unsaved.Delete(other)
		}
	}
	ps.unsaved.Store(name, p)
}

// find returns a secret's pass, if that holds on this server now.
func (ps *passes) find(secret string) (pass, bool) {
	p := ps.load(ps.nameOf(secret))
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
	name := ps.nameOf(secret)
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
