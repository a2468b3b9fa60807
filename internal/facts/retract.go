package facts

import (
	"cmp"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// Retract makes facts obsolete from the time at, or from now if that is zero.
// They stay in the timeline, and in answers about earlier times.
func Retract(c *memory.Change, ids []string, at moment.Time) ([]*graph.Node, error) {
	return endEach(c, "retract", ids, func(fact *graph.Node) error { return retract(c, fact, cmp.Or(at, c.Now())) })
}

// endEach ends the facts that an argument names, and returns them as they then are.
func endEach(c *memory.Change, argument string, ids []string, end func(*graph.Node) error) ([]*graph.Node, error) {
	c.ResolveRivals()
	facts, err := lookUp(c, argument, ids)
	if err != nil {
		return nil, err
	}
	for _, fact := range facts {
		if err := end(c.Node(fact.ID)); err != nil {
			return nil, err
		}
	}
	edit.EndRivals(c, succession.Edit, schema.Node, lists.Map(facts, graph.NodeID)...)
	for i, fact := range facts {
		facts[i] = cmp.Or(c.Node(fact.ID), c.Node(wholeID(fact)), fact)
	}
	return facts, nil
}

// callsOff reports whether a fact is a task or an event that the statement has retracted.
// "We no longer need the flight" is then no task, and "The trip is off" is no event.
func (s *Statement) callsOff(old *graph.Node) bool {
	return (isEvent(old) || old.Kind() == graph.Task) && slices.ContainsFunc(s.Retracted, func(n *graph.Node) bool { return n.ID == old.ID })
}

// leavesKey reports whether the key of what is called off stays with another fact.
// "The move to York is off" must not end "We live in Leeds", which holds again.
func (w *writer) leavesKey(old *graph.Node) bool {
	if !w.s.callsOff(old) || w.s.Kind != "" || w.s.Due.First != 0 {
		return false
	}
	key, subjects := old.Text("key"), subjectsOf(w.c, old.ID)
	holders := slices.Concat(w.c.Ledger().Holding(key, subjects, w.c.Now()), w.c.Ledger().StandingEvents(key, subjects))
	return slices.ContainsFunc(holders, func(id string) bool { return id != old.ID })
}

func retract(c *memory.Change, fact *graph.Node, at moment.Time) error {
	if isEvent(fact) {
		return retractEvent(c, fact, at)
	}
	if !c.Ledger().HoldsAfter(fact, at) {
		if fact.DoneAt() != 0 { // it was not done after all
			_, err := c.SaveNode(withdrawn(c, fact, min(at, c.Now())))
			return err
		}
		c.WarnAs(wording.Quote(fact.ShortName())+" had ended already.",
			"fact %s had already ended at %s", fault.Quote(fact.ID), fact.ValidTo)
		return nil
	}
	stated := endedAt(fact, at, c.Now())
	if start := statedOf(fact).ValidFrom; at <= start && start == fact.CreatedAt {
		stated = endedAtOnce(fact, c.Now())
	} else if at <= start {
		reopenPredecessors(c, fact)
	}
	_, err := c.SaveNode(succession.Unfinished(withDates(c, fact, stated), at))
	return err
}

// reopenPredecessors is for a fact that is retracted before it begins. The facts
// that it was to replace get their time back.
func reopenPredecessors(c *memory.Change, fact *graph.Node) {
	var until moment.Time
	if edit.IsSuperseded(c, fact) && !isEvent(fact) {
		until = fact.ValidTo
	}
	for _, e := range c.Out(fact.ID) {
		if e.Type == graph.Supersedes && succession.Reopen(c.Unchecked(), e, fact, until) {
			c.DeleteEdge(e.ID)
		}
	}
}

// Meant returns the ids of the facts that a statement describes: the one with
// its id, else the active ones with its subjects and its text or key.
func Meant(c *memory.Change, s Statement) ([]string, error) {
	if s.ID != "" {
		return []string{s.ID}, nil
	}
	ids := described(c, s)
	if len(ids) == 0 {
		return nil, fault.New(fault.NotFound, "no active fact has that text or key with those subjects. Find the fact with search, and give its id as retract")
	}
	return ids, nil
}

// described returns the ids of the active facts with a statement's subjects, and its text or key.
func described(c *memory.Change, s Statement) []string {
	c.ResolveRivals()
	now := c.Now()
	return describedHere(c, s, func(subjects []string) []string {
		active := lists.Filter(withText(c, s.Text, subjects), func(n *graph.Node) bool { return n.ShowsAt(now) })
		return slices.Concat(lists.Map(active, graph.NodeID), c.Ledger().Holding(s.Key, subjects, now), c.Ledger().StandingEvents(s.Key, subjects))
	})
}

// withdrawn returns an event or a task as withdrawn at a time, with its dates as they are, ready to be saved.
func withdrawn(c *memory.Change, fact *graph.Node, at moment.Time) graph.Node {
	n := fact.Withdrawn(at)
	n.UpdatedAt = c.Now()
	return n
}
