package search

import (
	"math/bits"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/schema"
)

// projects holds what one search has worked out about projects.
type projects struct {
	// above remembers the answers of projectsAbove.
	above map[graph.Handle][]graph.Handle
	// current are the projects in which the caller works, and named those that the question names.
	current, named []graph.Handle
	// within is the project that Within names, or noNode.
	within graph.Handle
}

// findHere lets "this project" name the caller's, if the question asks for nothing else.
func (s *search) findHere() {
	h, ok := s.view.Handle(s.query.Project)
	if ok && s.shows(h) && len(s.subjects) == 0 && s.intents&saysHere != 0 && s.isOnlyNames() {
		s.nameSubjects(lists.Filter(s.wholeWords(), func(t *questionToken) bool { return t.intent&saysHere != 0 }), []graph.Handle{h})
	}
}

// findProjects notes the caller's project and those of the question, and marks the context.
func (s *search) findProjects() {
	if h, ok := s.view.Handle(s.query.Project); ok && s.view.At(h) != nil {
		s.current = []graph.Handle{h}
	}
	subjects := slices.Clone(s.subjects)
	for _, n := range s.query.named {
		h, _ := s.view.Handle(n.ID)
		subjects = append(subjects, h)
	}
	s.named = lists.Filter(subjects, func(h graph.Handle) bool { return s.isProject(h) && !slices.Contains(s.current, h) })
	if s.ofTalk {
		return // a chat is tied to nothing but its project
	}
	// Asked in one project about another, that one is the context.
	for _, h := range s.named {
		s.markSurroundings(s.documents[h].node.ID, inContext)
	}
	if len(s.named) == 0 {
		s.markSurroundings(s.query.Context, inContext)
		s.markMentions()
	}
}

// markMentions counts to the context the facts that have the project's name, with no link to it.
func (s *search) markMentions() {
	const most = 2000 // a name that so many hold is a common word
	for _, h := range s.current {
		term, ok := s.term(phraseKey(s.documents[h].node.Name()))
		if ok && len(s.postings[term]) <= most {
			for _, p := range s.postings[term] {
				s.mark(p.node, inContext)
			}
		}
	}
}

func (s *search) isProject(h graph.Handle) bool {
	if s.query.IsProject == nil || s.profiles[h].traits&isStatement != 0 {
		return false
	}
	n := s.view.At(h)
	return n != nil && s.query.IsProject(n)
}

// projectsAbove returns a node if it is a project, and else the nearest projects that contain it.
func (s *search) projectsAbove(h graph.Handle) []graph.Handle {
	if s.isProject(h) {
		return []graph.Handle{h}
	}
	return s.containers(h)
}

// containers returns the nearest projects that contain a node.
func (s *search) containers(h graph.Handle) []graph.Handle {
	found, known := s.above[h]
	if known {
		return found
	}
	s.above[h] = nil // containment may run in a circle
	for _, l := range s.view.Out(h) {
		contains := l.Edge.Type == graph.PassageOf || l.Edge.Type == graph.NoteOf || l.Edge.Type == graph.HeldIn || s.query.Schema.Means(schema.Edge, l.Edge.Type, schema.Containment)
		if contains && s.view.ShowsEdge(l.Edge) {
			found = appendMissing(found, s.projectsAbove(l.Other))
		}
	}
	s.above[h] = found
	return found
}

func appendMissing(list, more []graph.Handle) []graph.Handle {
	for _, h := range more {
		if !slices.Contains(list, h) {
			list = append(list, h)
		}
	}
	return list
}

// projectsOf returns the projects that a node belongs to. A fact belongs to those
// that it is about, and with none, to the one in which it was stored.
func (s *search) projectsOf(h graph.Handle) (found []graph.Handle) {
	p := &s.profiles[h]
	if s.query.IsProject == nil {
		return nil
	}
	if s.ofTalk && p.storedIn != noNode {
		return s.containers(p.storedIn)
	}
	if p.traits&isFact == 0 {
		return s.projectsAbove(h)
	}
	for subject := range s.subjectsOf(h) {
		if subject != p.storedIn || len(found) == 0 {
			found = appendMissing(found, s.projectsAbove(subject))
		}
	}
	return found
}

// otherProject returns a project that a node belongs to, if it belongs to none
// of some projects, nor to a part of one, nor to what one is part of. Else it returns noNode.
func (s *search) otherProject(h graph.Handle, own ...[]graph.Handle) graph.Handle {
	homes := s.projectsOf(h)
	for _, home := range homes {
		for _, list := range own {
			if slices.ContainsFunc(list, func(p graph.Handle) bool { return s.isPartOf(home, p, 0) || s.isPartOf(p, home, 0) }) {
				return noNode
			}
		}
	}
	if len(homes) == 0 {
		return noNode
	}
	return homes[0]
}

// isPartOf reports whether a project is another, or lies within it.
func (s *search) isPartOf(part, whole graph.Handle, depth int) bool {
	const deepest = 4
	return part == whole || depth < deepest &&
		slices.ContainsFunc(s.containers(part), func(h graph.Handle) bool { return s.isPartOf(h, whole, depth+1) })
}

// prefersProject reports whether what belongs to other projects ranks lower.
func (s *search) prefersProject() bool {
	return s.weights[byProject] > 0 && (len(s.current) > 0 || s.query.InUnknownProject)
}

// isElsewhere reports whether a node belongs to a project that is neither the caller's nor named in the question.
func (s *search) isElsewhere(h graph.Handle) bool {
	return s.otherProject(h, s.current, s.named) != noNode
}

// putOwnFirst lifts the first few entries of the caller's project, or of none, above
// those of other projects. The boost alone would not do it where another project happens
// to use the question's very words. An entry with less than half as many words stays behind.
func (p *pool) putOwnFirst(entries []entry) {
	const most = 5
	if !p.prefersProject() {
		return
	}
	own, others := graph.NewTop(most, func(a, b *entry) int { return p.compareEntries(*a, *b) }), graph.NewTop(1, p.compareEntries)
	for i := range entries {
		if p.isElsewhere(entries[i].node) {
			others.Add(entries[i])
		} else if entries[i].matched {
			own.Add(&entries[i])
		}
	}
	rival, lift := others.Last(), 0.0
	wordsOf := func(e entry) int { return bits.OnesCount32(uint32(e.words & p.neededWords())) }
	for _, e := range slices.Backward(own.Sorted()) {
		if lift == 0 && wordsOf(*e) > 0 && 2*wordsOf(*e) >= wordsOf(rival) {
			lift = max(0, 1.01*rival.score-e.score)
		}
		e.score += lift // those before it rise as much, and so keep their order
		e.candidate.lift = lift
	}
}

// projectToShow returns the project of a node if that is not the caller's, and else noNode.
// A caller who is in no project is not told of one that is among the node's subjects.
func (s *search) projectToShow(h graph.Handle) graph.Handle {
	other := s.otherProject(h, s.current)
	isInProject := len(s.current) > 0 || s.query.InUnknownProject
	if other == h || (!isInProject && s.profiles[h].storedIn != other && slices.Contains(slices.Collect(s.subjectsOf(h)), other)) {
		return noNode
	}
	return other
}

// isOutside reports whether a node belongs to another project than the one that Within names.
// So a neighbour that two projects share, such as a database, does not join them.
func (s *search) isOutside(h graph.Handle) bool {
	if s.within == noNode || s.isProject(h) {
		return false
	}
	other := s.otherProject(h, []graph.Handle{s.within})
	return other != noNode && s.matches[other].marks&isWithin == 0
}
