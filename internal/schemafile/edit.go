package schemafile

import (
	"fmt"

	"loregraph/internal/fault"
	"loregraph/schema"
)

// Plan returns what a hand edit would do to the schema and to the rows.
//
// It refuses a text that an editor loaded before a tool last changed the schema.
// The file is the whole schema, so applying it would take that change back.
func (f *File) Plan(text string, current *schema.Schema, rows schema.Data) (*schema.Plan, error) {
	plan, err := current.Replace(withoutMark(text), rows)
	if err == nil && !plan.Changed {
		return plan, nil
	}
	if revision, known := basedOn(text); known && revision < f.lastToolRevision(current) {
		return nil, fault.New(fault.Conflict, "it was saved from an older copy, of revision %d, and would take back what was changed up to revision %d. "+
			"Your text is left in the file. %s prints the present schema: bring its changes in, and write \"revision: %d\"",
			revision, f.lastToolRevision(current), fault.Command("schema"), current.Revision)
	}
	return plan, err
}

// lastToolRevision returns the last revision that came from a tool rather than from the file.
func (f *File) lastToolRevision(current *schema.Schema) int { return current.Revision - f.record.Edits }

// notice is what the user should know of how a revision came about.
type notice struct {
	revision int
	text     string
}

// NoteEdit is told that the text takes the schema from before to after, as the
// change seq. A text that names no revision was written afresh, so Plan can't tell
// whether its author saw the tools' changes. It is applied, and gets a Notice.
func (f *File) NoteEdit(text string, before, after *schema.Schema, seq int64) {
	if _, known := basedOn(text); known || f.lastToolRevision(before) <= 0 {
		return
	}
	warning := fmt.Sprintf("%s names no revision, so it has replaced the whole schema. If that was not meant, undo change %d", f.path, seq)
	f.log.Warn(warning, "file", f.path)
	f.notice.Store(&notice{after.Revision, warning})
}

// Notice returns what the user should know of how a revision came about, if anything.
func (f *File) Notice(revision int) string {
	if n := f.notice.Load(); n != nil && n.revision == revision {
		return n.text
	}
	return ""
}
