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
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/schema"
)

// exactRepeats pairs each node with the oldest that it repeats, and returns the nodes that repeat none.
func (sc *scan) exactRepeats() (distinct []*graph.Node) {
	oldest := make(map[string]*graph.Node, len(sc.nodes))
	for _, n := range sc.nodes {
		key := sc.content(n)
		if key != "" && sc.happens(n) {
			key += n.ValidFrom.String() // each date is an occasion of its own
		}
		first := oldest[key]
		if key == "" || first == nil {
			oldest[key], distinct = n, append(distinct, n)
			continue
		}
		score := 0.8
		if sc.interchangeable(first, n) {
			score = 1
		}
		sc.addDuplicate(score, first, n, func(s *scene, a, b *graph.Node) (string, bool) {
			return "the same type, labels and properties", s.content(a) != "" && s.content(a) == s.content(b)
		})
	}
	return distinct
}

// content is equal for exact repeats. It is empty for a node that says too
// little to be told by it, such as {"status": "open"}.
func (s *scene) content(n *graph.Node) string {
	const telling = 60 // bytes of properties
	switch {
	case n.Type == graph.Fact:
		return edit.Fingerprint(n) + "\x00" + s.subjects(n)
	case graph.IsSystem(n.Type) || (n.Name() == "" && len(n.Properties) < telling && !match.IsGenerated(n.ID)):
		return ""
	}
	return edit.Fingerprint(n)
}

func (s *scene) subjects(fact *graph.Node) string {
	ids := facts.Subjects(s.Graph, fact)
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), "\x00")
}

// interchangeable reports whether nothing tells two exact repeats apart: not
// their dates, not ids that serve as names, and not their places in a session or in the graph.
func (s *scene) interchangeable(a, b *graph.Node) bool {
	const most = 1000 // links, beyond which a merge deserves a look
	if a.Type == graph.Fact && a.Text("session") != "" {
		return false // each "Yes" answers what came before it
	}
	if s.happens(a) && a.ValidFrom == 0 {
		return false // with no date, the same words may tell of two occasions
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
	within := func(links, others []graph.Link) bool {
		return !slices.ContainsFunc(links, func(l graph.Link) bool {
			return !slices.ContainsFunc(others, func(o graph.Link) bool { return o.Other == l.Other && o.Edge.Type == l.Edge.Type })
		})
	}
	// Namesakes with ids of their own may be two things, so what is known of one must be known of both.
	if !generated && edit.Content(a.Properties.Without("name", "title")) == "" && (!within(otherOut, out) || !within(otherIn, in)) {
		return false
	}
	return within(out, otherOut) && within(in, otherIn)
}

// likelyDuplicates looks among the user's own types.
func (sc *scan) likelyDuplicates(ctx context.Context, nodes []*graph.Node, vectors match.Vectors) error {
	things := slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool { return graph.IsSystem(n.Type) })
	families := sc.alikeTypes(schema.Node)
	matcher := match.New(sc.state.Schema, func(name string) string { return cmp.Or(families[name], name) })
	pairs, err := matcher.Pairs(ctx, sc.View, things, vectors)
	for _, p := range pairs {
		sc.addDuplicate(p.Score, p.A, p.B, func(s *scene, _, _ *graph.Node) (string, bool) { return matcher.Explain(s.View, p) })
	}
	return err
}

// addDuplicate queues two nodes, the older first. judge gives the evidence as it stands.
func (sc *scan) addDuplicate(score float64, older, newer *graph.Node, judge func(s *scene, a, b *graph.Node) (evidence string, holds bool)) {
	if sc.twoOccasions(older, newer) || twoQuestions(older, newer) {
		return
	}
	sc.add(Duplicate, score, func(s *scene) *Finding {
		keep, other := s.shown(older.ID), s.shown(newer.ID)
		if keep == nil || other == nil || s.twoOccasions(keep, other) || twoQuestions(keep, other) {
			return nil
		}
		evidence, holds := judge(s, keep, other)
		if !holds {
			return nil
		}
		// Of exact repeats the oldest stays, so that one pass folds them all.
		exact := s.content(keep) != "" && s.content(keep) == s.content(other)
		if !exact && s.degree(other.ID) > s.degree(keep.ID) {
			keep, other = other, keep
		}
		// A merge keeps the dates of the kept node, so they must cover the other's.
		joint := jointValidity(keep, other)
		if keep.Validity != joint && other.Validity == joint {
			keep, other = other, keep
		}
		reason := fmt.Sprintf("%s and %s look like the same thing: %s.", quoted(keep), quoted(other), evidence)
		if keep.Validity != joint {
			widen := call("update_node", text("id", keep.ID), text("valid_from", joint.ValidFrom.String()), text("valid_to", joint.ValidTo.String()))
			return about(reason+" The fix gives the first the dates of both; they then come up again, to be merged.", widen, keep, other)
		}
		f := about(reason, call("merge_nodes", text("keep", keep.ID), list("merge", other.ID)), keep, other)
		if exact && s.interchangeable(keep, other) {
			f.certain = &mend{other.ID, func(c *memory.Change) error {
				_, err := facts.Merge(c, keep.ID, []string{other.ID})
				return err
			}}
		}
		return f
	}, min(older.ID, newer.ID), max(older.ID, newer.ID))
}

// twoQuestions reports whether two facts have keys of their own, of which a merge would keep only one.
func twoQuestions(a, b *graph.Node) bool {
	return a.Type == graph.Fact && succession.Key(a) != "" && succession.Key(b) != "" && succession.Key(a) != succession.Key(b)
}
