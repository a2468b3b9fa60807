package dream

import (
	"cmp"
	"fmt"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// checkEdges finds dangling and repeated edges, and returns the others that hold now.
func (sc *scan) checkEdges() (others []*graph.Edge) {
	symmetric := map[string]bool{}
	for name := range sc.EdgeTypes() {
		symmetric[name] = sc.edgeType(name).Symmetric
	}
	var links []graph.Link
	for i := range sc.Handles() {
		// A symmetric edge is looked at from its end with the lower handle.
		h := graph.Handle(i)
		links = links[:0]
		for _, l := range sc.Out(h) {
			if sc.At(h) == nil || sc.At(l.Other) == nil {
				sc.addDangling(l.Edge.ID)
			} else if l.Other >= h || !symmetric[l.Edge.Type] {
				links = append(links, l)
			}
		}
		for _, l := range sc.In(h) {
			if l.Other > h && symmetric[l.Edge.Type] && sc.At(h) != nil && sc.At(l.Other) != nil {
				links = append(links, l)
			}
		}
		slices.SortFunc(links, func(a, b graph.Link) int {
			if a.Other != b.Other {
				return cmp.Compare(a.Other, b.Other)
			}
			return cmp.Or(cmp.Compare(a.Edge.Type, b.Edge.Type), graph.CompareEdges(a.Edge, b.Edge))
		})
		for rest := links; len(rest) > 0; {
			size := 1
			for size < len(rest) && rest[size].Other == rest[0].Other && rest[size].Edge.Type == rest[0].Edge.Type {
				size++
			}
			others = sc.checkParallel(others, rest[:size])
			rest = rest[size:]
		}
	}
	return slices.DeleteFunc(others, func(e *graph.Edge) bool { return !sc.ShowsEdge(e) })
}

// checkParallel finds the repeats among edges of one type between the same nodes,
// which come oldest first. It appends the rest to others.
func (sc *scan) checkParallel(others []*graph.Edge, links []graph.Link) []*graph.Edge {
	if len(links) == 1 {
		return append(others, links[0].Edge)
	}
	type content struct {
		properties string
		graph.Validity
	}
	oldest := map[content]*graph.Edge{}
	var distinct []*graph.Edge
	var detailed *graph.Edge
	for _, l := range links {
		key := content{edit.Content(l.Edge.Properties), l.Edge.Validity}
		if first := oldest[key]; first != nil {
			sc.addRepeated(1, first.ID, l.Edge.ID)
			continue
		}
		oldest[key] = l.Edge
		distinct = append(distinct, l.Edge)
		if sc.replacesBare(l.Edge) {
			detailed = l.Edge
		}
	}
	for _, e := range distinct {
		if detailed != nil && isBare(e) {
			sc.addRepeated(0.6, detailed.ID, e.ID)
		} else {
			others = append(others, e)
		}
	}
	return others
}

func isBare(e *graph.Edge) bool {
	return e.Validity == graph.Validity{} && edit.Content(e.Properties) == ""
}

// replacesBare reports whether an edge says more than a bare one, and holds for as long.
// A note's links follow its text, which may link to one note in two ways.
func (s *checker) replacesBare(e *graph.Edge) bool {
	return e.Type != graph.LinksTo && !isBare(e) && e.ValidTo == 0 && s.ShowsEdge(e)
}

func deleteEdge(e *graph.Edge) Fix { return call("delete_edge", text("id", e.ID)) }

func (sc *scan) addDangling(id string) {
	sc.add(DanglingEdge, 0.95, func(s *checker) *Finding {
		e := s.Edge(id)
		if e == nil || (s.Node(e.SourceID) != nil && s.Node(e.TargetID) != nil) {
			return nil
		}
		missing := e.SourceID
		if s.Node(missing) != nil {
			missing = e.TargetID
		}
		// Never certain: the compat tools and imports store a relation before its ends.
		return edgeFinding(s, fmt.Sprintf("The edge %s has a loose end: no node has the id %s. Add that node if it should exist.",
			s.describeEdge(e), fault.Quote(missing)), deleteEdge(e), e)
	}, id)
}

func (sc *scan) addRepeated(score float64, keptID, id string) {
	sc.add(RepeatedEdge, score, func(s *checker) *Finding {
		kept, e := s.Edge(keptID), s.Edge(id)
		if kept == nil || e == nil || kept.Type != e.Type {
			return nil
		}
		sameEnds := kept.SourceID == e.SourceID && kept.TargetID == e.TargetID
		if !sameEnds && (kept.SourceID != e.TargetID || kept.TargetID != e.SourceID || !s.edgeType(e.Type).Symmetric) {
			return nil
		}
		switch {
		case kept.Validity == e.Validity && edit.Content(kept.Properties) == edit.Content(e.Properties):
			f := edgeFinding(s, fmt.Sprintf("The edge %s is stored twice.", s.describeEdge(e)), deleteEdge(e), kept, e)
			f.surplus = e.ID
			return f
		case isBare(e) && s.replacesBare(kept):
			return edgeFinding(s, fmt.Sprintf("The edge %s is stored with properties or dates, and again without.", s.describeEdge(e)), deleteEdge(e), kept, e)
		}
		return nil
	}, keptID, id)
}

// findRivalEdges finds nodes with two valid edges of a single type, as an adopted file or an earlier release can hold them.
func (sc *scan) findRivalEdges(edges []*graph.Edge) {
	edges = lists.Filter(edges, func(e *graph.Edge) bool { return sc.edgeType(e.Type).Single })
	slices.SortFunc(edges, func(a, b *graph.Edge) int {
		return cmp.Or(cmp.Compare(edgeDates(b).knownFrom(), edgeDates(a).knownFrom()), graph.CompareEdges(b, a))
	})
	latest := map[[2]string]*graph.Edge{}
	for _, e := range edges {
		ends := []string{e.SourceID}
		if sc.edgeType(e.Type).Symmetric && e.TargetID != e.SourceID {
			ends = append(ends, e.TargetID)
		}
		var later *graph.Edge
		for _, end := range ends {
			later = cmp.Or(later, latest[[2]string{e.Type, end}])
		}
		if later != nil {
			sc.addRivals(e.ID, later.ID)
			continue
		}
		for _, end := range ends {
			latest[[2]string{e.Type, end}] = e
		}
	}
}

func (sc *scan) addRivals(id, laterID string) {
	sc.add(Contradiction, 0.85, func(s *checker) *Finding {
		e, later := s.Edge(id), s.Edge(laterID)
		if e == nil || later == nil || !s.ShowsEdge(e) || !s.ShowsEdge(later) || !s.edgeType(e.Type).Single {
			return nil
		}
		if edgeDates(later).precedes(edgeDates(e)) {
			e, later = later, e
		}
		reason := fmt.Sprintf("%s and %s both hold, but the type is single. ", s.describeEdge(e), s.describeEdge(later))
		if edgeDates(e).endsAfter(edgeDates(later)) {
			return edgeFinding(s, reason+noSafeFix, Fix{}, e, later)
		}
		return edgeFinding(s, reason+"The fix ends the first, which is the earlier.", s.endEdgeFor(e, later), e, later)
	}, "edges", id, laterID)
}

// endEdgeFor ends an edge where a later rival begins.
func (s *checker) endEdgeFor(e, later *graph.Edge) Fix {
	end := edgeDates(later).knownFrom()
	if end <= edgeDates(e).knownFrom() {
		end = s.ValidAt
	}
	fix := call("update_edge", text("id", e.ID), text("valid_to", end.String()))
	if later.ValidFrom == 0 && e.ValidFrom != 0 { // with no start, it would count as the earlier
		fix = batch(call("update_edge", text("id", later.ID), text("valid_from", end.String())), fix)
	}
	return fix
}
