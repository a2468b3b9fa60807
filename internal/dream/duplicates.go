package dream

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/dream/match"
	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory/succession"
	"loregraph/internal/project"
	"loregraph/schema"
)

// findExactRepeats pairs each node with the oldest that it repeats, and returns the nodes that repeat none.
func (sc *scan) findExactRepeats() (distinct []*graph.Node) {
	oldest := make(map[string]*graph.Node, len(sc.nodes))
	for _, n := range sc.nodes {
		key := sc.content(n)
		if key != "" && sc.isEvent(n) {
			key += n.ValidFrom.String() // events on different dates are different events
		}
		first := oldest[key]
		if key == "" || first == nil {
			oldest[key] = n
			distinct = append(distinct, n)
			continue
		}
		score := 0.8
		if sc.interchangeable(first, n) {
			score = 1
		}
		sc.addDuplicate(score, first, n, func(s *checker, a, b *graph.Node) (string, bool) {
			return "the same type, labels and properties", s.sameContent(a, b)
		})
	}
	return distinct
}

// content is equal for exact repeats. It is empty for a node that says too
// little to be identified by it, such as {"status": "open"}.
func (s *checker) content(n *graph.Node) string {
	const shortest = 60 // bytes of properties
	switch {
	case n.Type == graph.Fact:
		return edit.Fingerprint(n) + "\x00" + s.subjects(n)
	case graph.IsSystem(n.Type) || (n.Name() == "" && len(n.Properties) < shortest && !match.IsGenerated(n.ID)):
		return ""
	}
	return edit.Fingerprint(n)
}

func (s *checker) sameContent(a, b *graph.Node) bool {
	content := s.content(a)
	return content != "" && content == s.content(b)
}

// subjects includes the project where a fact was stored, since the same words there and elsewhere are two facts.
func (s *checker) subjects(fact *graph.Node) string {
	ids := facts.SubjectSet(s.Graph, fact)
	if id := facts.StoredIn(s.Graph, fact); id != "" {
		ids = lists.SortedSet(append(ids, id))
	}
	return strings.Join(ids, "\x00")
}

// interchangeable reports whether nothing tells two exact repeats apart: not
// their dates, not ids that serve as names, and not their places in a session or in the graph.
func (s *checker) interchangeable(a, b *graph.Node) bool {
	const most = 1000 // links, beyond which a merge deserves a look
	if a.Type == graph.Fact && a.Text("session") != "" {
		return false // each "Yes" answers what came before it
	}
	if s.isEvent(a) && a.ValidFrom == 0 {
		return false // with no date, the same words may describe two events
	}
	generated := match.IsGenerated(a.ID) && match.IsGenerated(b.ID)
	named := a.Name() != "" || a.Type == graph.Fact || generated
	if s.degree(a.ID) > s.degree(b.ID) {
		a, b = b, a
	}
	if !named || a.Validity != b.Validity || (s.degree(a.ID) > 0 && s.degree(b.ID) > most) {
		return false
	}
	out, in := s.Links(a.ID)
	otherOut, otherIn := s.Links(b.ID)
	subset := func(links, others []graph.Link) bool {
		return !slices.ContainsFunc(links, func(l graph.Link) bool {
			return !slices.ContainsFunc(others, func(o graph.Link) bool { return o.Other == l.Other && o.Edge.Type == l.Edge.Type })
		})
	}
	// Two nodes with only a name, and with chosen ids, may be two things. Then both must have the same links.
	if !generated && edit.Content(a.Properties.Without("name", "title")) == "" && (!subset(otherOut, out) || !subset(otherIn, in)) {
		return false
	}
	return subset(out, otherOut) && subset(in, otherIn)
}

// findLikelyDuplicates looks among the user's own types.
func (sc *scan) findLikelyDuplicates(ctx context.Context, nodes []*graph.Node, vectors match.Vectors) error {
	things := lists.Filter(nodes, func(n *graph.Node) bool { return !graph.IsSystem(n.Type) })
	families := sc.similarTypes(schema.Node)
	matcher := match.New(sc.state.Schema, func(name string) string { return cmp.Or(families[name], name) })
	pairs, err := matcher.Pairs(ctx, sc.View, things, vectors)
	for _, p := range pairs {
		sc.addDuplicate(p.Score, p.A, p.B, func(s *checker, _, _ *graph.Node) (string, bool) { return matcher.Explain(s.View, p) })
	}
	return err
}

// addDuplicate queues two nodes, the older first. confirm judges them again on the live memory.
func (sc *scan) addDuplicate(score float64, older, newer *graph.Node, confirm func(s *checker, a, b *graph.Node) (evidence string, holds bool)) {
	if sc.differentEvents(older, newer) || differentKeys(older, newer) || project.Differ(older, newer) {
		return
	}
	sc.add(Duplicate, score, func(s *checker) *Finding {
		keep, other := s.activeNode(older.ID), s.activeNode(newer.ID)
		if keep == nil || other == nil || s.differentEvents(keep, other) || differentKeys(keep, other) {
			return nil
		}
		evidence, holds := confirm(s, keep, other)
		if !holds {
			return nil
		}
		// Of exact repeats the oldest stays, so that one round of upkeep merges them all.
		exact := s.sameContent(keep, other)
		if !exact && s.degree(other.ID) > s.degree(keep.ID) {
			keep, other = other, keep
		}
		// A merge keeps the dates of the kept node, so they must cover the other's.
		merged := mergedValidity(keep, other)
		if keep.Validity != merged && other.Validity == merged {
			keep, other = other, keep
		}
		reason := fmt.Sprintf("%s and %s look like the same thing: %s.", quoted(keep), quoted(other), evidence)
		f := nodeFinding(reason, merge(keep, other), keep, other)
		f.why = evidence
		if keep.Validity != merged {
			f.Reason += " The fix gives the first the dates of both; they then come up again, to be merged."
			f.Fix = setDates(keep, merged)
		} else if exact && s.interchangeable(keep, other) {
			f.surplus = other.ID
		}
		return f
	}, min(older.ID, newer.ID), max(older.ID, newer.ID))
}

func merge(keep, other *graph.Node) Fix {
	return call("merge_nodes", text("keep", keep.ID), list("merge", other.ID))
}

func setDates(n *graph.Node, v graph.Validity) Fix {
	return call("update_node", text("id", n.ID), text("valid_from", v.ValidFrom.String()), text("valid_to", v.ValidTo.String()))
}

// differentKeys reports whether two facts have keys of their own, of which a merge would keep only one.
func differentKeys(a, b *graph.Node) bool {
	return a.Type == graph.Fact && succession.Key(a) != "" && succession.Key(b) != "" && succession.Key(a) != succession.Key(b)
}
