package httpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/owner"
)

// Opener is who gives a person the links to a page of their own.
type Opener string

// The openers: `loregraph ui`, and the tool open_page.
const (
	OpenedByCommand Opener = "command"
	OpenedByAgent   Opener = "agent"
)

// OwnPage is a page on loopback that only its links lead into.
type OwnPage struct {
	// Server is nil if another process serves the page already.
	Server *Server
	// PID is the process that serves it.
	PID int

	url    string
	rights rights
	passes *passes
	lock   *flock.Flock
}

// pageRecord says where a page runs, or last ran.
type pageRecord struct {
	Port int `json:"port"`
	PID  int `json:"pid"`
}

func (r pageRecord) address() string { return fmt.Sprintf("127.0.0.1:%d", r.Port) }

// OpenOwnPage finds the running page that has the same memories and settings, or else
// opens a port. It prefers that page's last port, since tabs and drafts belong to an address.
func OpenOwnPage(hub *owner.Hub, o Options) (*OwnPage, error) {
	page := &OwnPage{PID: os.Getpid(), rights: o.fullRights(), passes: newPasses(hub, o)}
	var last pageRecord
	path, err := recordPath(hub, o)
	if err == nil { // without a data folder the page works, but is not found again
		text, _ := os.ReadFile(path) // there is none at first
		_ = json.Unmarshal(text, &last)
		lock := flock.New(path+".lock", flock.SetPermissions(disk.FileMode))
		locked, err := lock.TryLock()
		if locked {
			page.lock = lock
		} else if err == nil && answers(last) {
			page.url, page.PID = "http://"+last.address(), last.PID
			return page, nil
		}
	}
	page.Server, err = listenNear(hub, o, last)
	if err != nil {
		page.unlock()
		return nil, err
	}
	page.url, page.passes = page.Server.URL(), page.Server.passes
	if page.lock != nil {
		text, _ := json.Marshal(pageRecord{page.Server.bound().Port, page.PID}) // numbers
		_ = disk.WriteText(path, string(text))                                  // at worst the next start takes another port
	}
	return page, nil
}

// recordPath also makes the folder. Pages that would behave differently have different records.
func recordPath(hub *owner.Hub, o Options) (string, error) {
	folder, err := location.PageFolder()
	if err != nil {
		return "", err
	}
	settings := fmt.Sprint(o.OpenedBy, o.Caller.ReadOnly, o.Caller.KeepSecrets, o.Caller.ProjectFolder)
	return filepath.Join(folder, hexDigest(hub.Offer(), settings)[:16]+".json"), os.MkdirAll(folder, disk.FolderMode)
}

// answers is false for a page that holds its lock but is suspended, as by Ctrl+Z.
func answers(page pageRecord) bool {
	if page.Port == 0 {
		return false
	}
	client := http.Client{Timeout: 3 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://" + page.address() + apiPath + "/session")
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// listenNear takes the last port, else that of the options, else any.
func listenNear(hub *owner.Hub, o Options, last pageRecord) (s *Server, err error) {
	addresses := []string{o.Listen, "127.0.0.1:0"}
	if last.Port != 0 {
		addresses = append([]string{last.address()}, addresses...)
	}
	for _, address := range addresses {
		o.Listen = address
		s, err = Listen(hub, o)
		if !fault.Is(err, fault.Conflict) {
			break
		}
	}
	return s, err
}

// Link is Server.SignInLink, whichever process serves the page. withdraw ends the link.
func (p *OwnPage) Link(ownAccount bool) (link string, withdraw func()) {
	link, code := p.passes.link(p.url, p.rights, ownAccount)
	return link, func() { _, _ = p.passes.end(code) } // else it expires
}

// Serve is Server.Serve. The next start need not wait for the last requests of this one.
func (p *OwnPage) Serve(ctx context.Context) error {
	context.AfterFunc(ctx, p.unlock)
	return p.Server.Serve(ctx)
}

func (p *OwnPage) unlock() {
	if p.lock != nil {
		_ = p.lock.Close() // the system frees it with the process
	}
}
