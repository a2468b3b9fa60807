package purge

import (
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/document"
	"loregraph/internal/graph"
)

// family knows which lives in the records belong together, and so must be erased together.
type family struct {
	id         string
	named      []life        // the nodes that had the id
	latest     life          // the last of them to be written
	edges      map[life]bool // the origins of the edges that had it
	isFormerID bool          // some node lists it among those merged into it

	alive      map[life]bool   // at the end of the records
	known      map[life]bool   // at any time
	same       map[life][]life // by a rename or as a copy, in both directions
	mergedInto map[life]life   // unless the merge was undone

	// A merge may hand a passage to another document, and an undo hand it back.
	firstOwner, lastOwner map[life]life
	current               map[string]life   // while reading: each document and passage by its id
	texts                 map[life][]string // a digest of each text that a document or passage has had
	deleted               map[likeness]life // while reading: the notes that have gone
}

func readFamily(records datastore.Records, id string) (*family, error) {
	f := &family{
		id: id, deleted: map[likeness]life{}, edges: map[life]bool{}, alive: map[life]bool{}, known: map[life]bool{}, same: map[life][]life{}, mergedInto: map[life]life{},
		firstOwner: map[life]life{}, lastOwner: map[life]life{}, current: map[string]life{}, texts: map[life][]string{},
	}
	if err := replay(records, f.read); err != nil {
		return nil, err
	}
	for _, n := range records.Nodes {
		f.alive[lifeOf(n)] = true
	}
	return f, nil
}

func (f *family) knowsNode() bool { return len(f.named) > 0 || f.isFormerID }

func (f *family) read(c *datastore.Change) {
	f.readReturns(c)
	for _, p := range c.Nodes {
		for _, n := range sides(p) {
			f.readNode(n)
		}
		if p.Before == nil && c.Undoes != 0 {
			delete(f.mergedInto, lifeOf(p.After)) // if a merge had deleted it, that is undone
		}
	}
	for _, m := range mergesIn(c) {
		for _, party := range m.parties {
			f.mergedInto[lifeOf(party)] = lifeOf(m.after)
		}
	}
	for _, p := range c.Edges {
		for _, e := range sides(p) {
			if e.ID == f.id {
				f.edges[originOfEdge(e)] = true
			}
		}
		if p.After != nil && p.After.Type == graph.PassageOf {
			f.readOwner(p.After)
		}
	}
	for _, r := range renamesIn(c) {
		f.join(r.from, r.to)
	}
}

// readReturns joins each new note to a deleted one whose file had the same time
// and text. That is a rename whose two halves came in separate changes.
func (f *family) readReturns(c *datastore.Change) {
	keyOf := func(n *graph.Node) likeness { return likeness{n.CreatedAt, document.StoredHash(n)} }
	for _, young := range notesIn(c.Delta) {
		if former, ok := f.deleted[keyOf(young.Node)]; ok {
			delete(f.deleted, keyOf(young.Node))
			f.join(former, lifeOf(young.Node))
		}
	}
	for _, old := range notesIn(c.Reverse()) {
		f.deleted[keyOf(old.Node)] = lifeOf(old.Node)
	}
}

func (f *family) join(a, b life) {
	if a != b && !slices.Contains(f.same[a], b) {
		f.same[a] = append(f.same[a], b)
		f.same[b] = append(f.same[b], a)
	}
}

func (f *family) readNode(n *graph.Node) {
	l := lifeOf(n)
	if n.ID == f.id && !f.known[l] {
		f.named = append(f.named, l)
	}
	if n.ID == f.id {
		f.latest = l
	}
	f.known[l] = true
	f.join(l, originOf(n.ID, n.CreatedAt, n.Properties))
	f.isFormerID = f.isFormerID || slices.Contains(formerIDs(n), f.id)
	var text string
	switch n.Type {
	case graph.Document:
		text = document.StoredHash(n)
	case graph.Passage:
		text = proseHash(n)
	default:
		delete(f.current, n.ID)
		return
	}
	f.current[n.ID] = l
	if texts := f.texts[l]; text != "" && (len(texts) == 0 || texts[len(texts)-1] != text) {
		f.texts[l] = append(texts, text)
	}
}

// proseHash leaves out a passage's heading, so that it is known again under a new one.
func proseHash(passage *graph.Node) string {
	lines := document.Prose(passage.Text("text"))
	if len(lines) == 0 {
		return ""
	}
	return document.Hash(append(lines, graph.Passage)...)
}

// movedOn returns the lives that left the id by a rename, before another node
// took it. Each new note of an editor may be "Untitled.md" at first.
func (f *family) movedOn() map[life]bool {
	lives := map[life]bool{}
	for _, l := range f.named {
		if l != f.latest && len(f.same[l]) > 0 && len(f.texts[l]) > 0 {
			lives[l] = true
		}
	}
	return lives
}

func (f *family) readOwner(e *graph.Edge) {
	passage, isPassage := f.current[e.SourceID]
	owner, isDocument := f.current[e.TargetID]
	if !isPassage || !isDocument {
		return
	}
	if _, seen := f.firstOwner[passage]; !seen {
		f.firstOwner[passage] = owner
	}
	f.lastOwner[passage] = owner
}

// closure returns the lives that had the id, but for the spared ones, and all
// that belong with them. It adds those of also that are in the records.
func (f *family) closure(also, spared map[life]bool) map[life]bool {
	passages := map[life][]life{}
	for _, owners := range []map[life]life{f.firstOwner, f.lastOwner} {
		for passage, owner := range owners {
			passages[owner] = append(passages[owner], passage)
		}
	}
	absorbed := map[life][]life{}
	for party, heir := range f.mergedInto {
		if !f.alive[party] {
			absorbed[heir] = append(absorbed[heir], party)
		}
	}
	// A note that was deleted, and came back later under another name, left its text in the journal.
	deletedWithText := map[string][]life{}
	for l, texts := range f.texts {
		if last := texts[len(texts)-1]; !f.alive[l] {
			deletedWithText[last] = append(deletedWithText[last], l)
		}
	}

	lives := map[life]bool{}
	queue := slices.DeleteFunc(slices.Clone(f.named), func(l life) bool { return spared[l] })
	for len(queue) > 0 {
		l := queue[0]
		queue = queue[1:]
		if lives[l] {
			continue
		}
		lives[l] = true
		queue = append(queue, f.same[l]...)
		for _, text := range f.texts[l] {
			queue = append(queue, deletedWithText[text]...)
			delete(deletedWithText, text)
		}
		queue = append(queue, absorbed[l]...)
	}
	maps.Copy(lives, also)
	maps.DeleteFunc(lives, func(l life, _ bool) bool { return !f.known[l] })
	// Passages come last, and lead no further: other notes may share a line of boilerplate with them.
	for owner, parts := range passages {
		if lives[owner] {
			for _, passage := range parts {
				lives[passage] = true
			}
		}
	}
	return lives
}
