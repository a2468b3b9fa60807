package vault

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loregraph/internal/document"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

func (v *vault) apply(ctx context.Context, c *memory.Change) error {
	// Others may have written while the files were read.
	ids := map[string]string{}
	for _, n := range c.Find(places, v.folder) {
		ids[n.Text("file")] = n.ID
	}
	v.gone = slices.DeleteFunc(v.gone, func(n *graph.Node) bool { return ids[n.Text("file")] != n.ID })
	var arrived []*note
	for _, n := range v.notes {
		if n.id = ids[n.file]; n.id == "" && n.doc != nil {
			arrived = append(arrived, n)
		}
	}
	if err := v.place(c, arrived); err != nil {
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
	v.saveStamps(c)
	v.count(c.Delta())
	return nil
}

// place moves the stored notes that have arrived under new paths, and deletes the others that are gone.
func (v *vault) place(c *memory.Change, arrived []*note) error {
	former := v.predecessors(c, arrived)
	for _, n := range v.gone {
		if former.taken[n.ID] {
			continue
		}
		if err := v.remove(c, n); err != nil {
			return fmt.Errorf("%s: %w", n.ID, err)
		}
	}
	for _, n := range arrived {
		old := former.of[n]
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

// remove deletes a note whose file is gone, but for what somebody has added to it.
func (v *vault) remove(c *memory.Change, n *graph.Node) error {
	kept, err := document.Withdraw(c, n.ID, v.stamps[n.Text("file")].valuesOf(n))
	if kept && !document.IsWithdrawn(n) {
		v.report.Note("%s is gone. Its node stays without the text, for the edges, properties or labels that were added to it", n.ID)
	}
	return err
}

// freeID returns the first id for a file that no node has, unless that is own.
func (v *vault) freeID(c *memory.Change, file, own string) string {
	name := filepath.Base(v.folder)
	for try, id := 1, file; ; try++ {
		if id = document.FitID(id); id == own || c.Node(id) == nil {
			return id
		}
		if id = name + "/" + file; try > 1 {
			id = fmt.Sprintf("%s %d/%s", name, try, file)
		}
	}
}

func (v *vault) save(c *memory.Change, n *note) error {
	old, d := c.Node(n.id), n.doc
	if d == nil || document.StoredHash(old) == d.Hash && old.Text("file") == n.file && folderOf(old) == v.folder {
		if old != nil && !n.hidden {
			v.report.Merged++
			n.stamp.Values = n.previous.valuesOf(old)
		}
		return nil
	}
	if n.id == "" {
		n.id = v.freeID(c, n.file, "")
	}
	d.ID, d.Source, d.File, d.Title = n.id, n.file, n.file, cmp.Or(d.Title, document.Stem(n.file))
	if slices.ContainsFunc(strings.Split(path.Dir(n.file), "/"), document.MeansArchive) {
		d.Labels = append(d.Labels, document.Archived)
	}
	for _, problem := range d.Problems {
		v.report.Note("%s: %s", n.file, problem)
	}
	place := rawjson.NewObject(rawjson.Member{Key: "folder", Value: rawjson.String(v.folder)}, rawjson.Member{Key: "file", Value: rawjson.String(n.file)})
	copies, err := d.KeepAddedValues(c, n.previous.valuesOf(old))
	if err != nil {
		return err
	}
	for _, key := range copies {
		v.report.Note("%s: the note replaces a value that was set in the memory, which is kept in %s", n.file, fault.Quote(key))
	}
	if err := d.Save(c, place, moment.Of(time.Unix(0, n.stamp.Modified))); err != nil {
		return err
	}
	n.stamp.Values = document.ValueHashes(c.Node(n.id))
	return nil
}

func (v *vault) count(delta graph.Delta) {
	for _, p := range delta.Nodes {
		switch {
		case p.Before == nil:
			v.report.Nodes++
		case p.After == nil:
			v.report.Removed++
		default:
			v.report.Updated++
		}
	}
	for _, p := range delta.Edges {
		if p.Before == nil {
			v.report.Edges++
		}
	}
	if len(v.others) > 0 {
		v.report.Note("files that are not Markdown were not read (%d): %s", len(v.others), some(v.others))
	}
}

// some names the first few of a list.
func some(names []string) string {
	const few = 5
	if len(names) > few {
		return strings.Join(names[:few], ", ") + ", …"
	}
	return strings.Join(names, ", ")
}
