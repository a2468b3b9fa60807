package search

import (
	"cmp"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// shows is View.Shows, read from the profile, which is quicker than fetching the node.
func (s *search) shows(h graph.Handle) bool {
	p := &s.profiles[h]
	return p.traits&exists != 0 && (s.view.AllTimes || p.validity.Covers(s.view.ValidAt))
}

// markFilters marks the nodes that may pass each filter, so that most others are rejected without being fetched.
func (s *search) markFilters() {
	q := &s.query
	s.typeHash = hashType(q.Type)
	if q.Within != "" {
		s.required |= isWithin
		s.markSurroundings(q.Within, isWithin)
	}
	if q.Session != "" {
		s.required |= ofSession
		for _, h := range s.sessions[q.Session] {
			s.mark(h, ofSession)
		}
	}
	if first, _, _ := strings.Cut(nameKey(q.Label), " "); first != "" {
		s.required |= mayBearLabel
		if term, ok := s.term(stem(first)); ok {
			for _, p := range s.postings[term] {
				if p.inLabel {
					s.mark(p.node, mayBearLabel)
				}
			}
		}
	}
}

// mayAdmit is the part of admits that needs only marks and profiles. False is final.
func (s *search) mayAdmit(h graph.Handle) bool {
	return s.matches[h].marks&s.required == s.required && (s.query.Type == "" || s.profiles[h].typeHash == s.typeHash)
}

// admits reports whether the node passes the view and the query's filters.
func (s *search) admits(h graph.Handle) bool {
	q := &s.query
	return s.mayAdmit(h) && s.shows(h) &&
		(q.Type == "" || s.documents[h].node.Type == q.Type) && (q.Label == "" || s.documents[h].node.HasLabel(q.Label))
}

// list returns the nodes that pass, latest first by the query's sort. It asks
// only about nodes that would make the page, since passing may be costly.
func (s *search) list(passes func(graph.Handle) bool) []entry {
	type timed struct {
		node graph.Handle
		at   moment.Time
	}
	best := graph.NewTop(s.need, func(a, b timed) int {
		if a.at != b.at {
			return cmp.Compare(b.at, a.at)
		}
		return s.compareStored(b.node, a.node)
	})
	listsAll, byAge := s.literal == "", s.query.Sort == SortRelevance
	times := s.sortTimes()
	nodes := s.touchedNodes()
	if listsAll {
		nodes = s.allNodes
	}
	for h := range nodes {
		m := &s.matches[h]
		mayMatch := listsAll || m.marks&(mayHold|isNamed|isIdentified) != 0 || (!byAge && m.words != 0)
		if !mayMatch || !s.mayAdmit(h) || s.profiles[h].traits&exists == 0 {
			continue
		}
		item := timed{h, s.profiles[h].created}
		if times != nil {
			item.at = times[h]
		}
		if item.at >= best.Last().at && best.Wants(item) && passes(h) {
			best.Add(item)
		}
	}
	return lists.Map(best.Sorted(), func(item timed) entry {
		return entry{node: item.node, matched: !listsAll, words: s.matches[item.node].words}
	})
}

// allNodes yields every node, last handle first, as touchedNodes does.
func (x *Index) allNodes(yield func(graph.Handle) bool) {
	for h := len(x.profiles) - 1; h >= 0; h-- {
		if x.profiles[h].traits&exists != 0 && !yield(graph.Handle(h)) {
			return
		}
	}
}

// sortTimes returns, by handle, the times that the query sorts by. It is nil for times of creation.
func (s *search) sortTimes() []moment.Time {
	switch {
	case s.query.Sort == SortUpdated:
		return s.updated
	case s.query.Sort != SortUsed || s.query.Use == nil:
		return nil
	}
	s.used = append(s.used[:0], make([]moment.Time, len(s.profiles))...)
	s.query.Use.LastUses(func(id string, last moment.Time) {
		if h, ok := s.view.Handle(id); ok {
			s.used[h] = last
		}
	})
	return s.used
}
