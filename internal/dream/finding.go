package dream

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/schema"
)

// Kind is a sort of finding.
type Kind string

// The kinds of finding.
const (
	Duplicate          Kind = "duplicate"
	Contradiction      Kind = "contradiction"
	DanglingEdge       Kind = "dangling_edge"
	RepeatedEdge       Kind = "repeated_edge"
	SchemaViolation    Kind = "schema_violation"
	SimilarTypes       Kind = "similar_types"
	UndeclaredType     Kind = "undeclared_type"
	UndeclaredProperty Kind = "undeclared_property"
	Orphan             Kind = "orphan"
	LowConfidence      Kind = "low_confidence"
	Unsourced          Kind = "unsourced"
	Hub                Kind = "hub"
	Cold               Kind = "cold"
)

// Finding is one thing that may be amiss.
type Finding struct {
	ID      string   `json:"id"`
	Kind    Kind     `json:"kind"`
	NodeIDs []string `json:"node_ids"`
	EdgeIDs []string `json:"edge_ids,omitempty"`
	Score   float64  `json:"score" doc:"From 0 to 1: how sure and how pressing"`
	Reason  string   `json:"reason"`
	Fix     Fix      `json:"fix"`
	Cursor  string   `json:"-"` // leads to the findings after this one

	// What it is about, as that stood. A finding about a whole type has neither.
	nodes   []*graph.Node
	edges   []*graph.Edge
	certain *mend
}

// mend is a fix that needs nobody's judgement.
type mend struct {
	removes string // the id of the node or edge
	apply   func(*memory.Change) error
}

// lead is a place in the queue. A scan of a snapshot yields leads, and each is
// examined on the live memory when its turn comes, so a page never shows what
// has been mended since.
type lead struct {
	id         string
	earlierIDs []string // those that it had before a type was renamed
	kind       Kind
	score      float64
	examine    func(*scene) *Finding // nil if it no longer holds
}

func compareLeads(a, b lead) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Compare(a.id, b.id)
}

// scene is a state of the memory, as findings are judged on it.
type scene struct {
	graph.View
	state *memory.State
	gauge Gauge
}

func newScene(s *memory.State, gauge Gauge) *scene {
	gauge.schema = s.Schema
	return &scene{graph.View{Graph: s.Graph, ValidAt: gauge.now}, s, gauge}
}

// shown returns the node with the id if it holds now, or nil.
func (s *scene) shown(id string) *graph.Node {
	if n := s.Node(id); s.Shows(n) {
		return n
	}
	return nil
}

func (s *scene) degree(id string) int {
	out, in := s.Links(id)
	return len(out) + len(in)
}

func (s *scene) edgeType(name string) schema.Type {
	return *cmp.Or(s.state.Schema.Type(schema.Edge, name), &schema.Type{})
}

// sentence spells an edge out.
func (s *scene) sentence(e *graph.Edge) string {
	return fmt.Sprintf("%s %s %s", fault.Quote(s.Caption(e.SourceID)), e.Type, fault.Quote(s.Caption(e.TargetID)))
}

func (s *scene) examine(l lead) *Finding {
	f := l.examine(s)
	if f == nil {
		return nil
	}
	f.ID, f.Kind, f.Score = l.id, l.kind, l.score
	if len(f.Fix.Args) > longestFix {
		f.Reason += " But that call is too long for a reply, so the fix given here only dismisses the finding."
		f.Fix = Fix{}
	}
	if f.Fix.Tool == "" {
		f.Fix = call("dismiss", text("id", l.id))
	}
	if f.NodeIDs == nil {
		f.NodeIDs = []string{}
	}
	return f
}

// scan gathers the leads of one scene.
type scan struct {
	*scene
	nodes []*graph.Node // those that hold now, oldest first
	leads []lead
}

// add queues a lead, whose id follows from its kind and its subject alone.
func (sc *scan) add(kind Kind, score float64, examine func(*scene) *Finding, subject ...string) {
	sc.leads = append(sc.leads, lead{id: leadID(kind, subject...), kind: kind, score: math.Round(score*1000) / 1000, examine: examine})
}

func leadID(kind Kind, subject ...string) string { return string(kind) + "-" + digest(subject...) }

// wasKnownAs notes a subject that the latest lead had before a rename.
func (sc *scan) wasKnownAs(subject ...string) {
	l := &sc.leads[len(sc.leads)-1]
	l.earlierIDs = append(l.earlierIDs, leadID(l.kind, subject...))
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// about starts a finding on some nodes.
func about(reason string, fix Fix, nodes ...*graph.Node) *Finding {
	f := &Finding{Reason: reason, Fix: fix, nodes: nodes}
	for _, n := range nodes {
		f.NodeIDs = append(f.NodeIDs, n.ID)
	}
	return f
}

// aboutEdges starts a finding on some edges.
func aboutEdges(s *scene, reason string, fix Fix, edges ...*graph.Edge) *Finding {
	f := &Finding{Reason: reason, Fix: fix, edges: edges}
	for _, e := range edges {
		f.EdgeIDs = append(f.EdgeIDs, e.ID)
		for _, id := range []string{e.SourceID, e.TargetID} {
			if s.Node(id) != nil && !slices.Contains(f.NodeIDs, id) {
				f.NodeIDs = append(f.NodeIDs, id)
			}
		}
	}
	return f
}

func quoted(n *graph.Node) string { return fault.Quote(n.ShortName()) }
