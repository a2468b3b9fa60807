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
	"loregraph/internal/importer"
)

// Watcher says when the notes at a path may have changed.
type Watcher struct {
	Path string // a folder, or one note
	// Quiet is how long no file may change before a pass, so that a save or a rename is seen whole.
	Quiet time.Duration
	// Rescan is the longest wait. It catches what the system does not report, as on a network drive.
	Rescan time.Duration
	// Warn is called if changes can't be watched, and only the rescans will find them.
	Warn func(error)
}

// Run calls pass at once and after each change, until pass fails or ctx ends.
func (w Watcher) Run(ctx context.Context, pass func() error) error {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		w.warnOfFallback(err)
		events = &fsnotify.Watcher{} // its nil channels never deliver
	} else {
		defer events.Close()
	}
	for ctx.Err() == nil {
		// Watching comes first, so that nothing falls between it and the reading.
		if err := w.watchFolders(ctx, events); err != nil {
			w.warnOfFallback(err)
		}
		if err := pass(); err != nil && ctx.Err() == nil {
			return err
		}
		w.wait(ctx, events)
	}
	return nil
}

func (w Watcher) warnOfFallback(err error) {
	w.Warn(fmt.Errorf("could not watch all of %s (%w), so some changes will take up to %v to show", w.Path, err, w.Rescan))
}

// watchFolders watches every folder that is there now.
func (w Watcher) watchFolders(ctx context.Context, events *fsnotify.Watcher) error {
	if events.Events == nil {
		return nil
	}
	// The import itself reports a path that is missing or can't be listed.
	var folders []string
	if target, err := filepath.EvalSymlinks(w.Path); err == nil {
		l, _ := list(ctx, target, importer.NewReport())
		folders = l.folders
		if len(folders) == 0 {
			// The path is one note. Editors save by replacing a file, which would end a watch on the file itself.
			folders = []string{filepath.Dir(target)}
		}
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
	const maxQuiets = 20 // after this many times Quiet, files that keep changing are read anyway
	due := time.After(w.Rescan)
	var overdue <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-due:
			return
		case <-overdue:
			return
		case <-events.Errors: // events were lost
		case event := <-events.Events:
			if !matters(event) {
				continue
			}
		}
		due = time.After(w.Quiet)
		if overdue == nil {
			overdue = time.After(maxQuiets * w.Quiet)
		}
	}
}

// matters leaves out writes to other files, such as a memory that is kept among the notes.
func matters(event fsnotify.Event) bool {
	if strings.HasPrefix(filepath.Base(event.Name), ".") {
		return false
	}
	if document.IsImportable(event.Name) || event.Has(fsnotify.Remove) || event.Has(fsnotify.Rename) {
		return true
	}
	info, err := os.Stat(event.Name)
	return err == nil && info.IsDir()
}
