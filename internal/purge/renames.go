package purge

import (
	"path"
	"path/filepath"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// rename is a note or a passage that has taken a new id.
type rename struct{ from, to *graph.Node }

// note is a document as one change deleted or added it, with its passages.
type note struct {
	*graph.Node
	passages []*graph.Node
	paired   bool
}

// renamesAmong pairs the notes that a change deleted and added. A rename is a
// deletion and an addition with the same time of creation. That time is a
// file's, which other files may share, so the place or the text must agree too.
func renamesAmong(gone, arrived []*note) (renames []rename) {
	if len(gone) == 0 {
		return nil
	}
	pair := func(old, added *note) {
		if !old.paired && !added.paired {
			old.paired, added.paired = true, true
			renames = append(renames, renamesOf(old, added)...)
		}
	}
	for _, trait := range []func(*note) string{
		func(n *note) string { return filepath.Join(n.Text("folder"), n.Text("file")) },
		func(n *note) string { return document.StoredHash(n.Node) + path.Base(n.ID) },
		func(n *note) string { return document.StoredHash(n.Node) },
	} {
		alike := map[noteKey][]*note{}
		for _, old := range gone {
			if key := (noteKey{old.CreatedAt, trait(old)}); !old.paired && key.trait != "" {
				alike[key] = append(alike[key], old)
			}
		}
		for _, added := range arrived {
			if key := (noteKey{added.CreatedAt, trait(added)}); !added.paired && len(alike[key]) > 0 {
				pair(alike[key][0], added)
				alike[key] = alike[key][1:]
			}
		}
	}
	pairEdited(gone, arrived, pair)
	return renames
}

// noteKey is something that a note has, and keeps through a rename.
type noteKey struct {
	created moment.Time
	trait   string
}

// notesIn returns the documents that a delta adds.
func notesIn(d graph.Delta) []*note {
	var notes []*note
	byID, passages := map[string]*note{}, map[string]*graph.Node{}
	for _, p := range d.Nodes {
		switch {
		case p.Before != nil:
		case p.After.Type == graph.Document:
			byID[p.After.ID] = &note{Node: p.After}
			notes = append(notes, byID[p.After.ID])
		case p.After.Type == graph.Passage:
			passages[p.After.ID] = p.After
		}
	}
	for _, p := range d.Edges {
		if e := p.After; e != nil && e.Type == graph.PassageOf && byID[e.TargetID] != nil && passages[e.SourceID] != nil {
			byID[e.TargetID].passages = append(byID[e.TargetID].passages, passages[e.SourceID])
		}
	}
	return notes
}

// renamesOf returns the rename of a note, and those of the passages that it kept.
func renamesOf(old, added *note) []rename {
	renames := []rename{{old.Node, added.Node}}
	bySection := map[string]*graph.Node{}
	for _, p := range old.passages {
		bySection[strings.TrimPrefix(p.ID, old.ID)] = p
	}
	for _, p := range added.passages {
		if from, ok := bySection[strings.TrimPrefix(p.ID, added.ID)]; ok {
			renames = append(renames, rename{from, p})
		}
	}
	return renames
}

// pairEdited finds the notes that were both renamed and edited. It pairs a new
// note with one that has gone, if it holds more than half of that one's text.
func pairEdited(gone, arrived []*note, pair func(old, added *note)) {
	owners := map[noteKey]*note{} // by line; nil for one that several notes have
	sizes := map[*note]int{}
	for _, old := range gone {
		if old.paired {
			continue
		}
		for _, line := range old.prose() {
			key := noteKey{old.CreatedAt, line}
			if owner, seen := owners[key]; !seen {
				owners[key] = old
			} else if owner != old {
				owners[key] = nil
			}
			sizes[old] += len(line)
		}
	}
	for _, added := range arrived {
		shared := map[*note]int{}
		for _, line := range added.prose() {
			old := owners[noteKey{added.CreatedAt, line}]
			shared[old] += len(line)
			if old != nil && 2*shared[old] > sizes[old] {
				pair(old, added)
				break
			}
		}
	}
}

func (n *note) prose() []string {
	var lines []string
	for _, p := range n.passages {
		lines = append(lines, document.Prose(p.Text("text"))...)
	}
	return lines
}
