package succession

import "loregraph/internal/graph"

// fit applies the rule to a whole item, and stores the resulting parts.
func (s *reconciler) fit(whole Ref) {
	if parts := s.parts(whole); len(parts) > 0 {
		s.reshape(parts, s.stretches(parts[0]))
	}
}

// cutLowerRivals takes the time that an item claims from the rivals below it.
// It goes part by part where it can, as an item may have thousands.
func (s *reconciler) cutLowerRivals(it *item) {
	for _, g := range it.groups {
		for _, rival := range s.tree(g).overlapping(it.start(), it.claimEnd(), it) {
			if s.item(rival.Ref) != rival || !it.isRival(rival) {
				continue // rewritten earlier in this loop, with another of its parts; or no rival
			}
			left := withoutEarlyStretches(rival, subtract(rival.span, []*item{it}))
			replaced := rival.start() != 0 && rival.start() == it.start()
			losesPart := len(left) == 0 || (rival.start() == 0 && s.hasCopies(rival.whole()) && endOf(left[0].Validity) <= rival.created)
			if replaced || losesPart {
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

// reshape replaces parts with one part for each stretch, and reuses those that fit.
// The first part, which callers know by its id, gets the stretch that is nearest to now.
func (s *reconciler) reshape(parts []*item, stretches []stretch) {
	template := parts[0]
	spare := map[graph.Validity]*item{}
	for _, part := range parts[1:] {
		if twin := spare[part.span]; twin != nil {
			s.remove(twin)
		}
		spare[part.span] = part
	}
	own := nearest(stretches, s.c.Now())
	s.place(template, template, stretches[own])
	for i, next := range stretches {
		if i != own {
			s.place(template, spare[next.Validity], next)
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
func (s *reconciler) place(template, part *item, to stretch) {
	id := ""
	switch {
	case part == nil:
		s.Split = append(s.Split, template.whole())
	case endOf(to.Validity) < endOf(part.span):
		s.Ended = append(s.Ended, part.Ref)
	case endOf(to.Validity) > endOf(part.span):
		s.Resumed = append(s.Resumed, part.Ref)
		s.unlinkFormerSuccessors(part)
	}
	if part != nil {
		id = part.ID
	}
	id = s.write(template, template.stated, id, to.Validity)
	if to.endedBy != nil && template.node != nil {
		s.link(graph.Supersedes, s.anyPart(to.endedBy.whole()).ID, id)
	}
}
