package search

import (
	"strings"

	"loregraph/internal/graph"
)

// markFilters marks the nodes that may pass each filter, so that most others are rejected without being fetched.
func (s *search) markFilters() {
	q := &s.query
	s.typeHash, s.kindHash = hashWord(q.Type), hashWord(q.Kind)
	if q.Within != "" {
		s.required |= isWithin
	}
	if q.Within != "" && s.ofTalk {
		s.markChatsWithin(q.Within)
	} else if q.Within != "" {
		s.markSurroundings(q.Within, isWithin)
		if h, _ := s.view.Handle(q.Within); s.isProject(h) {
			s.within = h
		}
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
	q, p := &s.query, &s.profiles[h]
	return s.matches[h].marks&s.required == s.required &&
		(q.Type == "" || p.typeHash == s.typeHash) && (q.Kind == "" || p.kindHash == s.kindHash) && s.isDuring(p)
}

// admits reports whether the node passes the view and the query's filters.
func (s *search) admits(h graph.Handle) bool { return s.shows(h) && s.passesFilters(h) }

// passesFilters is admits for a node that exists, whatever its dates.
func (s *search) passesFilters(h graph.Handle) bool {
	q, n := &s.query, s.documents[h].node
	return s.mayAdmit(h) && (q.Type == "" || n.Type == q.Type) && (q.Label == "" || n.HasLabel(q.Label)) &&
		!s.isOutside(h) && (q.Keep == nil || q.Keep(n))
}
