package edit

import (
	"cmp"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// Merged is what became of a merge.
type Merged struct {
	Node      *graph.Node
	IDs       []string // of the nodes that went into it
	Conflicts []Conflict
	Moved     []*graph.Edge
	Dropped   []string // edges that would have become loops or exact repeats
}

// Merge folds nodes into the one to keep. It does not look at the rivals that this
// brings together, so most callers want facts.Merge.
func Merge(c *memory.Change, keep string, ids []string) (m Merged, err error) {
	kept, others, err := nodesToMerge(c, keep, ids)
	if err != nil || len(others) == 0 {
		return Merged{Node: kept}, err
	}
	merged, conflicts := mergeValues(kept, others)
	followKind(c, &merged, kept)
	merged.UpdatedAt = c.Now()
	m.Conflicts = conflicts
	m.Node, err = c.SaveNode(merged)
	if err != nil {
		return m, err
	}
	gone := map[string]bool{}
	var edges []*graph.Edge
	for _, n := range others {
		gone[n.ID] = true
		m.IDs = append(m.IDs, n.ID)
		edges = append(append(edges, c.Out(n.ID)...), c.In(n.ID)...)
		if n.ShowsAt(merged.UpdatedAt) && !merged.ShowsAt(merged.UpdatedAt) {
			c.WarnAs(wording.Quote(n.ShortName())+" holds now, but by its dates the one that stays does not. Check those dates.",
				"%s holds now, but the kept node's dates say that it does not. If they are wrong, change them with update_node", fault.Quote(n.ID))
		}
	}
	slices.SortFunc(edges, graph.CompareEdges)
	existing := &edgeSet{c: c, read: map[[2]string]bool{}, keys: map[edgeContent]bool{}}
	for _, e := range slices.Compact(edges) {
		if err := m.move(c, *e, gone, existing); err != nil {
			return m, err
		}
	}
	for _, id := range m.IDs {
		c.DeleteNode(id)
	}
	return m, nil
}

func nodesToMerge(c *memory.Change, keep string, ids []string) (kept *graph.Node, others []*graph.Node, err error) {
	const most = 1000
	kept = wholeNode(c, keep)
	switch {
	case kept == nil:
		return nil, nil, NoNode(keep)
	case len(ids) == 0:
		return nil, nil, fault.InField(fault.Invalid("merge is empty. List the ids of the nodes to fold into keep"),
			"merge", "Choose something to merge it with.")
	case len(ids) > most:
		return nil, nil, fault.InField(fault.New(fault.TooLarge, "merge lists %d nodes; the limit is %d. Merge them in several calls", len(ids), most),
			"merge", "At most %d can be merged at a time.", most)
	}
	for _, id := range ids {
		switch n := wholeNode(c, id); {
		case n == nil:
			return nil, nil, NoNode(id)
		case id == keep:
			return nil, nil, fault.InField(fault.Invalid("%s is both keep and in merge. List only the other nodes in merge", fault.Quote(id)),
				"merge", "It can't be merged with itself. Choose another.")
		case n == kept || slices.Contains(others, n): // merged already, or listed twice
		case n.ID == graph.BootstrapID || kept.ID == graph.BootstrapID:
			return nil, nil, fault.ForPerson(fault.Invalid("the bootstrap note can't be merged. Edit it with update_node"),
				"The agents' own note on how to work can't be merged.")
		case n.IsChatOrMessage() || kept.IsChatOrMessage():
			return nil, nil, fault.ForPerson(fault.Invalid("chats and messages are the record of what was said, and can't be merged. Delete one that is not wanted with delete_node"),
				"Chats and messages are the record of what was said, and can't be merged.")
		case n.Type != kept.Type && (hasFixedType(n) || hasFixedType(kept)):
			return nil, nil, fault.ForPerson(fault.Invalid("%s is a %s and %s is a %s, which can't be one node. Link them instead",
				fault.Quote(n.ID), fault.Quote(n.Type), fault.Quote(kept.ID), fault.Quote(kept.Type)),
				"%s and %s are too different in kind to be one. Link them instead.", wording.Quote(n.ShortName()), wording.Quote(kept.ShortName()))
		default:
			others = append(others, n)
		}
	}
	return kept, others, nil
}

// wholeNode returns the node that an id leads to. For a later part of an interrupted fact, that is the first part.
func wholeNode(c *memory.Change, id string) *graph.Node {
	n := c.Node(Resolve(c, id))
	if n == nil || n.Type != graph.Fact {
		return n
	}
	return cmp.Or(c.Node(succession.WholeID(n.ID, n.Properties)), n)
}

// move points an edge at the kept node, or deletes it if it would become a loop or a repeat.
func (m *Merged) move(c *memory.Change, e graph.Edge, gone map[string]bool, existing *edgeSet) error {
	wasLoop := e.SourceID == e.TargetID
	for _, end := range []*string{&e.SourceID, &e.TargetID} {
		if gone[*end] {
			*end = m.Node.ID
		}
	}
	if (e.SourceID == e.TargetID && !wasLoop) || !existing.add(&e) {
		c.DeleteEdge(e.ID)
		m.Dropped = append(m.Dropped, e.ID)
		return nil
	}
	moved, err := c.SaveEdge(e)
	m.Moved = append(m.Moved, moved)
	return err
}

// edgeSet tells whether a moved edge repeats one that is there. It reads the
// edges between two nodes once, however many more arrive.
type edgeSet struct {
	c    *memory.Change
	read map[[2]string]bool
	keys map[edgeContent]bool
}

type edgeContent struct {
	edgeType, content string
	ends              [2]string
	validity          graph.Validity
	stated            succession.Stated
}

// add reports whether the edge is new.
func (s *edgeSet) add(e *graph.Edge) bool {
	if ends := endsOf(e, true); !s.read[ends] {
		s.read[ends] = true
		for _, old := range slices.Concat(s.c.Between(ends[0], ends[1]), s.c.Between(ends[1], ends[0])) {
			s.keys[s.contentOf(old)] = true
		}
	}
	key := s.contentOf(e)
	isNew := !s.keys[key]
	s.keys[key] = true
	return isNew
}

func (s *edgeSet) contentOf(e *graph.Edge) edgeContent {
	t := s.c.Schema().Type(schema.Edge, e.Type)
	return edgeContent{e.Type, Content(e.Properties), endsOf(e, t != nil && t.Symmetric), e.Validity, succession.StatedOf(e.Properties, e.Validity)}
}
