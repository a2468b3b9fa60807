// Package schemafile keeps schema.yaml, the editable mirror of a memory's
// schema. The schema in the database is the truth. The file is written again
// after each change of it, and a hand edit of the file becomes such a change.
package schemafile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync/atomic"

	"loregraph/datastore"
	"loregraph/internal/disk"
	"loregraph/internal/location"
	"loregraph/schema"
)

// File is the schema file of one memory. For a memory that has none, its
// methods do nothing. Changed, Status and Notice are for any goroutine, and the
// others for the memory's writer.
type File struct {
	loc  location.Location
	log  *slog.Logger
	save func([]datastore.Extra) error

	path   string // empty until Load has found a file
	record record
	// agreed is the hash of the file when it was last found to agree with the schema.
	agreed  string
	editing bool // the change being made comes from the file
	notice  atomic.Pointer[notice]
	status  atomic.Pointer[status]
}

// record is what the database remembers of its schema file.
type record struct {
	Place  string   `json:"place"`  // the hash of the file's path, which a copy of the memory does not share
	Hashes []string `json:"hashes"` // of the texts that Loregraph itself may have left there
	Edits  int      `json:"edits"`  // how many of the latest revisions came from the file
}

const recordSpace = "mirror"

func (r record) extras() []datastore.Extra {
	value, _ := json.Marshal(r) // a number and strings always encode
	return []datastore.Extra{{Space: recordSpace, Key: "file", Value: value}}
}

// knows reports whether Loregraph itself may have written the text.
func (r record) knows(text string) bool { return slices.Contains(r.Hashes, digest(text)) }

// status is the file as it was last examined.
type status struct {
	path    string
	info    os.FileInfo // nil if there was no file
	warning string
}

// New returns the schema file of a memory. save must store entries with that memory.
func New(loc location.Location, log *slog.Logger, save func([]datastore.Extra) error) *File {
	return &File{loc: loc, log: log, save: save}
}

// Load reads what the store remembers of the file, and finds the file.
func (f *File) Load(ctx context.Context, store datastore.Store) error {
	if f.loc.SchemaFiles() == nil {
		return nil
	}
	var stored record
	err := store.Extras(context.WithoutCancel(ctx), recordSpace, func(e datastore.Extra) {
		_ = json.Unmarshal(e.Value, &stored) // without it the file is merely compared as an edit
	})
	if err != nil {
		return err
	}
	f.record = stored
	f.find()
	f.status.Store(nil)
	return nil
}

// Changed reports whether the file needs a Sync. It costs one stat.
func (f *File) Changed() bool {
	last := f.status.Load()
	if last == nil {
		return f.loc.SchemaFiles() != nil
	}
	return !disk.Unchanged(disk.Stat(last.path), last.info)
}

// Status returns the file's path, and what is wrong with the file, if anything.
func (f *File) Status() (path, warning string) {
	if last := f.status.Load(); last != nil {
		return last.path, last.warning
	}
	return "", ""
}

func (f *File) setStatus(info os.FileInfo, warning string) {
	if warning != "" {
		f.log.Warn(warning)
	}
	f.status.Store(&status{path: f.path, info: info, warning: warning})
}

// Sync makes the file and the schema agree. If the file holds a hand edit, it
// calls apply, which must commit the edit's Plan and report whether that changed
// anything. An edit that fails stays in the file, and Status tells of it.
func (f *File) Sync(current *schema.Schema, apply func(text string) (changed bool, err error)) {
	if f.path == "" {
		return
	}
	if text, err := read(f.path); err == nil && isOtherProgramsFile(text) {
		f.find() // another program has taken the name
	}
	info := disk.Stat(f.path) // before reading, so that an edit made meanwhile is seen next time
	text, err := read(f.path)
	if errors.Is(err, os.ErrNotExist) || (err == nil && f.record.knows(text)) {
		f.Write(current)
		return
	}
	var changed bool
	if err == nil {
		f.agreed, f.editing = digest(text), true
		defer func() { f.editing = false }()
		changed, err = apply(text)
	}
	switch {
	case err != nil:
		f.agreed = ""
		f.setStatus(info, fmt.Sprintf("%s is not in force: %s. Revision %d stays in force; mend the file, or delete it to have it written again",
			f.path, f.loc.Explain(err), current.Revision))
	case changed: // the commit has called Write
	case !isMarkedFor(f.loc, text):
		f.Write(current)
	default:
		f.setStatus(info, "") // the same schema in the user's own layout
	}
}

// Expect returns the entries to commit with a new schema. They name both texts
// that a crash could leave in the file, so that neither is taken for an edit.
func (f *File) Expect(next *schema.Schema) []datastore.Extra {
	if f.path == "" {
		return nil
	}
	if f.editing {
		f.record.Edits++
	} else {
		f.record.Edits = 0
	}
	f.record.Hashes = append(f.record.Hashes, digest(markLine(f.loc)+next.YAML()))
	if f.agreed != "" && !slices.Contains(f.record.Hashes, f.agreed) {
		f.record.Hashes = append(f.record.Hashes, f.agreed)
	}
	return f.record.extras()
}

// Write makes the file show the schema, unless it holds an edit.
func (f *File) Write(current *schema.Schema) {
	if f.path == "" {
		return
	}
	text, err := read(f.path)
	unedited := err == nil && (f.record.knows(text) || digest(text) == f.agreed)
	if !unedited && !errors.Is(err, os.ErrNotExist) {
		f.status.Store(nil) // the next Sync compares the edit with the new schema
		return
	}
	want := markLine(f.loc) + current.YAML()
	if text != want {
		if err := disk.WriteText(f.path, want); err != nil {
			f.setStatus(disk.Stat(f.path), fmt.Sprintf("%s could not be written, so it may show an older schema: %v", f.path, err))
			return
		}
	}
	info := disk.Stat(f.path)
	f.agreed = digest(want)
	// From here on an older text in the file is the user's doing.
	only, place := []string{f.agreed}, digest(f.path)
	if !slices.Equal(f.record.Hashes, only) || f.record.Place != place {
		f.record.Hashes, f.record.Place = only, place
		if err := f.save(f.record.extras()); err != nil {
			f.log.Warn("could not record the schema file's hash", "error", err)
		}
	}
	f.setStatus(info, "")
}

// Path returns where the file is, or "" if there is none.
func (f *File) Path() string { return f.path }

// Clear empties the file ahead of a restore, after which it is written afresh.
// keep is called first, with the file's path. The mark stays in the file, so
// that no other memory takes its name.
func (f *File) Clear(keep func(path string) error) error {
	// A file that has lost its mark may have become another program's, so its place is no evidence here.
	path := findPath(f.loc, record{Hashes: f.record.Hashes})
	if err := keep(path); err != nil {
		return err
	}
	return disk.WriteText(path, markLine(f.loc))
}
