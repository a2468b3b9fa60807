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
	if n.Type == graph.Fact || n.IsChatOrMessage() {
		return nil
	}
	if !graph.IsRandomID(n.ID) {
		keys = append(keys, nameKey(n.ID))
	}
	for property, value := range n.Properties.All() {
		if !graph.IsNameKey(property) {
			continue
		}
		for leaf := range value.Leaves() {
			keys = append(keys, nameKey(leaf.Text()))
		}
	}
	return keys
}

// findNames notes the nodes that the question names. The longest name wins:
// "New York Times" does not also name New York.
func (s *search) findNames() {
	people := s.peopleBy(s.query.Schema)
	words := s.wholeWords()
	for i := 0; i < len(words) && len(s.subjects) < mostSubjects; {
		var named []graph.Handle
		key, span, informative := "", 1, false
		for n, w := range words[i:min(i+longestPhrase, len(words))] {
			key = joinWords(key, w.text)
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
		s.nameSubjects(words[i:i+span], named)
		i += span
	}
}

// nameSubjects notes that some words name some nodes.
func (s *search) nameSubjects(words []*questionToken, named []graph.Handle) {
	for _, h := range named {
		if s.matches[h].marks&isSubject == 0 {
			s.mark(h, isSubject)
			s.subjects = append(s.subjects, h)
		}
	}
	for _, w := range words {
		w.named = named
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
	return slices.Compact(top.Sorted())
}

// findExact notes the nodes whose id or name is the whole query, or all that it asks about.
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
	if s.matchMode == matchAnyWord && len(s.subjects) == 1 && s.isOnlyNames() {
		note(s.subjects[0], isNamed)
	}
}
