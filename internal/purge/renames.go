package purge

import (
	"path"
	"path/filepath"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// rename is a note or a passage that has taken a new id.
type rename struct{ from, to life }

// note is a document as one change deleted or added it, with its passages.
type note struct {
	*graph.Node
	passages []*graph.Node
	paired   bool
}

// renamesIn returns the renames of a change. The journal shows one as a
// deletion and an addition with the same time of creation. That time is a
// file's, which other files may share, so the place or the text must agree too.
func renamesIn(c *datastore.Change) []rename {
	gone := notesIn(c.Reverse())
	if len(gone) == 0 {
		return nil
	}
	arrived := notesIn(c.Delta)
	var renames []rename
	pair := func(old, young *note) {
		if old != nil && !old.paired && !young.paired {
			old.paired, young.paired = true, true
			renames = append(renames, renamesOf(old, young)...)
		}
	}
	for _, sign := range []func(*note) string{
		func(n *note) string { return filepath.Join(n.Text("folder"), n.Text("file")) },
		func(n *note) string { return document.StoredHash(n.Node) + path.Base(n.ID) },
		func(n *note) string { return document.StoredHash(n.Node) },
	} {
		alike := map[likeness][]*note{}
		for _, old := range gone {
			if key := (likeness{old.CreatedAt, sign(old)}); !old.paired && key.sign != "" {
				alike[key] = append(alike[key], old)
			}
		}
		for _, young := range arrived {
			if key := (likeness{young.CreatedAt, sign(young)}); !young.paired && len(alike[key]) > 0 {
				pair(alike[key][0], young)
				alike[key] = alike[key][1:]
			}
		}
	}
	lines := indexLines(gone)
	for _, young := range arrived {
		pair(lines.origin(young), young)
	}
	return renames
}

// likeness is something that a note has, and keeps through a rename.
type likeness struct {
	created moment.Time
	sign    string
}

// notesIn returns the documents that a delta adds.
func notesIn(d graph.Delta) []*note {
	var notes []*note
	byID, added := map[string]*note{}, map[string]*graph.Node{}
	for _, p := range d.Nodes {
		switch {
		case p.Before != nil:
		case p.After.Type == graph.Document:
			byID[p.After.ID] = &note{Node: p.After}
			notes = append(notes, byID[p.After.ID])
		case p.After.Type == graph.Passage:
			added[p.After.ID] = p.After
		}
	}
	for _, p := range d.Edges {
		if e := p.After; e != nil && e.Type == graph.PassageOf && byID[e.TargetID] != nil && added[e.SourceID] != nil {
			byID[e.TargetID].passages = append(byID[e.TargetID].passages, added[e.SourceID])
		}
	}
	return notes
}

// renamesOf returns the rename of a note, and those of the passages that it kept.
func renamesOf(old, young *note) []rename {
	renames := []rename{{lifeOf(old.Node), lifeOf(young.Node)}}
	bySection := map[string]life{}
	for _, p := range old.passages {
		bySection[strings.TrimPrefix(p.ID, old.ID)] = lifeOf(p)
	}
	for _, p := range young.passages {
		if from, ok := bySection[strings.TrimPrefix(p.ID, young.ID)]; ok {
			renames = append(renames, rename{from, lifeOf(p)})
		}
	}
	return renames
}

// lineIndex finds the note that another was made from, when it was both renamed and edited.
type lineIndex struct {
	owners map[likeness]*note // nil for a line that several notes have
	sizes  map[*note]int
}

func indexLines(notes []*note) lineIndex {
	index := lineIndex{map[likeness]*note{}, map[*note]int{}}
	for _, n := range notes {
		if n.paired {
			continue
		}
		for _, line := range n.prose() {
			key := likeness{n.CreatedAt, line}
			if owner, seen := index.owners[key]; !seen {
				index.owners[key] = n
			} else if owner != n {
				index.owners[key] = nil
			}
			index.sizes[n] += len(line)
		}
	}
	return index
}

// origin returns the note of which young has more than half, or nil.
func (index lineIndex) origin(young *note) *note {
	shared := map[*note]int{}
	for _, line := range young.prose() {
		if old := index.owners[likeness{young.CreatedAt, line}]; old != nil {
			shared[old] += len(line)
			if 2*shared[old] > index.sizes[old] {
				return old
			}
		}
	}
	return nil
}

func (n *note) prose() []string {
	var lines []string
	for _, p := range n.passages {
		lines = append(lines, document.Prose(p.Text("text"))...)
	}
	return lines
}
