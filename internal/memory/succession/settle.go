package succession

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// Outcome is what the rule has done to items.
type Outcome struct {
	Ended   []Ref // they end earlier than they did
	Resumed []Ref // they end later than they did
	Split   []Ref // they have gained a copy
	Removed []Ref // they were deleted with another part of the same item
	Unkeyed []Ref // facts that have lost their key with a subject
}

// settling is one call of Settle at work.
type settling struct {
	Outcome
	*register
	c     Change
	cause Cause

	arrived []Ref   // the items that have to be fitted among their rivals
	left    []*item // former versions, whose time may go back to others
}

func (s *settling) run(touched, newlyRuled []Ref) {
	var changes [][2]*item
	for _, ref := range touched {
		before, after := s.refile(s.c, ref)
		changes = append(changes, [2]*item{before, after})
	}
	for _, change := range changes {
		s.takeIn(change[0], change[1])
	}
	s.arrived = append(s.arrived, newlyRuled...)
	// Every claim must be final before any item is fitted.
	s.arrived = s.unifyParts(s.arrived)
	s.startUndated()

	fitted := map[Ref]bool{}
	fitOnce := func(whole Ref) {
		if !fitted[whole] {
			fitted[whole] = true
			s.fit(whole)
		}
	}
	for _, whole := range s.arrived {
		fitOnce(whole)
	}
	for _, gone := range s.left {
		for _, rival := range s.lowerRivals(gone) {
			fitOnce(rival.whole())
		}
	}
	for _, whole := range s.arrived {
		if it := s.anyPart(whole); it != nil {
			s.cutLowerRivals(it)
		}
	}
}

// takeIn notes what a write means for the rule.
func (s *settling) takeIn(before, after *item) {
	if before != nil && after != nil && s.cause == Edit && s.hasLostSubject(before, after) {
		s.unkey(after)
		s.left = append(s.left, before)
		return
	}
	moved := before == nil || after == nil || !before.samePlace(after)
	if before != nil && moved {
		s.left = append(s.left, before)
	}
	switch {
	case after != nil && (moved || s.hasCopies(after.whole())):
		s.arrived = append(s.arrived, after.Ref)
	case after != nil || before == nil || s.exists(before.Ref):
	case s.cause == Rearrangement && before.stated.PartOf != "":
		s.arrived = append(s.arrived, before.whole())
	default:
		for _, part := range s.parts(before.whole()) {
			s.remove(part)
			s.Removed = append(s.Removed, part.Ref)
		}
	}
}

func (s *settling) exists(ref Ref) bool {
	if ref.Kind == schema.Node {
		return s.c.Node(ref.ID) != nil
	}
	return s.c.Edge(ref.ID) != nil
}

// hasLostSubject reports whether a subject of a keyed fact was deleted, and none took its place.
func (s *settling) hasLostSubject(before, after *item) bool {
	return len(after.groups) > 0 && len(after.subjects) < len(before.subjects) &&
		slices.ContainsFunc(before.subjects, func(id string) bool { return s.c.Node(id) == nil })
}

// unkey takes a fact out of the rule with the dates that it has. The port of a
// deleted project must not become a rival of a port that has no project.
func (s *settling) unkey(it *item) {
	n := *it.node
	n.Properties = n.Properties.Without("key", StatedKey).With(FormerKey, rawjson.String(n.Text("key")))
	n.UpdatedAt = s.c.Now()
	s.c.PutNode(n)
	s.refile(s.c, it.Ref)
	s.Unkeyed = append(s.Unkeyed, it.Ref)
}

// unifyParts passes the edit of one part on to the others, and returns the whole items, each once.
func (s *settling) unifyParts(refs []Ref) []Ref {
	var wholes []Ref
	seen := map[Ref]bool{}
	for _, ref := range refs {
		if it := s.item(ref); it != nil && !seen[it.whole()] {
			seen[it.whole()] = true
			wholes = append(wholes, it.whole())
			s.restate(it, it.stated)
		}
	}
	return wholes
}

// restate makes every part of an item like one of them, with these stated dates.
func (s *settling) restate(model *item, stated Stated) {
	for _, part := range s.parts(model.whole()) {
		s.write(model, stated, part.ID, part.span)
	}
}

// startUndated gives a start to the undated items that have replaced another.
func (s *settling) startUndated() {
	start := func(it *item) {
		stated := it.stated
		stated.ValidFrom = it.created
		s.left = append(s.left, it)
		s.restate(it, stated)
	}
	for _, whole := range s.arrived {
		if it := s.anyPart(whole); it != nil && s.replacesAnother(it) {
			start(it)
		}
	}
	// An import, a merge or an undo may bring in an item that is older than an undated one.
	for _, whole := range slices.Clone(s.arrived) {
		it := s.anyPart(whole)
		if it == nil {
			continue
		}
		for _, rival := range s.undatedRivals(it) {
			if rival = s.item(rival.Ref); s.replacesAnother(rival) {
				start(rival)
				s.arrived = append(s.arrived, rival.whole())
			}
		}
	}
}

// fit stores a whole item as the rule has it.
func (s *settling) fit(whole Ref) {
	if parts := s.parts(whole); len(parts) > 0 {
		s.reshape(parts, s.stretches(parts[0]))
	}
}

// cutLowerRivals takes the time that an item claims from the rivals below it.
// It goes part by part where it can, as an item may have thousands.
func (s *settling) cutLowerRivals(it *item) {
	for _, g := range it.groups {
		for _, rival := range s.tree(g).overlapping(it.start(), it.claimEnd(), it) {
			if s.item(rival.Ref) != rival || !it.isRival(rival) {
				continue // the first case: it was fitted with another of its parts
			}
			left := withoutDoubtful(rival, subtract(rival.span, []*item{it}))
			if len(left) == 0 || (rival.start() == 0 && s.hasCopies(rival.whole()) && endOf(left[0].Validity) <= rival.created) {
				s.fit(rival.whole())
				continue
			}
			if last := &left[len(left)-1]; last.endedBy == nil {
				last.endedBy = s.successorOf(rival)
			}
			s.reshape([]*item{rival}, left)
		}
	}
}

// reshape stores one part for each stretch, in place of some parts. The first
// part, which callers know by its id, gets the stretch that is nearest to now.
func (s *settling) reshape(parts []*item, stretches []stretch) {
	model := parts[0]
	spare := map[graph.Validity]*item{}
	for _, part := range parts[1:] {
		if twin := spare[part.span]; twin != nil {
			s.remove(twin)
		}
		spare[part.span] = part
	}
	own := nearest(stretches, s.c.Now())
	s.place(model, model, stretches[own])
	for i, next := range stretches {
		if i != own {
			s.place(model, spare[next.Validity], next)
			delete(spare, next.Validity)
		}
	}
	for _, part := range parts[1:] {
		if spare[part.span] == part {
			s.remove(part)
		}
	}
}

// place gives a stretch to a part, or to a new copy if part is nil.
func (s *settling) place(model, part *item, to stretch) {
	id := ""
	switch {
	case part == nil:
		s.Split = append(s.Split, model.whole())
	case endOf(to.Validity) < endOf(part.span):
		s.Ended = append(s.Ended, part.Ref)
	case endOf(to.Validity) > endOf(part.span):
		s.Resumed = append(s.Resumed, part.Ref)
		s.unlinkFormerSuccessors(part)
	}
	if part != nil {
		id = part.ID
	}
	id = s.write(model, model.stated, id, to.Validity)
	if to.endedBy != nil && model.node != nil {
		s.link(graph.Supersedes, s.anyPart(to.endedBy.whole()).ID, id)
	}
}
