package vault

import (
	"slices"
	"strings"
	"sync"

	"loregraph/internal/document"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/secrets"
)

// An edit of a file wins over what people and agents have changed in the stored note. But when the
// same file is only read again, after an upgrade or a rename, their changes must stay. This file sees to that.

// keepRemovals takes out of an unchanged note's document what was removed from its passages in the memory.
func (v *vault) keepRemovals(c *memory.Change, n *note, old *graph.Node) {
	d := n.doc
	isRemoved := d.KeepEditedSections(c, v.secrets)
	purged := lists.Filter(graph.SplitLabels(old.Labels), func(label string) bool { return strings.Contains(label, secrets.Placeholder) })
	d.Labels = slices.DeleteFunc(d.Labels, func(label string) bool {
		return !old.HasLabel(label) && (purged != nil || isRemoved("#"+label))
	})
	d.Labels = append(d.Labels, purged...)
	// What an earlier import has stored is still there, unless it was deleted too.
	n.stamp.Links = slices.DeleteFunc(d.Links, func(link document.Link) bool {
		return isRemoved(link.Target) && !slices.Contains(n.previous.Links, link)
	})
	n.stamp.Relations = slices.DeleteFunc(d.Relations, func(r document.Relation) bool {
		isStored := func(other document.Relation) bool { return other.First == r.First }
		return slices.ContainsFunc(r.Written, isRemoved) && !slices.ContainsFunc(n.previous.Relations, isStored)
	})
}

// keepValues returns the edits of an unchanged note's properties and labels, to be put back after
// it is saved. If the file has changed, it sets aside the values that the note replaces.
func (v *vault) keepValues(c *memory.Change, n *note, old *graph.Node) (document.Edits, error) {
	if old == nil {
		return document.Edits{}, nil
	}
	saved := n.previous.valuesOf(old)
	wasEdited := n.previous.describes(old) && old.UpdatedAt > n.previous.written()
	if saved == nil && (n.unchanged || wasEdited) {
		saved = n.doc.GuessValueHashes(old, v.secrets)
	}
	if n.unchanged {
		return document.EditsOf(old, saved), nil
	}
	copies, err := n.doc.KeepAddedValues(c, saved)
	for _, key := range copies {
		v.report.Note("%s: the note replaces a value that was set in the memory, which is kept in %s", n.file, fault.Quote(key))
	}
	return document.Edits{}, err
}

// deletedLinks returns a test of whether a link of a note had an edge to the target, which somebody has deleted.
func (v *vault) deletedLinks(c *memory.Change, n *note) func(link document.Link, target *note) bool {
	follower := sync.OnceValue(func() Follower { return NewFollower(c.Base().Graph, n.before) })
	return func(link document.Link, target *note) bool {
		if n.isEdited() || !target.wasStored() || folderOf(n.before) != folderOf(target.before) {
			return false
		}
		// A tag that led nowhere is not listed as unresolved, so a page may just have got its name.
		if link.Tag && (target.isEdited() || target.renamedFrom != nil) {
			return false
		}
		e := graph.Edge{Type: graph.LinksTo, SourceID: n.before.ID, TargetID: target.before.ID, Properties: linkProperties(link)}
		if c.Edge(document.EdgeID(e)) != nil || follower().unresolved[link.Target] {
			return false
		}
		other, _ := follower().Follow(link)
		ledElsewhere := other != nil && other.ID != target.before.ID
		return !ledElsewhere && v.wasRead(link, n)
	}
}

// wasRead reports whether the last import of an unchanged note found a link too.
func (v *vault) wasRead(link document.Link, n *note) bool {
	if n.previous.describes(n.before) {
		return slices.Contains(n.previous.Links, link)
	}
	// A purge or an undo has spoilt the stamp. Only in Logseq's pages did the first reader miss links.
	return document.ReaderOf(n.before) == document.Reader || v.pageNames(n.file) == nil
}

func (n *note) wasStored() bool { return n.before != nil && !document.IsWithdrawn(n.before) }

// isEdited reports whether this import has brought a new text of the note.
func (n *note) isEdited() bool { return !n.wasStored() || n.doc != nil && !n.unchanged }
