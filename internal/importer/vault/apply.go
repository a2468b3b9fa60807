package vault

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

func (v *vault) apply(ctx context.Context, c *memory.Change) error {
	if err := v.takeOverNotes(c); err != nil {
		return err
	}
	// Others may have written while the files were read.
	ids := map[string]string{}
	for _, n := range c.Find(byPath, v.folder) {
		ids[n.Text("file")] = n.ID
	}
	v.gone = slices.DeleteFunc(v.gone, func(n *graph.Node) bool { return ids[n.Text("file")] != n.ID })
	var newFiles []*note
	for _, n := range v.notes {
		n.id, n.previous = ids[n.file], v.stamps[n.file]
		n.before = c.Node(n.id)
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
		n.before, n.previous = c.Node(old.ID), v.stamps[old.Text("file")]
		if n.id != old.ID {
			v.report.Note("%s is now %s", old.ID, n.id)
		}
		if err := document.Move(c, old.ID, n.id); err != nil {
			return err
		}
	}
	return nil
}

func (v *vault) save(c *memory.Change, n *note) error {
	old, d := c.Node(n.id), n.doc
	if d == nil {
		if old != nil && !n.leftAlone {
			v.report.Merged++
		}
		return nil
	}
	if n.id == "" {
		n.id = v.freeID(c, n.file, "")
	}
	d.ID, d.Title = n.id, cmp.Or(d.Title, document.Stem(n.file))
	n.unchanged = old != nil && (n.unchanged || d.Hash == document.StoredHash(old))
	if n.unchanged {
		v.keepRemovals(c, n, old)
	}
	hasMoved := v.formerFolder != "" || n.renamedFrom != nil
	if n.stamp.describes(old) && !hasMoved {
		v.report.Merged++
		n.stamp.Values = d.ValueHashes()
		return nil
	}
	if n.unchanged && document.ReaderOf(old) != document.Reader {
		v.upgraded++
	}
	d.Source, d.File = v.citation(c, n), n.file
	if slices.ContainsFunc(strings.Split(path.Dir(n.file), "/"), document.MeansArchive) {
		d.Labels = append(d.Labels, document.Archived)
	}
	for _, problem := range d.Problems {
		v.report.Note("%s: %s", n.file, problem)
	}
	edits, err := v.keepValues(c, n, old)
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
	if v.upgraded > 0 {
		v.report.Note("unchanged notes were read again, since this version of Loregraph reads more in them (%d)", v.upgraded)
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
