package engine

import (
	"slices"

	"loregraph/internal/args"
	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
)

// The operations that read items by id.
var (
	GetNode = operation(Traits{Name: "get_node"}, (*call).getNode)
	GetEdge = operation(Traits{Name: "get_edge"}, (*call).getEdge)
)

// GetNodeRequest has either ID or IDs.
type GetNodeRequest struct {
	ID       string   `json:"id" arg:"literal"`
	IDs      []string `json:"ids" arg:"literal"`
	Include  []string `json:"include" arg:"enum=edges|facts|messages"`
	Property *string  `json:"property" doc:"A long value to page"`
	Offset   *int     `json:"offset" arg:"min=0"`
	When
}

// dropAbsent takes "null" for absent where the other of id and ids is given.
// Alone it is an id like any other, which a node may have.
func (req *GetNodeRequest) dropAbsent() {
	namesNodes := slices.ContainsFunc(req.IDs, func(id string) bool { return !args.MeansAbsent(id) })
	switch {
	case req.ID != "" && !namesNodes:
		req.IDs = nil
	case args.MeansAbsent(req.ID):
		req.ID = ""
	}
}

func (req *GetNodeRequest) wantsMessages() bool { return slices.Contains(req.Include, "messages") }

// GetNodeReply has Node for an id, Nodes and Missing for ids, or a ValuePage. Place is that of the ValuePage or of Messages.
type GetNodeReply struct {
	Node      *Node     `json:"node,omitempty"`
	Nodes     []Node    `json:"nodes,omitzero"`
	Missing   []string  `json:"missing,omitzero"`
	Edges     []Edge    `json:"edges,omitzero" doc:"Newest first"`
	Facts     []Node    `json:"facts,omitzero" doc:"Newest first"`
	MoreEdges int       `json:"more_edges,omitempty" doc:"Edges left out; list_edges pages through all"`
	MoreFacts int       `json:"more_facts,omitempty" doc:"Facts left out; timeline pages through all"`
	Chat      *Chat     `json:"chat,omitempty" doc:"The chat that the node is, or is in"`
	Messages  []Message `json:"messages,omitzero" doc:"Oldest first; offset and total count them"`
	*ValuePage
	*Place
	ReadPoint
}

// Shorten implements Shortener.
func (r *GetNodeReply) Shorten() string {
	switch {
	case len(r.Edges)+len(r.Facts) > 0:
		edges, facts := dropTail(r.Edges), dropTail(r.Facts)
		r.MoreEdges += len(r.Edges) - len(edges)
		r.MoreFacts += len(r.Facts) - len(facts)
		r.Edges, r.Facts = edges, facts
		return "Edges or facts were left out; list_edges and timeline page through all."
	case len(r.Messages) > 1:
		r.Messages = dropTail(r.Messages)
		r.Place = new(placeOf(r.Offset, len(r.Messages), r.Total))
		return "Fewer messages fit; call again with next_offset as offset."
	case len(r.Missing) > len(r.Nodes):
		r.Missing = dropTail(r.Missing)
	case len(r.Nodes) > 1:
		r.Nodes = dropTail(r.Nodes)
	default:
		return ""
	}
	return "Only the first nodes fit; ask again for the ids that are in neither nodes nor missing."
}

func (c *call) getNode(req GetNodeRequest) (reply GetNodeReply, err error) {
	const mostIDs = 10_000
	req.dropAbsent()
	// With messages, the offset counts them. Some models fill in every argument, so an empty property is none.
	paging := req.Property != nil || req.Offset != nil
	if req.wantsMessages() {
		paging = req.Property != nil && *req.Property != ""
	}
	switch {
	case (req.ID == "") == (req.IDs == nil):
		return reply, fault.Invalid("give either id or ids")
	case paging && req.ID == "":
		return reply, fault.Invalid("property and offset page through one node. Give id, not ids")
	case len(req.IDs) > mostIDs:
		return reply, fault.New(fault.TooLarge, "ids lists %d nodes; the limit is %d. Ask in several calls", len(req.IDs), mostIDs)
	}
	var found []*graph.Node
	err = c.read(req.When, func(v view) (err error) {
		reply.AsOfChange = v.state.Seq
		if !paging || v.Edge(req.ID) == nil {
			req.ID = c.resolve(v, req.ID)
		}
		if paging {
			reply.ValuePage, reply.Place, err = pageValue(v, req, ReplyLimit(c.who))
			return err
		}
		if req.ID == "" {
			found, reply.Missing = c.lookUp(v, req.IDs)
			reply.Nodes = each(found, v.show)
		} else if n := v.Node(req.ID); n != nil {
			found, reply.Node = []*graph.Node{n}, new(v.show(n))
			c.includeChat(v, n, req, &reply)
		} else {
			return edit.NoNode(req.ID)
		}
		if req.wantsMessages() && reply.Chat == nil {
			c.warn("messages are given only for the id of one chat or one message")
		}
		if len(req.Include) > 0 {
			reply.include(v, found, req.Include)
		}
		return nil
	})
	if !c.who.Browsing {
		c.recordUse(idsOf(found))
	}
	return reply, err
}

// lookUp returns each of the nodes once, and the ids that no node has.
func (c *call) lookUp(v view, ids []string) (found []*graph.Node, missing []string) {
	missing = []string{}
	seen := map[string]bool{}
	for _, id := range ids {
		id = c.resolve(v, id)
		switch n := v.Node(id); {
		case seen[id], n == nil && args.MeansAbsent(id):
		case n == nil:
			missing = append(missing, id)
		default:
			found = append(found, n)
		}
		seen[id] = true
	}
	return found, missing
}

func (r *GetNodeReply) include(v view, nodes []*graph.Node, what []string) {
	const most = 100
	var edges []*graph.Edge
	var facts []*graph.Node
	for _, n := range nodes {
		out, in := v.Links(n.ID)
		for i, l := range slices.Concat(out, in) {
			if (l.Edge.Type == graph.MessageOf || l.Edge.Type == graph.HeldIn) && i >= len(out) {
				continue // a chat's messages, or a project's chats, would crowd out all other edges
			}
			if isFact := graph.IsFactLink(l.Edge.Type) && i >= len(out); isFact && v.Follows(l) {
				facts = append(facts, v.At(l.Other))
			} else if !isFact && v.ShowsEdge(l.Edge) {
				edges = append(edges, l.Edge)
			}
		}
	}
	if slices.Contains(what, "edges") {
		edges = newestFirst(edges, graph.CompareEdges)
		r.Edges = each(lists.First(edges, most), showEdge)
		r.MoreEdges = len(edges) - len(r.Edges)
	}
	if slices.Contains(what, "facts") {
		facts = newestFirst(facts, graph.CompareNodes)
		r.Facts = each(lists.First(facts, most), v.show)
		r.MoreFacts = len(facts) - len(r.Facts)
	}
}

func newestFirst[T comparable](items []T, compare func(a, b T) int) []T {
	slices.SortFunc(items, func(a, b T) int { return compare(b, a) })
	return slices.Compact(items)
}

// GetEdgeReply shows one edge.
type GetEdgeReply struct {
	Edge Edge `json:"edge"`
	ReadPoint
}

func (c *call) getEdge(req IDRequest) (reply GetEdgeReply, err error) {
	err = c.memory.Read(func(s *memory.State) error {
		found := s.Graph.Edge(req.ID)
		if found == nil {
			return edit.NoEdge(req.ID)
		}
		reply = GetEdgeReply{showEdge(found), ReadPoint{s.Seq}}
		return nil
	})
	return reply, err
}
