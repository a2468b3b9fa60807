package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/display"
	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// ReadLinks lists a node's links for its own page, in groups.
var ReadLinks = reading(Traits{Name: "read_links", Operator: true}, (*call).readLinks)

// ReadLinksRequest asks for the start of every group of a node's links, or for a page of one group.
type ReadLinksRequest struct {
	ID     string `json:"id" arg:"required,literal"`
	Ended  bool   `json:"ended" doc:"Also the links that have ended"`
	Group  string `json:"group" arg:"literal"`
	Limit  int    `json:"limit" arg:"min=1,max=200,default=10"`
	Offset int    `json:"offset" arg:"min=0"`
	Times
}

// ReadLinksReply leaves out the links that the page shows in another way, such as those from facts to their subjects.
type ReadLinksReply struct {
	Groups []LinkGroup `json:"groups"`
	Ended  int         `json:"ended" doc:"How many links have ended, listed or not"`
}

// LinkGroup is the links of one type and direction.
type LinkGroup struct {
	Key      string     `json:"key" doc:"What to give as group"`
	Type     string     `json:"type"`
	Incoming bool       `json:"incoming,omitempty"`
	Total    int        `json:"total"`
	Links    []ItemLink `json:"links"`
}

// ItemLink is an edge with the node at its far end.
type ItemLink struct {
	Edge    Edge         `json:"edge"`
	Other   display.Ref  `json:"other"`
	Hint    string       `json:"hint,omitempty" doc:"What tells the other node from a namesake in the group"`
	Status  graph.Status `json:"status" arg:"enum=active|obsolete|upcoming"`
	Passage string       `json:"passage,omitempty" doc:"The first passage of the other node that mentions this one"`
	Source  *display.Ref `json:"source,omitempty" doc:"The node that the edge's property source names"`
}

// farEnd is a link on its way into a group.
type farEnd struct {
	edge        *graph.Edge
	other, part *graph.Node
	name        string // in lower case, to sort by
	status      graph.Status
}

func (end farEnd) hasEnded() bool { return end.status == graph.Obsolete }

type linkKind struct {
	edgeType string
	incoming bool
}

func (k linkKind) key() string {
	if k.incoming {
		return "in:" + k.edgeType
	}
	return "out:" + k.edgeType
}

func (c *call) readLinks(v view, req ReadLinksRequest) (ReadLinksReply, error) {
	reply := ReadLinksReply{Groups: []LinkGroup{}}
	groups := v.farEnds(req.ID)
	for _, kind := range slices.SortedFunc(maps.Keys(groups), func(a, b linkKind) int { return cmp.Compare(a.key(), b.key()) }) {
		ends := groups[kind]
		standing := lists.Filter(ends, func(end farEnd) bool { return !end.hasEnded() })
		reply.Ended += len(ends) - len(standing)
		if !req.Ended {
			ends = standing
		}
		if len(ends) == 0 || req.Group != "" && req.Group != kind.key() {
			continue
		}
		ends = inReadingOrder(kind, ends)
		page, _ := pageOf(ends, req.Offset, req.Limit)
		hints := v.namesakeHints(lists.Map(ends, func(end farEnd) *graph.Node { return end.other }))
		links := each(page, func(end farEnd) ItemLink { return v.itemLink(end, hints(end.other)) })
		reply.Groups = append(reply.Groups, LinkGroup{kind.key(), kind.edgeType, kind.incoming, len(ends), links})
	}
	// "Atlas uses …" comes before "… works on Atlas".
	slices.SortStableFunc(reply.Groups, func(a, b LinkGroup) int { return cmp.Compare(b.Key[0], a.Key[0]) })
	return reply, nil
}

// farEnds gathers the links of a node and of its passages. A passage at the far end stands for its note.
func (v view) farEnds(id string) map[linkKind][]farEnd {
	shownElsewhere := []string{graph.About, graph.StoredIn, graph.Supersedes, graph.Contradicts, graph.PassageOf, graph.MessageOf}
	symmetric := v.symmetric()
	groups := map[linkKind][]farEnd{}
	for _, own := range append(idsOf(document.PassagesIn(v.Graph, id)), id) {
		out, in := v.Links(own)
		for i, l := range slices.Concat(out, in) {
			e, other, incoming := l.Edge, v.At(l.Other), i >= len(out)
			isLoopAgain := incoming && e.SourceID == e.TargetID
			if other == nil || isLoopAgain || slices.Contains(shownElsewhere, e.Type) || e.Type == graph.HeldIn && !incoming {
				continue
			}
			end := farEnd{edge: e, other: other, status: e.StatusAt(v.ValidAt, false)}
			if end.status == graph.Active {
				end.status = other.Lifetime().StatusAt(v.ValidAt, false)
			}
			if other.Type == graph.Passage {
				end.other, end.part = v.readWithin(other), other
			}
			end.name = strings.ToLower(cmp.Or(end.other.Name(), end.other.ID))
			kind := linkKind{e.Type, incoming && !symmetric[e.Type]}
			groups[kind] = append(groups[kind], end)
		}
	}
	return groups
}

// inReadingOrder puts chats newest first, and all else by name with what has ended last.
// A note is listed once, however often its text links to or mentions a node.
func inReadingOrder(kind linkKind, ends []farEnd) []farEnd {
	slices.SortFunc(ends, func(a, b farEnd) int {
		switch {
		case b.hasEnded() && !a.hasEnded():
			return -1
		case a.hasEnded() && !b.hasEnded():
			return 1
		case kind.edgeType == graph.HeldIn:
			return graph.CompareMessages(b.other, a.other)
		}
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.other.ID, b.other.ID),
			graph.CompareNodes(cmp.Or(a.part, a.other), cmp.Or(b.part, b.other)), graph.CompareEdges(b.edge, a.edge))
	})
	if !graph.IsSystem(kind.edgeType) {
		return ends
	}
	return slices.CompactFunc(ends, func(a, b farEnd) bool { return a.other == b.other })
}

func (v view) itemLink(end farEnd, hint string) ItemLink {
	link := ItemLink{Edge: showEdge(end.edge), Other: display.RefOf(end.other), Hint: hint, Status: end.status}
	if end.part != nil {
		link.Passage = end.part.ID
	}
	if end.edge.Type == graph.HeldIn {
		link.Edge.ValidFrom = end.other.ValidFrom // the day of the chat
	}
	if source := v.Node(end.edge.Properties.Get("source").Text()); source != nil {
		link.Source = new(display.RefOf(v.readWithin(source)))
	}
	return link
}
