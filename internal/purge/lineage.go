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
	// heldMessage is the id of a message, if an edge that had the id joined it to its chat.
	heldMessage string
	chats       *chatRecords
	drawn       drawnRecords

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

func readLineage(records datastore.Holdings, id string) (*lineage, error) {
	ln := &lineage{
		id: id, chats: newChatRecords(), deleted: map[noteKey]instance{}, edges: map[instance]bool{}, alive: map[instance]bool{}, known: map[instance]bool{},
		drawn: drawnRecords{map[string]instance{}, map[factSource][]string{}},
		same:  map[instance][]instance{}, mergedInto: map[instance]instance{},
		firstOwner: map[instance]instance{}, lastOwner: map[instance]instance{}, current: map[string]instance{}, texts: map[instance][]string{},
	}
	if err := replay(records, ln.read); err != nil {
		return nil, err
	}
	for _, n := range records.Nodes {
		ln.alive[instanceOf(n)] = true
	}
	return ln, nil
}

func (ln *lineage) knowsNode() bool { return len(ln.named) > 0 || ln.isFormerID }

// knowsAny reports whether the records have one of the passages.
func (ln *lineage) knowsAny(passages erasedLines) bool {
	for id := range passages {
		if _, ok := ln.current[id]; ok {
			return true
		}
	}
	return false
}

func (ln *lineage) read(c *datastore.Record) {
	ln.chats.read(c)
	gone, arrived := notesIn(c.Reverse()), notesIn(c.Delta)
	ln.readRecreated(gone, arrived)
	for _, p := range c.Nodes {
		for _, n := range versions(p) {
			ln.readNode(n)
		}
		if p.Before != nil && p.After != nil && p.After.CreatedAt < p.Before.CreatedAt {
			ln.join(instanceOf(p.Before), instanceOf(p.After)) // an import has given the node its true date
		}
		if p.Before == nil && c.Undoes != 0 {
			delete(ln.mergedInto, instanceOf(p.After)) // if a merge had deleted it, that is undone
		}
	}
	for _, m := range mergesIn(c) {
		for _, other := range m.absorbed {
			ln.mergedInto[instanceOf(other)] = instanceOf(m.after)
		}
	}
	for _, p := range c.Edges {
		for _, e := range versions(p) {
			if e.ID == ln.id {
				ln.edges[originOfEdge(e)] = true
				if e.Type == graph.MessageOf {
					ln.heldMessage = e.SourceID
				}
			}
		}
		if p.After != nil && p.After.Type == graph.PassageOf {
			ln.readOwner(p.After)
		}
	}
	for _, r := range renamesAmong(gone, arrived) {
		ln.join(instanceOf(r.from), instanceOf(r.to))
	}
}

// readRecreated joins each new note to a deleted one whose file had the same time
// and text. That is a rename whose two halves came in separate changes.
func (ln *lineage) readRecreated(gone, arrived []*note) {
	keyOf := func(n *graph.Node) noteKey { return noteKey{n.CreatedAt, document.StoredHash(n)} }
	for _, added := range arrived {
		if former, ok := ln.deleted[keyOf(added.Node)]; ok {
			delete(ln.deleted, keyOf(added.Node))
			ln.join(former, instanceOf(added.Node))
		}
	}
	for _, old := range gone {
		ln.deleted[keyOf(old.Node)] = instanceOf(old.Node)
	}
}

func (ln *lineage) join(a, b instance) {
	if a != b && !slices.Contains(ln.same[a], b) {
		ln.same[a] = append(ln.same[a], b)
		ln.same[b] = append(ln.same[b], a)
	}
}

func (ln *lineage) readNode(n *graph.Node) {
	inst := instanceOf(n)
	if n.ID == ln.id {
		ln.latest = inst
		if !ln.known[inst] {
			ln.named = append(ln.named, inst)
		}
	}
	ln.known[inst] = true
	ln.drawn.read(n)
	ln.join(inst, originOf(n.ID, n.CreatedAt, n.Properties))
	ln.isFormerID = ln.isFormerID || slices.Contains(edit.AllFormerIDs(n), ln.id)
	var text string
	switch n.Type {
	case graph.Document:
		text = document.StoredHash(n)
	case graph.Passage:
		text = proseHash(n)
	default:
		delete(ln.current, n.ID)
		return
	}
	ln.current[n.ID] = inst
	if texts := ln.texts[inst]; text != "" && (len(texts) == 0 || texts[len(texts)-1] != text) {
		ln.texts[inst] = append(texts, text)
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
func (ln *lineage) renamedAway() map[instance]bool {
	instances := map[instance]bool{}
	for _, inst := range ln.named {
		if inst != ln.latest && len(ln.same[inst]) > 0 && len(ln.texts[inst]) > 0 {
			instances[inst] = true
		}
	}
	return instances
}

func (ln *lineage) readOwner(e *graph.Edge) {
	passage, isPassage := ln.current[e.SourceID]
	owner, isDocument := ln.current[e.TargetID]
	if !isPassage || !isDocument {
		return
	}
	if _, seen := ln.firstOwner[passage]; !seen {
		ln.firstOwner[passage] = owner
	}
	ln.lastOwner[passage] = owner
}

// closure returns the instances that had the id, except the spared ones, and all that
// belong with them. The instances in also are included if these records have them.
func (ln *lineage) closure(also, spared map[instance]bool) map[instance]bool {
	absorbed := map[instance][]instance{}
	for other, heir := range ln.mergedInto {
		if !ln.alive[other] {
			absorbed[heir] = append(absorbed[heir], other)
		}
	}
	// A note that was deleted, and came back later under another name, left its text in the journal.
	deletedWithText := map[string][]instance{}
	for inst, texts := range ln.texts {
		if last := texts[len(texts)-1]; !ln.alive[inst] {
			deletedWithText[last] = append(deletedWithText[last], inst)
		}
	}

	instances := map[instance]bool{}
	queue := slices.DeleteFunc(slices.Clone(ln.named), func(inst instance) bool { return spared[inst] })
	for ; len(queue) > 0; queue = queue[1:] {
		inst := queue[0]
		if instances[inst] {
			continue
		}
		instances[inst] = true
		queue = append(queue, ln.same[inst]...)
		for _, text := range ln.texts[inst] {
			queue = append(queue, deletedWithText[text]...)
			delete(deletedWithText, text)
		}
		queue = append(queue, absorbed[inst]...)
	}
	maps.Copy(instances, also)
	maps.DeleteFunc(instances, func(inst instance, _ bool) bool { return !ln.known[inst] })
	// Passages are added last, and their texts are not followed: an unrelated note may have the same boilerplate.
	for _, owners := range []map[instance]instance{ln.firstOwner, ln.lastOwner} {
		for passage, owner := range owners {
			if instances[owner] {
				instances[passage] = true
			}
		}
	}
	ln.drawn.extend(instances)
	return instances
}
