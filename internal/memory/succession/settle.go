package succession

import (
	"slices"

	"loregraph/internal/moment"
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
	began moment.Time // an item stored after this was told in this change

	arrived []Ref   // the items that have to be fitted among their rivals
	told    []Ref   // those of them whose dates a caller has just given
	left    []*item // former versions, whose time may go back to others
	// claiming has the arrivals that may claim more than they did. One that was only
	// ended must cut nobody: it may be one of two that an exact copy left side by side.
	claiming map[Ref]bool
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
	for _, ref := range newlyRuled {
		if it := s.item(ref); it != nil {
			s.arrive(it)
		}
	}
	// Every claim must be final before any item is fitted.
	s.arrived = s.unifyParts(s.arrived)
	s.endPostdated()
	s.startUndated()
	s.returnStarts()
	s.lendStarts()
	s.endRetold()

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
		if it := s.anyPart(whole); it != nil && s.claiming[whole] {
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
	sameClaim := before != nil && after != nil && before.sameClaim(after)
	if before != nil && !sameClaim {
		s.left = append(s.left, before)
	}
	switch {
	case after != nil && !sameClaim:
		// It is new, or has other dates or other rivals.
		s.arrive(after)
		if s.cause == Edit && s.isNewlyDated(before, after) {
			s.told = append(s.told, after.whole())
		}
	case after != nil && (before.span != after.span || before.stated != after.stated || s.hasCopies(after.whole())):
		// Its rivals are not affected, but its own parts must follow the edit.
		s.arrived = append(s.arrived, after.Ref)
	case after != nil || before == nil || s.exists(before.Ref):
		// Only its content has changed, or the rule does not apply to it.
	case s.cause == Rearrangement && before.stated.PartOf != "":
		// A merge or an undo has deleted a copy. The item itself stays.
		s.arrived = append(s.arrived, before.whole())
	default:
		// It was deleted, and its other parts go with it.
		for _, part := range s.parts(before.whole()) {
			s.remove(part)
			s.Removed = append(s.Removed, part.Ref)
		}
	}
}

// isNewlyDated reports whether an item was told, or given another start, in this change.
func (s *settling) isNewlyDated(before, after *item) bool {
	if before == nil {
		return after.created >= s.began
	}
	return before.start() != after.start()
}

func (s *settling) arrive(it *item) {
	s.arrived = append(s.arrived, it.Ref)
	s.claiming[it.whole()] = true
}

// redate gives an item other stated dates, and has it and its rivals fitted again.
func (s *settling) redate(it *item, stated Stated) {
	s.left = append(s.left, it)
	s.restate(it, stated)
	s.arrived = append(s.arrived, it.whole())
	s.claiming[it.whole()] = true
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
		if it := s.anyPart(whole); it != nil && s.claiming[whole] && s.replacesAnother(it) {
			start(it)
		}
	}
	// An import, a merge or an undo may bring in an item that is older than an undated one.
	for _, whole := range slices.Clone(s.arrived) {
		it := s.anyPart(whole)
		if it == nil || !s.claiming[whole] {
			continue
		}
		for _, rival := range s.undatedRivals(it) {
			rival = s.item(rival.Ref) // an earlier turn may have rewritten it
			if s.replacesAnother(rival) {
				start(rival)
				s.arrived = append(s.arrived, rival.whole())
				s.claiming[rival.whole()] = true
			}
		}
	}
}
