package dream

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/dream/match"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/project"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
	"loregraph/schema"
)

// nodeRule is a kind of finding that concerns one node alone.
type nodeRule struct {
	kind    Kind
	score   func(*checker, *graph.Node) float64 // 0 if the node is fine
	explain func(*checker, *graph.Node) (reason string, fix Fix)
}

var nodeRules = []nodeRule{
	{Orphan, orphanScore, explainOrphan},
	{LowConfidence, lowConfidenceScore, explainLowConfidence},
	{Unsourced, unsourcedScore, explainUnsourced},
	{Hub, hubScore, explainHub},
	{Cold, coldScore, explainCold},
}

func (sc *scan) checkNodes() {
	for _, n := range sc.nodes {
		for i := range nodeRules {
			rule, id := &nodeRules[i], n.ID
			if score := rule.score(sc.checker, n); score > 0 {
				sc.add(rule.kind, score, func(s *checker) *Finding {
					n := s.activeNode(id)
					if n == nil || rule.score(s, n) == 0 {
						return nil
					}
					reason, fix := rule.explain(s, n)
					return nodeFinding(reason, fix, n)
				}, id)
			}
		}
	}
}

func scoreIf(holds bool, score float64) float64 {
	if holds {
		return score
	}
	return 0
}

// isAnchor reports whether a node is the user or a folder's project. Facts gather on those by
// themselves, so it is no flaw if they have many or none.
func (s *checker) isAnchor(n *graph.Node) bool {
	return graph.IsUser(n) || project.HasFolder(s.state, n)
}

func orphanScore(s *checker, n *graph.Node) float64 {
	return scoreIf(!graph.IsSystem(n.Type) && s.degree(n.ID) == 0 && !n.HasLabel(graph.Pinned) && !s.isAnchor(n), 0.3)
}

func explainOrphan(s *checker, n *graph.Node) (string, Fix) {
	link := s.state.Schema.TypeFor(schema.Edge, schema.Link)
	if edit.Content(n.Properties) == "" && n.Labels == "" && n.Validity == (graph.Validity{}) {
		return fmt.Sprintf("%s has no edges, facts, labels or properties.", quoted(n)), call("delete_node", text("id", n.ID))
	}
	if other := s.mentionedBy(n); other != nil && len(s.state.Schema.Check(schema.Edge, schema.Row{Type: link, SourceType: n.Type, TargetType: other.Type})) == 0 {
		return fmt.Sprintf("%s has no edges or facts, but its text names %s.", quoted(n), quoted(other)),
			call("add_edge", text("type", link), text("source_id", n.ID), text("target_id", other.ID))
	}
	return fmt.Sprintf("%s has no edges or facts. Link it with add_edge if it belongs somewhere; the fix lets it stand alone.", quoted(n)), Fix{}
}

var byName = memory.NewIndex(func(n *graph.Node) []string {
	if name := n.Name(); name != "" && len(name) < 100 && !graph.IsSystem(n.Type) {
		return []string{strings.Join(match.Words(name), " ")}
	}
	return nil
})

// mentionedBy returns a node whose name, which no other has, is in the text of n.
func (s *checker) mentionedBy(n *graph.Node) *graph.Node {
	const mostWords, read, shortest = 3, 2000, 4
	for key, value := range n.Properties.All() {
		if key == "name" || value.Kind() != rawjson.KindString {
			continue
		}
		prose := value.Text()
		words := match.Words(prose[:min(len(prose), read)])
		for start := range words {
			for end := min(len(words), start+mostWords); end > start; end-- {
				name := strings.Join(words[start:end], " ")
				found := byName.Find(s.state, name)
				if len(name) >= shortest && len(found) == 1 && found[0] != n && s.Shows(found[0]) &&
					search.HasSignsOf(search.Fold(prose), found[0].Name()) {
					return found[0]
				}
			}
		}
	}
	return nil
}

func lowConfidenceScore(_ *checker, n *graph.Node) float64 {
	if n.Type != graph.Fact {
		return 0
	}
	confidence, err := strconv.ParseFloat(n.Text("confidence"), 64)
	return scoreIf(err == nil && confidence < 0.5, 0.45-max(confidence, 0)/5)
}

func explainLowConfidence(_ *checker, n *graph.Node) (string, Fix) {
	return fmt.Sprintf("%s has a confidence of only %s. If it is true, raise that with update_node; the fix retracts it.", quoted(n), n.Text("confidence")), retract(n)
}

func unsourcedScore(s *checker, n *graph.Node) float64 {
	if n.Type != graph.Fact || n.Text("source") != "" {
		return 0
	}
	out, _ := s.Links(n.ID)
	return scoreIf(!slices.ContainsFunc(out, func(l graph.Link) bool {
		other := s.At(l.Other)
		return other != nil && (other.Type == graph.Document || other.Type == graph.Passage)
	}), 0.1)
}

func explainUnsourced(_ *checker, n *graph.Node) (string, Fix) {
	return fmt.Sprintf("%s has no source. Put the real one in the fix if you know it.", quoted(n)),
		call("update_node", text("id", n.ID), object("properties", text("source", "unknown")))
}

func hubScore(s *checker, n *graph.Node) float64 {
	const least, timesUsual = 50, 20
	degree := s.degree(n.ID)
	return scoreIf(!graph.IsSystem(n.Type) && degree >= least && degree*s.NodeCount() >= timesUsual*2*s.EdgeCount() && !s.isAnchor(n), 0.25)
}

func explainHub(s *checker, n *graph.Node) (string, Fix) {
	return fmt.Sprintf("%s has %d edges and facts, where the mean is %.1f, so walks through it reach nearly everything. "+
		"If it stands for several things, split it; the fix accepts it as it is.", quoted(n), s.degree(n.ID), 2*float64(s.EdgeCount())/float64(s.NodeCount())), Fix{}
}

// coldScore leaves out passages and the like, which follow their files.
func coldScore(s *checker, n *graph.Node) float64 {
	if graph.IsSystem(n.Type) && n.Type != graph.Fact || n.Text(graph.FromNoteKey) != "" || n.HasLabel(graph.Archived) || s.isAnchor(n) {
		return 0
	}
	strength := s.strengths.Strength(n)
	return scoreIf(strength < s.strengths.ColdBelow, 0.2-0.09*strength/s.strengths.ColdBelow)
}

// explainCold does not end the node: what nobody has asked about may still be true.
func explainCold(s *checker, n *graph.Node) (string, Fix) {
	reason := fmt.Sprintf("%s has not been read or changed since %s, and its strength is below %v. "+
		"If it has stopped being true, end it; the fix labels it as archived, which hides nothing.",
		quoted(n), s.strengths.lastUsed(n).Std().Format(time.DateOnly), s.strengths.ColdBelow)
	labels := append(graph.SplitLabels(n.Labels), graph.Archived)
	return reason, call("update_node", text("id", n.ID), text("labels", strings.Join(labels, ",")))
}
