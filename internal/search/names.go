package search

import (
	"slices"
	"strings"

	"loregraph/internal/graph"
)

const (
	longestName  = 256 // bytes
	mostSubjects = 16
)

func isNameKey(key string) bool {
	return key == "name" || key == "title" || key == "alias" || key == "aliases"
}

// nameKey reduces a name to its folded words.
func nameKey(name string) string {
	if len(name) > longestName {
		return ""
	}
	var key strings.Builder
	tokenize(plain(name), func(token string, s shape) {
		if s == wholeWord || s == unigram {
			if key.Len() > 0 {
				key.WriteByte(' ')
			}
			key.WriteString(strings.ToLower(token))
		}
	})
	return key.String()
}

// nameKeys returns the keys under which a node is known.
func nameKeys(n *graph.Node) (keys []string) {
	if n.Type == graph.Fact {
		return nil
	}
	if !isUUID(n.ID) {
		keys = append(keys, nameKey(n.ID))
	}
	for property, value := range n.Properties.All() {
		if !isNameKey(property) {
			continue
		}
		for leaf := range value.Leaves() {
			keys = append(keys, nameKey(leaf.Text()))
		}
	}
	return keys
}

// findSubjects notes the nodes that the question names. The longest name wins:
// "New York Times" does not also name New York.
func (s *search) findSubjects(tokens []questionToken) {
	const mostWords = 8
	people := s.peopleBy(s.query.Schema)
	var words []*questionToken
	for i := range tokens {
		if t := &tokens[i]; t.shape == wholeWord || t.shape == unigram {
			words = append(words, t)
		}
	}
	for i := 0; i < len(words) && len(s.subjects) < mostSubjects; {
		var named []graph.Handle
		key, span, informative := "", 1, false
		for n, w := range words[i:min(i+mostWords, len(words))] {
			key = strings.TrimPrefix(key+" "+w.text, " ")
			informative = informative || !w.stop
			if !informative {
				continue
			}
			found := s.shown(s.names.of(key))
			if len(found) == 0 && n == 0 {
				found = s.shown(people.names.of(key))
			}
			if len(found) > 0 {
				named, span = found, n+1
			}
		}
		links := 0
		for _, h := range named {
			links += len(s.view.In(h))
			if s.matches[h].marks&isSubject == 0 {
				s.mark(h, isSubject)
				s.subjects = append(s.subjects, h)
			}
		}
		for _, w := range words[i : i+span] {
			w.names, w.links = len(named) > 0, links
		}
		i += span
	}
}

// shown returns the oldest few of the nodes that the view shows.
func (s *search) shown(handles []graph.Handle) []graph.Handle {
	const most = 4
	top := graph.NewTop(most, s.compareStored)
	for _, h := range handles {
		if s.shows(h) {
			top.Add(h)
		}
	}
	return top.Sorted()
}

// isAboutSubject reports whether the node is a subject, or a fact about one.
func (s *search) isAboutSubject(h graph.Handle, p *profile) bool {
	if p.traits&manySubjects != 0 {
		return slices.ContainsFunc(s.view.Out(h), func(l graph.Link) bool {
			return s.matches[l.Other].marks&isSubject != 0 && l.Edge.Type == graph.About && s.view.ShowsEdge(l.Edge)
		})
	}
	for _, subject := range p.subjects {
		if subject != noNode && s.matches[subject].marks&isSubject != 0 {
			return true
		}
	}
	return s.matches[h].marks&isSubject != 0
}

// subjectShare is how much of the subject boost a node gets. A fact about a subject
// gets all. The subject itself scores high by its name already, so it gets all only if it
// matches the whole question ("Ana"), and none if half or less ("where does Ana work").
func (s *search) subjectShare(h graph.Handle) float64 {
	if s.matches[h].marks&isSubject == 0 {
		return 1
	}
	var known float64
	for _, w := range s.words {
		if len(w.forms) > 0 {
			known += w.weight
		}
	}
	if known == 0 {
		return 1
	}
	return max(0, 2*s.weightOf(s.matches[h].words)/known-1)
}

// findExact notes the nodes whose id or name is the whole query.
func (s *search) findExact() {
	note := func(h graph.Handle, m mark) {
		if s.matches[h].marks&(isNamed|isIdentified) == 0 && s.admits(h) {
			s.mark(h, m)
			s.exact = append(s.exact, h)
		}
	}
	for _, id := range []string{s.query.Text, strings.TrimSpace(s.query.Text)} {
		if h, ok := s.view.Handle(id); ok && len(s.exact) == 0 {
			note(h, isIdentified)
		}
	}
	for _, h := range s.names.of(nameKey(s.query.Text)) {
		note(h, isNamed)
	}
}
