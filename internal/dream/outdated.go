package dream

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/outdated"
	"loregraph/internal/rawjson"
)

// successor is a newer fact that seems to replace another.
type successor struct {
	fact  *graph.Node
	score float64
}

// findSuccessors tells the facts again in the order in which they were told, and asks of each what a write would
// have asked. It returns the likeliest successor by the older fact.
func (s *checker) findSuccessors(ctx context.Context, nodes []*graph.Node) (map[*graph.Node]successor, error) {
	best := map[*graph.Node]successor{}
	finder := outdated.InState(s.state, s.ValidAt)
	nodes = slices.Clone(nodes)
	slices.SortStableFunc(nodes, func(a, b *graph.Node) int { return cmp.Compare(a.ToldAt(), b.ToldAt()) })
	for _, n := range nodes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !outdated.Stands(n, s.ValidAt) {
			continue
		}
		for _, m := range finder.ReplacedBy(n) {
			if !m.Doubtful && m.Score > best[m.Fact].score {
				best[m.Fact] = successor{n, m.Score}
			}
		}
		finder.Add(n)
	}
	maps.DeleteFunc(best, func(old *graph.Node, _ successor) bool { return finder.InSeries(old) })
	return best, nil
}

// addSuccessors leaves out the pairs that are queued as duplicates or contradictions, so it must run after those are found.
func (sc *scan) addSuccessors(best map[*graph.Node]successor) {
	queued := map[string]bool{}
	for _, c := range sc.candidates {
		queued[c.id] = true
	}
	for old, newer := range best {
		first, second := min(old.ID, newer.fact.ID), max(old.ID, newer.fact.ID)
		reported := queued[candidateID(Duplicate, first, second)] || queued[candidateID(Contradiction, first, second)]
		// Of three that say the same, two are each reported with the oldest, and not with each other.
		repeats := saySame(sc.statement(old), sc.statement(newer.fact)) && !sc.differentEvents(old, newer.fact)
		if !reported && !repeats {
			sc.addOutdated(newer.score, old, newer.fact)
		}
	}
}

func (sc *scan) addOutdated(score float64, scannedOld, scannedNewer *graph.Node) {
	const surest = 0.8 // it is a guess, so it comes after a contradiction that is certain
	sc.add(Outdated, surest*score, func(s *checker) *Finding {
		old, newer := s.unchangedFact(scannedOld), s.unchangedFact(scannedNewer)
		if old == nil || newer == nil || slices.Contains(facts.Opponents(s.View, old), newer) {
			return nil
		}
		if old.Kind() == graph.Task && newer.Kind() != graph.Task {
			reason := fmt.Sprintf("The task %s is open, but the newer %s seems to finish it. The fix marks it as done.", quoted(old), quoted(newer))
			return nodeFinding(reason, call("remember", text("done", old.ID)), old, newer)
		}
		reason := fmt.Sprintf("%s still stands, but the newer %s seems to replace it. The fix supersedes the first by the second.", quoted(old), quoted(newer))
		return nodeFinding(reason, s.supersede(old, newer), old, newer)
	}, scannedOld.ID, scannedNewer.ID)
}

// unchangedFact returns a fact as it is now, or nil if it has ended, or has another text, kind or dates.
func (s *checker) unchangedFact(scanned *graph.Node) *graph.Node {
	n := s.Node(scanned.ID)
	if !outdated.Stands(n, s.ValidAt) || n.Text("text") != scanned.Text("text") || n.Kind() != scanned.Kind() || n.Validity != scanned.Validity {
		return nil
	}
	return n
}

// supersede returns the call that links a stored fact to an older one, and ends that one where it begins.
func (s *checker) supersede(old, newer *graph.Node) Fix {
	args := []rawjson.Member{text("id", newer.ID), text("text", newer.Text("text")), text("supersedes", old.ID)}
	if subjects := facts.SubjectSet(s.Graph, newer); len(subjects) > 0 {
		args = append(args, list("about", subjects...))
	}
	if newer.Kind() != "" {
		args = append(args, text("kind", newer.Text("kind")))
	}
	if start := cmp.Or(newer.ValidFrom, newer.CreatedAt); start > old.ValidFrom && old.Kind() != graph.Event {
		args = append(args, text("valid_from", start.String()))
	}
	return call("remember", args...)
}
