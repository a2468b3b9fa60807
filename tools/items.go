package tools

import (
	"cmp"
	"slices"

	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// node is a node as replies show it. Its times of writing are in whole
// seconds, as mcp-memory-graphdb gave them.
type node struct {
	ID         string         `json:"id"`
	Type       string         `json:"type"`
	Labels     string         `json:"labels"`
	Properties rawjson.Object `json:"properties"`
	CreatedAt  moment.Time    `json:"created_at"`
	UpdatedAt  moment.Time    `json:"updated_at"`
	graph.Validity
	Status      graph.Status `json:"status,omitempty" doc:"Of a fact, or of a node that does not hold at the time asked about"`
	About       []string     `json:"about,omitempty" doc:"The subjects of a fact"`
	Contradicts []string     `json:"contradicts,omitempty" doc:"Active facts that contradict this one"`
}

// edge is an edge as replies show it.
type edge struct {
	ID         string         `json:"id"`
	Type       string         `json:"type"`
	SourceID   string         `json:"source_id"`
	TargetID   string         `json:"target_id"`
	Properties rawjson.Object `json:"properties"`
	CreatedAt  moment.Time    `json:"created_at"`
	graph.Validity
}

func showNode(n *graph.Node) node {
	return node{
		ID: n.ID, Type: n.Type, Labels: n.Labels, Properties: succession.WithoutStated(n.Properties),
		CreatedAt: n.CreatedAt.Seconds(), UpdatedAt: n.UpdatedAt.Seconds(), Validity: n.Validity,
	}
}

// node adds to showNode where a fact stands in the scene.
func (s scene) node(n *graph.Node) node {
	shown := showNode(n)
	if n.Type == graph.Fact {
		shown.About, shown.Contradicts = facts.Subjects(s.Graph, n), idsOf(facts.Opponents(s.View, n))
	}
	if n.Type == graph.Fact || !n.Covers(s.ValidAt) {
		shown.Status = s.Status(n)
	}
	return shown
}

func (s scene) nodes(nodes []*graph.Node) []node { return each(nodes, s.node) }

func showEdge(e *graph.Edge) edge {
	return edge{e.ID, e.Type, e.SourceID, e.TargetID, succession.WithoutStated(e.Properties), e.CreatedAt.Seconds(), e.Validity}
}

func showEdges(edges []*graph.Edge) []edge { return each(edges, showEdge) }

// edgesBetween drops the edges that have an end outside the ids.
func edgesBetween(edges []edge, ids []string) []edge {
	kept := map[string]bool{}
	for _, id := range ids {
		kept[id] = true
	}
	return slices.DeleteFunc(edges, func(e edge) bool { return !kept[e.SourceID] || !kept[e.TargetID] })
}

// mention is a node in a few words.
type mention struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	Text string `json:"text,omitempty" doc:"Its name, or a fact's text"`
}

func mentionOf(n *graph.Node) mention {
	const longest = 200
	return mention{n.ID, n.Type, shrinkString(rawjson.String(cmp.Or(n.Name(), n.Text("text"))), longest).Text()}
}

func idsOf(nodes []*graph.Node) []string {
	return each(nodes, graph.NodeID)
}

// each maps a slice. The result is never nil, so that it shows as [].
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// page returns the items from offset on, up to limit, and whether more follow.
func page[T any](items []T, offset, limit int) (part []T, more bool) {
	items = items[min(offset, len(items)):]
	return items[:min(limit, len(items))], len(items) > limit
}

// nextOffset is what a reply gives as next_offset: null at the end.
func nextOffset(offset int, more bool) *int {
	if !more {
		return nil
	}
	return &offset
}

// orEmpty makes a nil list show as [].
func orEmpty(list []string) []string { return append([]string{}, list...) }

// factCounts is how many of a reply's nodes and edges make up facts.
type factCounts struct {
	Facts     int `json:"facts"`
	FactEdges int `json:"fact_edges" doc:"Edges from facts to their subjects"`
}

func countFacts(g *graph.Graph) factCounts {
	return factCounts{g.NodeTypes()[graph.Fact], g.EdgeTypes()[graph.About]}
}
