package facts

import (
	"cmp"
	"fmt"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/schema"
)

// Correction is what a person has changed in a stored fact. All that it leaves out stays.
type Correction struct {
	ID string
	edit.NodePatch
	AddSubjects, RemoveSubjects []string
}

// Mend is for a fact that was stored wrongly, as with a typo. The fact keeps its id, its links and
// its place among its rivals, so that it reads right at every date. Only the journal has the old version.
func Mend(c *memory.Change, fix Correction) (Result, error) {
	old, subjects, err := fix.find(c)
	if err != nil {
		return Result{}, err
	}
	mended, err := edit.Patched(c, old, fix.NodePatch)
	if err != nil {
		return Result{}, err
	}
	if mended.Text("source") != old.Text("source") {
		mended.Properties = mended.Properties.Without(graph.SaidKey)
	}
	for _, e := range c.Out(old.ID) {
		if e.Type == graph.About && !slices.Contains(subjects, e.TargetID) {
			c.DeleteEdge(e.ID)
		}
	}
	w := &writer{c: c, Result: Result{Subjects: subjects}}
	w.store(mended)
	if w.err != nil {
		return Result{}, w.err
	}
	// New dates may remove the node, if it is a later part of an interrupted fact.
	w.Superseded = edit.EndRivals(c, succession.Edit, schema.Node, old.ID, wholeID(old))
	w.Fact = cmp.Or(c.Node(old.ID), c.Node(wholeID(old)), w.Fact)
	if edit.HasRivals(w.Fact) {
		edit.WarnIfCutShort(c, fix.ValidTo, w.Fact.Validity)
	}
	return w.Result, nil
}

// Replace is for a fact that was right, and has changed since. A corrected copy follows it from
// ValidFrom, or from now, and the old fact stays true of the time before. The dates of an event say
// when it happens, so its copy keeps them, and follows it from now.
func Replace(c *memory.Change, fix Correction) (Result, error) {
	old, subjects, err := fix.find(c)
	if err != nil {
		return Result{}, err
	}
	next, err := successor(c, old, fix.NodePatch)
	if err != nil {
		return Result{}, err
	}
	w := &writer{c: c, Result: Result{Subjects: subjects}, project: storedIn(c, old.ID), replaced: []*graph.Node{old}}
	w.store(next)
	if isEvent(&next) {
		w.supersede(old.ID, next.CreatedAt)
		w.endRivals()
	} else {
		w.supersede(old.ID, next.ValidFrom)
		w.endRivals()
		w.endLaterRivals()
	}
	return w.Result, w.err
}

// successor returns a patched copy of a fact as a new one, without what the memory has noted about the old one.
func successor(c *memory.Change, old *graph.Node, p edit.NodePatch) (graph.Node, error) {
	now := c.Now()
	draft := graph.Node{Type: graph.Fact, Labels: old.Labels, CreatedAt: now}
	draft.Properties = edit.WithoutBookkeeping(old.Properties).Without(graph.SaidKey)
	stated := statedOf(old)
	if isEvent(old) {
		draft.Validity = old.Validity
		for _, key := range []string{graph.TimedKey, graph.DaysKey} {
			draft.Properties = draft.Properties.With(key, old.Properties.Get(key))
		}
		if old.Validity == (graph.Validity{}) { // it happened when it was stored
			draft.ValidFrom = old.CreatedAt
		}
	} else {
		draft.ValidFrom = now
		if p.ValidFrom != nil {
			draft.ValidFrom = cmp.Or(*p.ValidFrom, now)
			p.ValidFrom = nil
		}
		if stated.ValidTo > draft.ValidFrom {
			draft.ValidTo = stated.ValidTo
		}
	}
	if old.Text("due") == "" && old.Due() != 0 {
		draft.Properties = draft.Properties.With("due", startAsDue(old, c.Zone()))
	}
	next, err := edit.Patched(c, &draft, p)
	next.UpdatedAt = now
	if !isEvent(&next) {
		next.ValidFrom = cmp.Or(next.ValidFrom, now)
	}
	return next, err
}

// find returns the fact to correct, and the subjects that it is to have.
func (fix Correction) find(c *memory.Change) (fact *graph.Node, subjects []string, err error) {
	c.ResolveRivals()
	found, err := lookUp(c, "id", []string{fix.ID})
	if err != nil {
		return nil, nil, err
	}
	added, removed := resolveAll(c, fix.AddSubjects), resolveAll(c, fix.RemoveSubjects)
	for _, id := range added {
		if c.Node(id) == nil {
			return nil, nil, fmt.Errorf("about: %w", edit.NoNode(id))
		}
		if id == found[0].ID {
			return nil, nil, fault.ForPerson(fault.Invalid("a fact can't be about itself. Choose another subject"), "A fact can't be about itself.")
		}
	}
	kept := lists.Filter(subjectsOf(c, found[0].ID), func(id string) bool { return !slices.Contains(removed, id) })
	return found[0], lists.SortedSet(append(kept, added...)), nil
}

// RetractAsNeverTrue retracts a fact that was never true, whether or not it has ended.
// It then holds at no date, and what it had replaced gets its time back.
func RetractAsNeverTrue(c *memory.Change, id string) (*graph.Node, error) {
	disowned, err := endEach(c, "id", []string{id}, func(fact *graph.Node) error {
		if isEvent(fact) {
			return fault.Invalid("an event keeps its dates. Retract it, or delete it")
		}
		reopenPredecessors(c, fact)
		stated := statedOf(fact)
		at := cmp.Or(stated.ValidFrom, stated.ValidTo, fact.CreatedAt)
		stated.ValidFrom, stated.ValidTo, stated.ClaimTo = at, at, 0
		_, err := c.SaveNode(succession.Unfinished(withDates(c, fact, stated), fact.CreatedAt))
		return err
	})
	if err != nil {
		return nil, err
	}
	return disowned[0], nil
}
