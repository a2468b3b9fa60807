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
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// Kind is a sort of finding.
type Kind string

// The kinds of finding.
const (
	Duplicate          Kind = "duplicate"
	Contradiction      Kind = "contradiction"
	Outdated           Kind = "outdated"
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
	Undistilled        Kind = "undistilled"
)

// Finding is one thing that may be wrong.
type Finding struct {
	ID      string   `json:"id"`
	Kind    Kind     `json:"kind"`
	NodeIDs []string `json:"node_ids"`
	EdgeIDs []string `json:"edge_ids,omitempty"`
	Score   float64  `json:"score" doc:"From 0 to 1: how sure and how pressing"`
	Reason  string   `json:"reason"`
	Fix     Fix      `json:"fix"`
	Cursor  string   `json:"-"` // leads to the findings after this one

	// What it is about, as it was when checked. A finding about a whole type has neither.
	nodes []*graph.Node
	edges []*graph.Edge
	// surplus is the id of a node or an edge that is certain to be a repeat. Only such a finding may be fixed by upkeep.
	surplus string
	// upTo is when the latest message of an undistilled chat was stored.
	upTo moment.Time
	// why is the evidence for a duplicate or a contradiction, in words that suit a person too.
	why string
	// topic is what a finding about a whole type is about.
	topic typeTopic
}

// candidate is a finding as a scan left it in the queue. Its check makes the
// Finding from the live memory.
type candidate struct {
	id         string
	earlierIDs []string // those that it had before a type was renamed
	kind       Kind
	score      float64
	check      func(*checker) *Finding // returns nil if it no longer holds
}

func compareCandidates(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Compare(a.id, b.id)
}

// checker is one state of the memory at one time, with the methods that judge it.
// It sees no chats, except in whole.
type checker struct {
	graph.View
	state, whole *memory.State
	strengths    Strengths
}

func newChecker(s *memory.State, now moment.Time, strengths Strengths) *checker {
	strengths.schema, strengths.now = s.Schema, now
	rest := s.WithoutChats()
	return &checker{graph.View{Graph: rest.Graph, ValidAt: now}, rest, s, strengths}
}

// activeNode returns the node with the id if it holds now, or nil.
func (s *checker) activeNode(id string) *graph.Node {
	if n := s.Node(id); s.Shows(n) {
		return n
	}
	return nil
}

func (s *checker) degree(id string) int {
	out, in := s.Links(id)
	return len(out) + len(in)
}

func (s *checker) edgeType(name string) schema.Type {
	return *cmp.Or(s.state.Schema.Type(schema.Edge, name), &schema.Type{})
}

// describeEdge returns an edge in words, as in `"Ana" works_on "Atlas"`.
func (s *checker) describeEdge(e *graph.Edge) string {
	return fmt.Sprintf("%s %s %s", fault.Quote(s.Caption(e.SourceID)), e.Type, fault.Quote(s.Caption(e.TargetID)))
}

// check returns the finding of a candidate, or nil if it no longer holds.
func (s *checker) check(c candidate) *Finding {
	f := c.check(s)
	if f == nil {
		return nil
	}
	f.ID, f.Kind, f.Score = c.id, c.kind, rounded(c.score)
	if len(f.Fix.Args) > longestFix {
		f.Reason += " But that call is too long for a reply, so the fix given here only dismisses the finding."
		f.Fix = Fix{}
	}
	if f.Fix.Tool == "" {
		f.Fix = call("dismiss", text("id", c.id))
	}
	return f
}

// scan collects the candidates of one snapshot.
type scan struct {
	*checker
	nodes      []*graph.Node // those that hold now, oldest first
	candidates []candidate
}

// add queues a candidate. Its id depends only on its kind and its subject, so it is the same in every scan.
func (sc *scan) add(kind Kind, score float64, check func(*checker) *Finding, subject ...string) {
	sc.candidates = append(sc.candidates, candidate{id: candidateID(kind, subject...), kind: kind, score: rounded(score), check: check})
}

func rounded(score float64) float64 { return math.Round(score*1000) / 1000 }

func candidateID(kind Kind, subject ...string) string { return string(kind) + "-" + digest(subject...) }

// addEarlierID records the id that the last candidate had before a type was renamed,
// so that a dismissal under that id still counts.
func (sc *scan) addEarlierID(subject ...string) {
	c := &sc.candidates[len(sc.candidates)-1]
	c.earlierIDs = append(c.earlierIDs, candidateID(c.kind, subject...))
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// nodeFinding starts a finding on some nodes.
func nodeFinding(reason string, fix Fix, nodes ...*graph.Node) *Finding {
	return &Finding{Reason: reason, Fix: fix, NodeIDs: lists.Map(nodes, graph.NodeID), nodes: nodes}
}

// edgeFinding starts a finding on some edges.
func edgeFinding(s *checker, reason string, fix Fix, edges ...*graph.Edge) *Finding {
	f := &Finding{Reason: reason, Fix: fix, NodeIDs: []string{}, edges: edges}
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

// Fix is the call that resolves a finding.
type Fix struct {
	Tool string         `json:"tool"`
	Args rawjson.Object `json:"args"`
}

// longestFix is the most bytes of arguments that a fix may have. A page of one
// finding must fit in a reply whole, because a fix that was cut would store cut text.
const longestFix = 24_000

func call(tool string, args ...rawjson.Member) Fix { return Fix{tool, rawjson.NewObject(args...)} }

// member, text, object and list build the arguments of a fix.
func member(key string, value rawjson.Value) rawjson.Member {
	return rawjson.Member{Key: key, Value: value}
}

func text(key, value string) rawjson.Member { return member(key, rawjson.String(value)) }

func object(key string, members ...rawjson.Member) rawjson.Member {
	return member(key, rawjson.Value(rawjson.NewObject(members...)))
}

func list(key string, texts ...string) rawjson.Member {
	return member(key, rawjson.List(lists.Map(texts, rawjson.String)...))
}

// batch joins fixes into one change.
func batch(fixes ...Fix) Fix {
	ops, _ := rawjson.Marshal(fixes) // cannot fail: the arguments are valid JSON
	return call("batch", member("ops", ops))
}

// patch changes the schema. It writes JSON, which is valid YAML and quotes every name.
func patch(sections ...rawjson.Member) Fix {
	return call("apply_schema", text("yaml", string(rawjson.NewObject(sections...))))
}
