package engine

import (
	"maps"
	"slices"
	"strings"

	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// Drawing returns the part of the graph that the page draws: things and notes, and the lines between them.
var Drawing = reading(Traits{Name: "drawing", Operator: true}, (*call).drawing)

// DrawingRequest names the nodes to keep, and the ways in which to add others.
type DrawingRequest struct {
	IDs       []string    `json:"ids" doc:"A merged node gives way to its heir, and one that does not hold is left out" arg:"literal"`
	Hidden    []string    `json:"hidden" doc:"Only expand adds these" arg:"literal"`
	Chosen    string      `json:"chosen" doc:"Is drawn even if it does not hold" arg:"literal"`
	Expand    string      `json:"expand" doc:"Add neighbours of this node" arg:"literal"`
	Fill      int         `json:"fill" doc:"Add nodes until there are this many: the best linked, or those near around" arg:"min=0,max=300"`
	Around    string      `json:"around" arg:"literal"`
	NewsSince moment.Time `json:"news_since" doc:"Add a few nodes that were written, linked or spoken of since"`
	Project   string      `json:"project" doc:"Limits what fill and news_since add" arg:"literal"`
	Times
}

// DrawnNode is a dot of the drawing.
type DrawnNode struct {
	display.Ref
	Folder     string `json:"folder,omitempty" doc:"The top folder of a note, within its vault"`
	Neighbours int    `json:"neighbours" doc:"Whether drawn or not"`
	Facts      int    `json:"facts" doc:"How many its own page lists"`
	Hint       string `json:"hint,omitempty" doc:"What tells it from a namesake in the drawing"`
	Absent     bool   `json:"absent,omitempty" doc:"It does not hold, and is drawn only because it is chosen"`
}

// DrawnLine is an edge, or stands for several.
type DrawnLine struct {
	Source string `json:"source"`
	Target string `json:"target"`
	Edge   *Edge  `json:"edge,omitempty" doc:"Present for an edge of one of the user's types"`
	Words  string `json:"words,omitempty" doc:"What any other edge says"`
	Facts  int    `json:"facts,omitempty" doc:"For a line that is no edge: how many facts are about both ends"`
}

// DrawingReply is the whole drawing.
type DrawingReply struct {
	Nodes       []DrawnNode `json:"nodes"`
	Lines       []DrawnLine `json:"lines"`
	Chosen      string      `json:"chosen,omitempty" doc:"The chosen node or its heir; absent if there is neither"`
	Types       []string    `json:"types" doc:"Of all things in the memory, so that colours do not depend on what is drawn"`
	At          moment.Time `json:"at" doc:"For the next news_since"`
	FirstStored moment.Time `json:"first_stored,omitzero" doc:"When the oldest of the nodes was stored"`
	FirstDate   moment.Time `json:"first_date,omitzero" doc:"The earliest start or end of the nodes, their edges and their facts"`
	ReadPoint
}

func (c *call) drawing(v view, req DrawingRequest) (DrawingReply, error) {
	const addedByExpanding = 25
	reply := DrawingReply{Nodes: []DrawnNode{}, Types: v.typesOfThings(), At: v.state.Position().At, ReadPoint: ReadPoint{v.state.Seq}}
	d := newSketch(v, v.nodeOrHeir(req.Project), req.Hidden)
	for _, id := range req.IDs {
		d.add(v.nodeOrHeir(id))
	}
	if chosen := v.nodeOrHeir(req.Chosen); chosen != nil {
		reply.Chosen = chosen.ID
		d.put(chosen)
	}
	if hub := v.nodeOrHeir(req.Expand); hub != nil {
		d.addNeighbours([]*graph.Node{hub}, len(d.nodes)+addedByExpanding, func(*graph.Node) bool { return true })
	}
	if req.NewsSince != 0 {
		d.addNews(req.NewsSince)
	}
	if centre := v.nodeOrHeir(req.Around); centre != nil {
		d.fillAround(centre, req.Fill)
	} else {
		d.fill(req.Fill)
	}
	hints := v.namesakeHints(d.nodes)
	for _, n := range d.nodes {
		reply.addNode(v, n, len(d.neighbours(n)), hints(n))
	}
	reply.Lines = d.lines()
	return reply, nil
}

func (r *DrawingReply) addNode(v view, n *graph.Node, neighbours int, hint string) {
	drawn := DrawnNode{Ref: display.RefOf(n), Folder: topFolder(n), Absent: !v.Shows(n), Neighbours: neighbours, Facts: v.countFacts(n), Hint: hint}
	drawn.Type = v.drawnType(n.Type)
	r.FirstStored = earliest(r.FirstStored, n.CreatedAt)
	r.FirstDate = earliest(r.FirstDate, n.ValidFrom, n.ValidTo)
	for l := range v.linksBothWays(n) {
		r.FirstDate = earliest(r.FirstDate, l.Edge.ValidFrom, l.Edge.ValidTo)
		if fact := v.At(l.Other); fact != nil && fact.Type == graph.Fact && l.Edge.Type == graph.About {
			r.FirstDate = earliest(r.FirstDate, fact.ValidFrom)
		}
	}
	r.Nodes = append(r.Nodes, drawn)
}

// typesOfThings lists the declared types that are in use, and then the others by name.
func (v view) typesOfThings() []string {
	declared := each(v.state.Schema.Types(schema.Node), func(t *schema.Type) string { return t.Name })
	inUse := slices.Collect(maps.Keys(v.NodeTypes()))
	inUse = lists.SortedSet(each(inUse, v.drawnType))
	return slices.DeleteFunc(lists.Unique(slices.Concat(declared, inUse)), func(name string) bool {
		_, isUsed := slices.BinarySearch(inUse, name)
		return !isUsed || graph.IsSystem(name)
	})
}

// drawnType gives Loregraph's own types for a person and a project the name, and so the colour, of the user's.
func (v view) drawnType(name string) string {
	if meanings := v.state.Schema.Meanings(schema.Node, name); graph.IsSystem(name) && len(meanings) > 0 {
		return v.state.Schema.TypeFor(schema.Node, meanings[0])
	}
	return name
}

// topFolder is empty for a document that came from no vault, whose file is a path of the machine.
func topFolder(n *graph.Node) string {
	if n.Type != graph.Document || n.Text("folder") == "" {
		return ""
	}
	if folder, _, nested := strings.Cut(n.Text("file"), "/"); nested {
		return folder
	}
	return ""
}
