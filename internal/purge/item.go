package purge

import (
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/extract"
	"loregraph/internal/graph"
	"loregraph/internal/planning"
)

// itemPurge is the purge of one node or edge.
type itemPurge struct {
	id       string
	onlyEdge bool
	lives    map[life]bool // what the first plan erases; nil before that
	spared   map[life]bool // other notes that once had the id
	summary  Summary
}

// NewItem returns the purge of the node with an id or, if no node has had it
// or onlyEdge is set, of the edge.
func NewItem(id string, onlyEdge bool) Planner { return &itemPurge{id: id, onlyEdge: onlyEdge} }

func (p *itemPurge) Summary() Summary { return p.summary }

func (p *itemPurge) Plan(records datastore.Records) (datastore.Eraser, error) {
	family, err := readFamily(records, p.id)
	if err != nil {
		return nil, err
	}
	isFirst := p.lives == nil
	if isFirst {
		p.lives, p.spared = map[life]bool{}, family.movedOn()
	}
	// Once the id is known to be a node's or an edge's, it means the same in every backup.
	if !p.summary.Found && !family.knowsNode() && len(family.edges) > 0 {
		p.onlyEdge = true
	}
	if p.onlyEdge {
		if len(family.edges) == 0 {
			return nil, nil
		}
		if isFirst {
			p.summary = Summary{Found: true, Edges: 1}
		}
		return edgeEraser{origins: family.edges}, nil
	}
	eraser := newNodeEraser(p.id, family.closure(p.lives, p.spared), len(family.named) == 0)
	if len(eraser.lives) == 0 && !family.isFormerID {
		return nil, nil
	}
	if err := eraser.trace(records); err != nil {
		return nil, err
	}
	if isFirst {
		p.lives, p.summary = eraser.lives, eraser.summary(records)
	}
	return eraser, nil
}

// keepsText is the part of an eraser that alters no schema and no client's name.
type keepsText struct{}

func (keepsText) YAML(text string) string { return text }
func (keepsText) Text(text string) string { return text }

// edgeEraser erases every version of one edge.
type edgeEraser struct {
	keepsText
	origins map[life]bool
}

func (edgeEraser) Node(n *graph.Node) *graph.Node { return n }
func (edgeEraser) Keeps(datastore.Extra) bool     { return true }

func (x edgeEraser) Edge(e *graph.Edge) *graph.Edge {
	if x.origins[originOfEdge(e)] {
		return nil
	}
	return e
}

// nodeEraser erases some lives, their edges, and what merges copied from them.
type nodeEraser struct {
	keepsText
	id     string
	lives  map[life]bool
	ids    map[string]bool // of the lives
	edges  map[link]bool
	copies *copies

	erasedNow map[string]bool // during trace: the ids that name one of the lives at this point
	facts     map[string]bool // those that were about one of the lives
}

// link is an edge for as long as it has the same ends. An edge that was moved
// by hand keeps the part of its history in which it led elsewhere.
type link struct {
	life
	source, target string
}

func linkOf(e *graph.Edge) link { return link{life{e.ID, e.CreatedAt}, e.SourceID, e.TargetID} }

// newNodeEraser returns an eraser that is ready after trace. onlyMerged says
// that the id is in the records only as one that was merged into another node.
func newNodeEraser(id string, lives map[life]bool, onlyMerged bool) *nodeEraser {
	x := &nodeEraser{
		id: id, lives: lives, ids: map[string]bool{id: true}, edges: map[link]bool{},
		copies: newCopies(lives), erasedNow: map[string]bool{id: true}, facts: map[string]bool{},
	}
	for l := range lives {
		x.ids[l.id] = true
	}
	if onlyMerged {
		x.copies.unrecorded = id
	}
	return x
}

// trace goes through the records to find the edges and the copies.
func (x *nodeEraser) trace(records datastore.Records) error {
	err := replay(records, func(c *datastore.Change) {
		merged := x.copies.follow(c)
		for _, p := range c.Edges {
			x.noteEdge(p.Before, false)
		}
		for _, p := range c.Nodes {
			switch id := p.Latest().ID; {
			case !x.ids[id]:
			case p.After != nil:
				x.erasedNow[id] = x.lives[lifeOf(p.After)]
			default:
				x.erasedNow[id] = id == x.id // an edge that dangles there gives the id away
			}
		}
		for _, p := range c.Edges {
			movedByMerge := p.Before != nil && x.edges[linkOf(p.Before)] && (merged[p.Before.SourceID] || merged[p.Before.TargetID])
			x.noteEdge(p.After, movedByMerge)
		}
	})
	if err != nil {
		return err
	}
	return x.copies.err()
}

// noteEdge marks a version of an edge, which may be nil, if it joins a node that is erased.
func (x *nodeEraser) noteEdge(e *graph.Edge, inAnyCase bool) {
	if e == nil {
		return
	}
	if inAnyCase || x.erasedNow[e.SourceID] || x.erasedNow[e.TargetID] {
		x.edges[linkOf(e)] = true
		if e.Type == graph.About || e.Type == graph.PassageOf {
			x.facts[e.SourceID] = true
		}
	}
}

func (x *nodeEraser) Node(n *graph.Node) *graph.Node {
	if x.lives[lifeOf(n)] {
		return nil
	}
	return x.copies.without(n)
}

func (x *nodeEraser) Edge(e *graph.Edge) *graph.Edge {
	if x.edges[linkOf(e)] {
		return nil
	}
	return e
}

func (x *nodeEraser) Keeps(entry datastore.Extra) bool {
	// These quote nodes in free text. The person or the model is simply asked again.
	quotes := entry.Space == planning.RequestSpace || entry.Space == extract.DraftSpace
	return !quotes && !x.ids[entry.NodeID] && !isVectorOf(entry, x.copies.heirs)
}

func (x *nodeEraser) summary(records datastore.Records) Summary {
	edgeIDs := map[string]bool{}
	for l := range x.edges {
		edgeIDs[l.id] = true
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
