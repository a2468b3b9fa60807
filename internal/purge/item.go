package purge

import (
	"cmp"
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/extract"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/planning"
)

// itemPurge is the purge of one node or edge.
type itemPurge struct {
	id        string
	onlyEdge  bool
	instances map[instance]bool // what the first plan erases; nil before that
	spared    map[instance]bool // other notes that once had the id
	lines     erasedLines
	summary   Summary
	chatPurge
}

// NewItem returns the purge of the node with an id or, if no node has had it
// or onlyEdge is set, of the edge.
func NewItem(id string, onlyEdge bool) Planner {
	return &itemPurge{id: id, onlyEdge: onlyEdge, chatPurge: newChatPurge()}
}

func (p *itemPurge) Summary() Summary { return p.summary }

func (p *itemPurge) Plan(records datastore.Holdings) (datastore.Eraser, error) {
	lineage, err := readLineage(records, p.id)
	if err != nil {
		return nil, err
	}
	isFirst := p.instances == nil
	if isFirst {
		p.instances = map[instance]bool{}
		p.spared = lineage.renamedAway()
	}
	// Once the id is known to be a node's or an edge's, it means the same in every backup.
	if !p.summary.Found && !lineage.knowsNode() && len(lineage.edges) > 0 {
		p.onlyEdge = true
	}
	if p.onlyEdge {
		if len(lineage.edges) == 0 {
			return nil, nil
		}
		if lineage.heldMessage != "" { // without it, the purge of the chat would miss the message
			return nil, fault.ForPerson(fault.Invalid("that edge joins a message to its chat. Purge the message, %s, instead", fault.Quote(lineage.heldMessage)),
				"That link joins a message to its chat. Erase the message instead.")
		}
		if isFirst {
			p.summary = Summary{Found: true, Edges: 1}
		}
		return edgeEraser{origins: lineage.edges}, nil
	}
	instances := lineage.closure(p.instances, p.spared)
	if isFirst {
		p.extend(instances, lineage.chats, lineage.alive)
	} else {
		p.extend(instances, lineage.chats, nil)
	}
	p.lines = lineage.drawn.linesOf(instances, p.lines)
	if len(instances) == 0 && !lineage.isFormerID && !lineage.knowsAny(p.lines) {
		return nil, nil
	}
	eraser, err := newNodeEraser(records, p.id, instances, len(lineage.named) == 0)
	if err != nil {
		return nil, err
	}
	eraser.marks, eraser.untitled, eraser.lines = p.marks, maps.Clone(p.untitled), p.lines
	if isFirst {
		p.instances = eraser.instances
		p.summary = eraser.summary(records)
		p.summarise(&p.summary, instances, lineage.chats)
	}
	return eraser, nil
}

// unchangedText is the part of an eraser that alters no schema and no client's name.
type unchangedText struct{}

func (unchangedText) YAML(text string) string { return text }
func (unchangedText) Text(text string) string { return text }

// edgeEraser erases every version of one edge.
type edgeEraser struct {
	unchangedText
	origins map[instance]bool
}

func (edgeEraser) Node(n *graph.Node) *graph.Node { return n }
func (edgeEraser) Marks() []datastore.Extra       { return nil }
func (edgeEraser) Keeps(datastore.Extra) bool     { return true }

func (x edgeEraser) Edge(e *graph.Edge) *graph.Edge {
	if x.origins[originOfEdge(e)] {
		return nil
	}
	return e
}

// nodeEraser erases some instances, their edges, and what merges copied from them.
type nodeEraser struct {
	unchangedText
	marks
	untitled  untitled
	lines     erasedLines
	id        string
	instances map[instance]bool
	ids       map[string]bool // of the instances
	edges     map[edgeSpan]bool
	copies    *copies

	erasedNow map[string]bool // while reading: the ids that name one of the instances at this point
	facts     map[string]bool // those that were about one of the instances
}

// edgeSpan is an edge for as long as it has the same ends. An edge that was moved
// by hand keeps the part of its history in which it led elsewhere.
type edgeSpan struct {
	instance
	source, target string
}

func spanOf(e *graph.Edge) edgeSpan {
	return edgeSpan{instance{e.ID, e.CreatedAt}, e.SourceID, e.TargetID}
}

// newNodeEraser goes through the records to find the edges and the copies. onlyMerged
// says that the id is in the records only as one that was merged into another node.
func newNodeEraser(records datastore.Holdings, id string, instances map[instance]bool, onlyMerged bool) (*nodeEraser, error) {
	x := &nodeEraser{
		id: id, instances: instances, ids: map[string]bool{id: true}, edges: map[edgeSpan]bool{},
		copies: newCopies(instances), erasedNow: map[string]bool{id: true}, facts: map[string]bool{},
	}
	for inst := range instances {
		x.ids[inst.id] = true
	}
	if onlyMerged {
		x.copies.unrecorded = id
	}
	err := replay(records, x.read)
	return x, cmp.Or(err, x.copies.err())
}

func (x *nodeEraser) read(c *datastore.Record) {
	merged := x.copies.follow(c)
	for _, p := range c.Edges {
		x.noteEdge(p.Before, false)
	}
	for _, p := range c.Nodes {
		switch id := p.Latest().ID; {
		case !x.ids[id]:
		case p.After != nil:
			x.erasedNow[id] = x.instances[instanceOf(p.After)]
		default:
			x.erasedNow[id] = id == x.id // an edge to the deleted node would still reveal its id
		}
	}
	for _, p := range c.Edges {
		movedByMerge := p.Before != nil && x.edges[spanOf(p.Before)] && (merged[p.Before.SourceID] || merged[p.Before.TargetID])
		x.noteEdge(p.After, movedByMerge)
	}
}

// noteEdge marks a version of an edge, which may be nil, if it joins a node that is erased.
func (x *nodeEraser) noteEdge(e *graph.Edge, inAnyCase bool) {
	if e != nil && (inAnyCase || x.erasedNow[e.SourceID] || x.erasedNow[e.TargetID]) {
		x.edges[spanOf(e)] = true
		if graph.IsFactLink(e.Type) || e.Type == graph.PassageOf {
			x.facts[e.SourceID] = true
		}
	}
}

func (x *nodeEraser) Node(n *graph.Node) *graph.Node {
	if x.instances[instanceOf(n)] {
		return nil
	}
	return x.lines.from(x.untitled.from(x.copies.without(n)))
}

func (x *nodeEraser) Edge(e *graph.Edge) *graph.Edge {
	if x.edges[spanOf(e)] {
		return nil
	}
	return e
}

func (x *nodeEraser) Keeps(entry datastore.Extra) bool {
	// These quote nodes in free text. The person or the model is simply asked again.
	quotes := entry.Space == planning.RequestSpace || entry.Space == extract.DraftSpace
	// A denial must not be asked again, and it quotes only the nodes of planning.
	if planning.IsDenial(entry) && !planning.Owns(&graph.Node{ID: x.id}) {
		return true
	}
	losesLines := entry.Space == meaning.VectorSpace && x.lines[entry.NodeID] != nil
	isStaleVector := losesLines || isVectorOf(entry, x.copies.holders) || isVectorOf(entry, x.untitled)
	return !quotes && !x.ids[entry.NodeID] && !isStaleVector
}

func (x *nodeEraser) summary(records datastore.Holdings) Summary {
	edgeIDs := map[string]bool{}
	for span := range x.edges {
		edgeIDs[span.id] = true
	}
	s := Summary{Found: true, Edges: len(edgeIDs)}
	gone := maps.Clone(x.ids)
	for _, n := range records.Nodes {
		left := x.Node(n)
		if left == nil {
			continue
		}
		delete(gone, n.ID) // a former id that another node has now
		if left != n {
			s.Changed = append(s.Changed, n.ID)
		}
		if n.IsStatement() && (x.facts[n.ID] || x.ids[n.Text("source")]) {
			s.Facts = append(s.Facts, n.ID)
		}
	}
	s.Nodes = slices.Sorted(maps.Keys(gone))
	slices.Sort(s.Changed)
	slices.Sort(s.Facts)
	return s
}
