package memory

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/schema"
)

// mirror is the editable copy of the schema beside the database. All but seen
// is guarded by the memory's writing lock.
type mirror struct {
	path   string
	owner  string // the database's file name, which the mirror's first line repeats
	record mirrorRecord
	// settled is the hash of the file when it was last found to agree with the schema.
	settled  string
	editing  bool
	replaced atomic.Pointer[replacement]
	seen     atomic.Pointer[sighting]
}

// sighting is the file as it was last judged.
type sighting struct {
	path    string
	info    os.FileInfo // nil if there was no file
	warning string
}

func (s *sighting) holds() bool {
	if s == nil {
		return false
	}
	info, err := os.Stat(s.path)
	if err != nil || s.info == nil {
		return err != nil && s.info == nil
	}
	return info.Size() == s.info.Size() && info.ModTime().Equal(s.info.ModTime()) && os.SameFile(info, s.info)
}

// Refresh takes in a hand edit of the schema file. It costs one stat when
// there is none, so every call can begin with it.
func (m *Memory) Refresh(ctx context.Context) {
	if m.peers != nil || m.mirror.seen.Load().holds() {
		return
	}
	m.writing.Lock()
	defer m.writing.Unlock()
	if m.prepare(context.WithoutCancel(ctx), caller.Caller{}) == nil && !m.mirror.seen.Load().holds() {
		m.syncMirror(context.WithoutCancel(ctx))
	}
}

// SchemaFile returns the path of the editable schema, and what is wrong with
// the file, if anything.
func (m *Memory) SchemaFile() (path, warning string) {
	if s := m.mirror.seen.Load(); s != nil {
		return s.path, s.warning
	}
	return "", ""
}

func (m *Memory) syncMirror(ctx context.Context) {
	if text, err := readMirror(m.mirror.path); err == nil && isOtherProgramsFile(text) {
		m.mirror.find(m.loc) // another program has taken the name
	}
	info, _ := os.Stat(m.mirror.path) // before reading, so that an edit made meanwhile is seen next time
	text, err := readMirror(m.mirror.path)
	if errors.Is(err, os.ErrNotExist) || (err == nil && m.mirror.isOurs(text)) {
		m.writeMirror(ctx)
		return
	}
	seq := m.state.Seq
	if err == nil {
		err = m.takeEdit(ctx, text)
	}
	switch {
	case err != nil:
		m.mirror.settled = ""
		m.sawMirror(info, fmt.Sprintf("%s is not in force: %v. Revision %d stays in force; mend the file, or delete it to have it written again",
			m.mirror.path, err, m.state.Schema.Revision))
	case markedFor(text) != m.mirror.owner && m.state.Seq == seq:
		m.writeMirror(ctx)
	case m.state.Seq == seq:
		m.sawMirror(info, "") // the same schema in the user's own layout
	}
}

// takeEdit makes the text the next revision, if it differs from the schema.
func (m *Memory) takeEdit(ctx context.Context, text string) error {
	m.mirror.settled, m.mirror.editing = digest(text), true
	defer func() { m.mirror.editing = false }()
	return m.update(ctx, caller.Caller{Client: "schema file"}, "edit_schema", func(c *Change) error {
		plan, err := c.Schema().Replace(withoutMark(text), c)
		if err == nil && !plan.Changed {
			return nil
		}
		if err := cmp.Or(m.mirror.checkFresh(text, c.Schema()), err); err != nil {
			return err
		}
		c.Migrate(plan)
		c.ResolveRivals()
		m.mirror.noteReplacement(c, text)
		for _, warning := range c.Warnings() {
			m.log.Warn(warning, "file", m.mirror.path)
		}
		return nil
	})
}

// writeMirror makes the file show the schema, unless it holds an edit.
func (m *Memory) writeMirror(ctx context.Context) {
	want := m.mirror.render(m.state.Schema)
	text, err := readMirror(m.mirror.path)
	if !errors.Is(err, os.ErrNotExist) && (err != nil || !m.mirror.isOurs(text) && digest(text) != m.mirror.settled) {
		m.mirror.seen.Store(nil) // the next call judges the edit against the new schema
		return
	}
	if text != want {
		if err := disk.WriteText(m.mirror.path, want); err != nil {
			info, _ := os.Stat(m.mirror.path)
			m.sawMirror(info, fmt.Sprintf("%s could not be written, so it may show an older schema: %v", m.mirror.path, err))
			return
		}
	}
	info, _ := os.Stat(m.mirror.path)
	m.mirror.settled = digest(want)
	// From here on an older text in the file is the user's doing.
	only, place := []string{digest(want)}, digest(m.mirror.path)
	if !slices.Equal(m.mirror.record.Hashes, only) || m.mirror.record.Place != place {
		m.mirror.record.Hashes, m.mirror.record.Place = only, place
		if err := m.saveExtras(ctx, m.store, m.mirror.record.extra()); err != nil {
			m.log.Warn("could not record the schema file's hash", "error", err)
		}
	}
	m.sawMirror(info, "")
}

func (m *Memory) sawMirror(info os.FileInfo, warning string) {
	if warning != "" {
		m.log.Warn(warning)
	}
	m.mirror.seen.Store(&sighting{path: m.mirror.path, info: info, warning: warning})
}

// expect returns the record to commit with a new schema. It names both texts
// that a crash could leave in the file, so that neither is taken for an edit.
func (f *mirror) expect(next *schema.Schema) datastore.Extra {
	if f.editing {
		f.record.Edits++
	} else {
		f.record.Edits = 0
	}
	f.record.Hashes = append(f.record.Hashes, digest(f.render(next)))
	if f.settled != "" && !slices.Contains(f.record.Hashes, f.settled) {
		f.record.Hashes = append(f.record.Hashes, f.settled)
	}
	return f.record.extra()
}

func (f *mirror) isOurs(text string) bool { return slices.Contains(f.record.Hashes, digest(text)) }

func readMirror(path string) (string, error) {
	const largest = 4 << 20
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular(): // a pipe would never end
		return "", fault.Invalid("it is not an ordinary file")
	case info.Size() > largest:
		return "", fault.New(fault.TooLarge, "it has %d bytes, too many for a schema", info.Size())
	}
	data, err := os.ReadFile(path)
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return string(data), err
}
