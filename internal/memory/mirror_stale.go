package memory

import (
	"fmt"
	"strconv"

	"loregraph/internal/fault"
	"loregraph/schema"
)

// replacement is a hand edit that named no revision, and came after a tool's patch.
type replacement struct {
	revision int // the one that the edit made
	notice   string
}

// patched returns the last revision that came from a tool rather than from the file.
func (f *mirror) patched(current *schema.Schema) int { return current.Revision - f.record.Edits }

// basedOn returns the revision that an edited text was copied from, if it says.
func basedOn(text string) (revision int, known bool) {
	revision, err := strconv.Atoi(outlineOf(text).Revision.Value)
	return revision, err == nil
}

// checkFresh refuses a text that an editor loaded before a tool's last patch.
// The file is the whole schema, so applying it would take that patch back.
func (f *mirror) checkFresh(text string, current *schema.Schema) error {
	revision, known := basedOn(text)
	if !known || revision >= f.patched(current) {
		return nil
	}
	return fault.New(fault.Conflict, "it was saved from an older copy, of revision %d, and would take back what was changed up to revision %d. "+
		"Your text is left in the file. `loregraph schema` prints the present schema: bring its changes in, and write \"revision: %d\"",
		revision, f.patched(current), current.Revision)
}

// noteReplacement tells of a text that names no revision. That is no copy of
// the mirror but a schema written afresh, so it is applied.
func (f *mirror) noteReplacement(c *Change, text string) {
	if _, known := basedOn(text); known || f.patched(c.base.Schema) <= 0 {
		return
	}
	edit := &replacement{c.schema.Revision, fmt.Sprintf("%s names no revision, so it has replaced the whole schema. "+
		"If that was not meant, undo change %d", f.path, c.Seq())}
	c.Warn("%s", edit.notice)
	f.replaced.Store(edit)
}

// SchemaNotice returns what the user should know of how a revision came about, if anything.
func (m *Memory) SchemaNotice(revision int) string {
	if edit := m.mirror.replaced.Load(); edit != nil && edit.revision == revision {
		return edit.notice
	}
	return ""
}
