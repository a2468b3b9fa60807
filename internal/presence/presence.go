// Package presence tells which clients are using a memory on this machine.
// Each server lists its own in a file, and holds a lock while it lives. So the
// list needs no owner, and it ends with a server that is killed.
package presence

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"loregraph/internal/disk"
	"loregraph/internal/location"
)

const (
	listSuffix = ".json"
	lockSuffix = ".lock"
)

// Visit is one client's use of one memory.
type Visit struct {
	// Memory is the Path of its location.
	Memory string `json:"memory"`
	Client string `json:"client"`
	// Folder and ContextKey are those of its caller, and decide its project.
	Folder     string    `json:"folder,omitempty"`
	ContextKey string    `json:"context_key,omitempty"`
	ReadOnly   bool      `json:"read_only,omitempty"`
	Since      time.Time `json:"since"`
	LastActive time.Time `json:"last_active"`
	// Address is where a client of HTTP comes from. One on stdio has none.
	Address string `json:"address,omitempty"`
	// Away marks a client of HTTP that has no request or stream open. It may have gone for good.
	Away bool `json:"away,omitempty"`
}

// Publish keeps this process's list up to date until stop is called. Clients
// are served all the same if the list can't be written, so it reports no error.
func Publish(current func() []Visit) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		var own list
		defer own.remove()
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
				_ = own.update(current()) // the next round tries again
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// list is this process's file. It is made when there is first something to say.
type list struct {
	stem    string // its path without the suffix
	lock    *flock.Flock
	written []Visit
}

func (l *list) update(visits []Visit) error {
	if slices.Equal(visits, l.written) {
		return nil
	}
	if l.lock == nil {
		if err := l.create(); err != nil {
			return err
		}
	}
	text, _ := json.Marshal(visits) // strings and times
	// There is no flush, since the list means nothing after a crash.
	draft := l.stem + ".new"
	if err := os.WriteFile(draft, text, disk.FileMode); err != nil {
		return err
	}
	if err := os.Rename(draft, l.stem+listSuffix); err != nil {
		return err
	}
	l.written = visits
	return nil
}

// create takes the lock. It must come before the list, or a reader would take that for a dead server's.
func (l *list) create() error {
	folder, err := location.ClientsFolder()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, disk.FolderMode); err != nil {
		return err
	}
	liveLists() // for its sweep, in case nobody ever opens the page
	stem := filepath.Join(folder, rand.Text())
	lock := flock.New(stem+lockSuffix, flock.SetPermissions(disk.FileMode))
	if err := lock.Lock(); err != nil {
		return err
	}
	l.stem, l.lock = stem, lock
	return nil
}

func (l *list) remove() {
	if l.lock == nil {
		return
	}
	// What stays is removed by the next reader.
	_ = os.Remove(l.stem + listSuffix)
	_ = l.lock.Close()
	_ = os.Remove(l.stem + lockSuffix)
}

// liveLists returns the paths of the lists whose servers are running, and deletes the others.
func liveLists() (paths []string) {
	folder, err := location.ClientsFolder()
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(folder) // there is none until a client has come
	for _, entry := range entries {
		stem, isList := strings.CutSuffix(filepath.Join(folder, entry.Name()), listSuffix)
		if !isList {
			continue
		}
		other := list{stem: stem, lock: flock.New(stem+lockSuffix, flock.SetPermissions(disk.FileMode))}
		if free, _ := other.lock.TryRLock(); free {
			other.remove()
		} else {
			paths = append(paths, stem+listSuffix)
		}
	}
	return paths
}

// Visits returns those that the running servers list for a memory, the earliest first.
func Visits(loc location.Location) (all []Visit) {
	for _, path := range liveLists() {
		var visits []Visit
		text, _ := os.ReadFile(path) // its server may just have ended
		_ = json.Unmarshal(text, &visits)
		all = append(all, slices.DeleteFunc(visits, func(v Visit) bool { return v.Memory != loc.Path })...)
	}
	slices.SortFunc(all, func(a, b Visit) int { return a.Since.Compare(b.Since) })
	return all
}
