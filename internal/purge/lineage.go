package purge

import (
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
)

// lineage knows which instances in the records belong together, and so must be
// erased together: the names that a note has had, its passages, and the nodes merged into it.
type lineage struct {
	id         string
	named      []instance        // the nodes that had the id
	latest     instance          // the last of them to be written
	edges      map[instance]bool // the origins of the edges that had it
	isFormerID bool              // some node lists it among those merged into it

	alive      map[instance]bool       // at the end of the records
	known      map[instance]bool       // at any time
	same       map[instance][]instance // by a rename or as a copy, in both directions
	mergedInto map[instance]instance   // unless the merge was undone

	// A merge may hand a passage to another document, and an undo hand it back.
	firstOwner, lastOwner map[instance]instance
	current               map[string]instance   // while reading: each document and passage by its id
	texts                 map[instance][]string // a digest of each text that a document or passage has had
	deleted               map[noteKey]instance  // while reading: the notes that have gone
}

func readLineage(records datastore.Records, id string) (*lineage, error) {
	f := &lineage{
		id: id, deleted: map[noteKey]instance{}, edges: map[instance]bool{}, alive: map[instance]bool{}, known: map[instance]bool{}, same: map[instance][]instance{}, mergedInto: map[instance]instance{},
		firstOwner: map[instance]instance{}, lastOwner: map[instance]instance{}, current: map[string]instance{}, texts: map[instance][]string{},
	}
	if err := replay(records, f.read); err != nil {
		return nil, err
	}
	for _, n := range records.Nodes {
		f.alive[instanceOf(n)] = true
	}
	return f, nil
}

func (f *lineage) knowsNode() bool { return len(f.named) > 0 || f.isFormerID }

func (f *lineage) read(c *datastore.Change) {
	gone, arrived := notesIn(c.Reverse()), notesIn(c.Delta)
	f.readRecreated(gone, arrived)
	for _, p := range c.Nodes {
		for _, n := range versions(p) {
			f.readNode(n)
		}
		if p.Before == nil && c.Undoes != 0 {
			delete(f.mergedInto, instanceOf(p.After)) // if a merge had deleted it, that is undone
		}
	}
	for _, m := range mergesIn(c) {
		for _, other := range m.absorbed {
			f.mergedInto[instanceOf(other)] = instanceOf(m.after)
		}
	}
	for _, p := range c.Edges {
		for _, e := range versions(p) {
			if e.ID == f.id {
				f.edges[originOfEdge(e)] = true
			}
		}
		if p.After != nil && p.After.Type == graph.PassageOf {
			f.readOwner(p.After)
		}
	}
	for _, r := range renamesAmong(gone, arrived) {
		f.join(instanceOf(r.from), instanceOf(r.to))
	}
}

// readRecreated joins each new note to a deleted one whose file had the same time
// and text. That is a rename whose two halves came in separate changes.
func (f *lineage) readRecreated(gone, arrived []*note) {
	keyOf := func(n *graph.Node) noteKey { return noteKey{n.CreatedAt, document.StoredHash(n)} }
	for _, added := range arrived {
		if former, ok := f.deleted[keyOf(added.Node)]; ok {
			delete(f.deleted, keyOf(added.Node))
			f.join(former, instanceOf(added.Node))
		}
	}
	for _, old := range gone {
		f.deleted[keyOf(old.Node)] = instanceOf(old.Node)
	}
}

func (f *lineage) join(a, b instance) {
	if a != b && !slices.Contains(f.same[a], b) {
		f.same[a] = append(f.same[a], b)
		f.same[b] = append(f.same[b], a)
	}
}

func (f *lineage) readNode(n *graph.Node) {
	l := instanceOf(n)
	if n.ID == f.id {
		f.latest = l
		if !f.known[l] {
			f.named = append(f.named, l)
		}
	}
	f.known[l] = true
	f.join(l, originOf(n.ID, n.CreatedAt, n.Properties))
	f.isFormerID = f.isFormerID || slices.Contains(edit.AllFormerIDs(n), f.id)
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

// renamedAway returns the instances that left the id by a rename, before another node
// took it. Each new note of an editor may be "Untitled.md" at first.
func (f *lineage) renamedAway() map[instance]bool {
	instances := map[instance]bool{}
	for _, l := range f.named {
		if l != f.latest && len(f.same[l]) > 0 && len(f.texts[l]) > 0 {
			instances[l] = true
		}
	}
	return instances
}

func (f *lineage) readOwner(e *graph.Edge) {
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

// closure returns the instances that had the id, except the spared ones, and all that
// belong with them. The instances in also are included if these records have them.
func (f *lineage) closure(also, spared map[instance]bool) map[instance]bool {
	absorbed := map[instance][]instance{}
	for other, heir := range f.mergedInto {
		if !f.alive[other] {
			absorbed[heir] = append(absorbed[heir], other)
		}
	}
	// A note that was deleted, and came back later under another name, left its text in the journal.
	deletedWithText := map[string][]instance{}
	for l, texts := range f.texts {
		if last := texts[len(texts)-1]; !f.alive[l] {
			deletedWithText[last] = append(deletedWithText[last], l)
		}
	}

	instances := map[instance]bool{}
	queue := slices.DeleteFunc(slices.Clone(f.named), func(l instance) bool { return spared[l] })
	for ; len(queue) > 0; queue = queue[1:] {
		l := queue[0]
		if instances[l] {
			continue
		}
		instances[l] = true
		queue = append(queue, f.same[l]...)
		for _, text := range f.texts[l] {
			queue = append(queue, deletedWithText[text]...)
			delete(deletedWithText, text)
		}
		queue = append(queue, absorbed[l]...)
	}
	maps.Copy(instances, also)
	maps.DeleteFunc(instances, func(l instance, _ bool) bool { return !f.known[l] })
	// Passages are added last, and their texts are not followed: an unrelated note may have the same boilerplate.
	for _, owners := range []map[instance]instance{f.firstOwner, f.lastOwner} {
		for passage, owner := range owners {
			if instances[owner] {
				instances[passage] = true
			}
		}
	}
	return instances
}
