package vault

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

func (v *vault) apply(ctx context.Context, c *memory.Change) error {
	// Others may have written while the files were read.
	ids := map[string]string{}
	for _, n := range c.Find(byPath, v.folder) {
		ids[n.Text("file")] = n.ID
	}
	v.gone = slices.DeleteFunc(v.gone, func(n *graph.Node) bool { return ids[n.Text("file")] != n.ID })
	var newFiles []*note
	for _, n := range v.notes {
		n.id = ids[n.file]
		if n.id == "" && n.doc != nil {
			newFiles = append(newFiles, n)
		}
	}
	if err := v.moveOrRemove(c, newFiles); err != nil {
		return err
	}
	for _, n := range v.notes {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := v.save(c, n); err != nil {
			return fmt.Errorf("%s: %w", n.file, err)
		}
	}
	v.notes = slices.DeleteFunc(v.notes, func(n *note) bool { return n.id == "" })
	if err := v.link(ctx, c); err != nil {
		return err
	}
	if err := v.linkProjects(c); err != nil {
		return err
	}
	v.saveStamps(c)
	v.saveFailures(c)
	v.reportCounts(c.Delta())
	return nil
}

// moveOrRemove deals with the stored notes whose files are gone. It moves those that
// are among the new files, and removes the others.
func (v *vault) moveOrRemove(c *memory.Change, newFiles []*note) error {
	v.findRenames(c, newFiles)
	for _, n := range v.gone {
		if v.renamed[n.ID] {
			continue
		}
		drawn, _ := factsAbout(c, n.ID)
		if err := v.dropFacts(c, drawn); err != nil {
			return err
		}
		kept, err := document.Withdraw(c, n.ID, v.stamps[n.Text("file")].valuesOf(n))
		if err != nil {
			return fmt.Errorf("%s: %w", n.ID, err)
		}
		if kept && !document.IsWithdrawn(n) {
			v.report.Note("%s is gone. Its node stays without the text, for the facts, edges, properties or labels that were added to it", n.ID)
		}
	}
	for _, n := range newFiles {
		old := n.renamedFrom
		if old == nil {
			continue
		}
		n.id = v.freeID(c, n.file, old.ID)
		n.previous = v.stamps[old.Text("file")]
		if n.id != old.ID {
			v.report.Note("%s is now %s", old.ID, n.id)
		}
		if err := document.Move(c, old.ID, n.id); err != nil {
			return err
		}
	}
	return nil
}

// freeID returns the first of "a.md", "Notes/a.md", "Notes 2/a.md" and so on that
// no other node has. own is the note's present id, if it has one.
func (v *vault) freeID(c *memory.Change, file, own string) string {
	id := document.FitID(file)
	for try := 1; id != own && c.Node(id) != nil; try++ {
		prefix := filepath.Base(v.folder)
		if try > 1 {
			prefix += fmt.Sprint(" ", try)
		}
		id = document.FitID(prefix + "/" + file)
	}
	return id
}

func (v *vault) save(c *memory.Change, n *note) error {
	old := c.Node(n.id)
	d := n.doc
	if d == nil || n.stamp.describes(old) && old.Text("file") == n.file && folderOf(old) == v.folder {
		if old != nil && !n.leftAlone {
			v.report.Merged++
			n.stamp.Values = n.previous.valuesOf(old)
		}
		return nil
	}
	if n.id == "" {
		n.id = v.freeID(c, n.file, "")
	}
	d.ID = n.id
	d.Source, d.File = v.citation(c, n), n.file
	d.Title = cmp.Or(d.Title, document.Stem(n.file))
	if slices.ContainsFunc(strings.Split(path.Dir(n.file), "/"), document.MeansArchive) {
		d.Labels = append(d.Labels, document.Archived)
	}
	for _, problem := range d.Problems {
		v.report.Note("%s: %s", n.file, problem)
	}
	edits, err := v.keepEdits(c, n, old)
	if err != nil {
		return err
	}
	storedFacts, otherFacts := factsAbout(c, n.id)
	n.drawn = drawnFrom(c, n.id)
	n.erasePurged()
	origin := rawjson.Empty.With("folder", rawjson.String(v.folder)).With("file", rawjson.String(n.file))
	if err := d.Save(c, origin, n.stamp.written()); err != nil {
		return err
	}
	n.stamp.Values = d.ValueHashes()
	if err := d.Finish(c, edits); err != nil {
		return err
	}
	return v.saveFacts(c, n, storedFacts, otherFacts)
}

// keepEdits sees to it that saving a note loses nothing that was changed in the memory. If the
// file has changed, it sets aside the values that the note replaces. If not, it returns the edits to put back.
func (v *vault) keepEdits(c *memory.Change, n *note, old *graph.Node) (document.Edits, error) {
	if old == nil {
		return document.Edits{}, nil
	}
	unchanged := n.unchanged || n.doc.Hash == document.StoredHash(old)
	saved := n.previous.valuesOf(old)
	if saved == nil && (unchanged || n.previous.describes(old) && old.UpdatedAt > n.previous.written()) {
		saved = n.doc.GuessValueHashes(old, v.secrets)
	}
	if unchanged {
		if document.ReaderOf(old) != document.Reader {
			v.reread++
		}
		return document.EditsOf(c, old, saved, n.text), nil
	}
	copies, err := n.doc.KeepAddedValues(c, saved)
	for _, key := range copies {
		v.report.Note("%s: the note replaces a value that was set in the memory, which is kept in %s", n.file, fault.Quote(key))
	}
	return document.Edits{}, err
}

func (v *vault) reportCounts(delta graph.Delta) {
	for _, p := range delta.Nodes {
		switch {
		case p.Before == nil && p.After.Type == graph.Fact:
			v.report.Facts++
		case p.Before == nil:
			v.report.Nodes++
		case p.After == nil:
			v.report.Removed++
		default:
			v.report.Updated++
		}
	}
	for _, p := range delta.Edges {
		if p.Before == nil && p.After.Type != graph.About {
			v.report.Edges++
		}
	}
	if v.reread > 0 {
		v.report.Note("unchanged notes were read again, since this version of Loregraph reads more in them (%d)", v.reread)
	}
	v.noteList("files that are not Markdown, PDF or Word were not read", v.others)
}

func (v *vault) noteList(text string, names []string) {
	if len(names) > 0 {
		v.report.Note("%s (%d): %s", text, len(names), firstFew(names))
	}
}

func firstFew(names []string) string {
	const few = 5
	if len(names) > few {
		return strings.Join(names[:few], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
