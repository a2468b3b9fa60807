package vault

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"

	"loregraph/internal/document"
)

// Watcher says when the notes at a path may have changed.
type Watcher struct {
	Path string // a folder, or one note
	// Quiet is how long the files must rest, so that a save or a rename is seen whole.
	Quiet time.Duration
	// Rescan is the longest wait. It catches what the system does not report, as on a network drive.
	Rescan time.Duration
	// Warn hears of trouble that leaves only the rescans to rely on.
	Warn func(error)
}

// Run calls pass at once and after each change, until pass fails or ctx ends.
func (w Watcher) Run(ctx context.Context, pass func() error) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		w.Warn(w.fallback(err))
		events = nil
	} else {
		defer events.Close()
	}
	for ctx.Err() == nil {
		// Watching comes first, so that nothing falls between it and the reading.
		if err := w.follow(ctx, events); err != nil {
			w.Warn(w.fallback(err))
		}
		if err := pass(); err != nil && ctx.Err() == nil {
			return err
		}
		w.wait(ctx, events)
	}
	return nil
}

func (w Watcher) fallback(err error) error {
	return fmt.Errorf("could not watch all of %s (%w), so some changes will take up to %v to show", w.Path, err, w.Rescan)
}

// follow watches every folder that is there now.
func (w Watcher) follow(ctx context.Context, events *fsnotify.Watcher) error {
	if events == nil {
		return nil
	}
	// The import reports a folder that can't be listed.
	folders, _ := subfolders(ctx, w.Path)
	// Editors replace a file when they save it, which only its folder's watch outlives.
	if target, err := filepath.EvalSymlinks(w.Path); err == nil && len(folders) == 0 {
		folders = []string{filepath.Dir(target)}
	}
	wanted := map[string]bool{}
	for _, folder := range folders {
		wanted[folder] = true
	}
	// A folder inside one that has moved is still watched, under its old path.
	for _, folder := range events.WatchList() {
		if !wanted[folder] {
			_ = events.Remove(folder) // it may have gone already
		}
	}
	for _, folder := range folders {
		if err := events.Add(folder); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

func (w Watcher) wait(ctx context.Context, events *fsnotify.Watcher) {
	const mostRests = 20 // files that never rest are read all the same
	var changes <-chan fsnotify.Event
	var failures <-chan error
	if events != nil {
		changes, failures = events.Events, events.Errors
	}
	due, overdue := time.After(w.Rescan), (<-chan time.Time)(nil)
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
			return
		case <-overdue:
			return
		case <-failures: // events were lost
		case event := <-changes:
			if !matters(event) {
				continue
			}
		}
		if due = time.After(w.Quiet); overdue == nil {
			overdue = time.After(mostRests * w.Quiet)
		}
	}
}

// matters leaves out writes to other files, such as a memory that is kept among the notes.
func matters(event fsnotify.Event) bool {
	if strings.HasPrefix(filepath.Base(event.Name), ".") {
		return false
	}
	if document.IsMarkdown(event.Name) || event.Has(fsnotify.Remove) || event.Has(fsnotify.Rename) {
		return true
	}
	info, err := os.Stat(event.Name)
	return err == nil && info.IsDir()
}
