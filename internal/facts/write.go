package facts

import (
	"cmp"
	"slices"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/schema"
)

// writer makes the writes of one fact, and stops at the first error.
type writer struct {
	Result
	c     *memory.Change
	cause succession.Cause
	err   error
}

// draft returns the node for a statement, and the facts that it replaces by id or by key.
func (w *writer) draft(s Statement, named namedFacts) (n graph.Node, replaced []*graph.Node) {
	n = graph.Node{ID: s.ID, Type: graph.Fact, Properties: s.properties(), CreatedAt: w.c.Now(), Validity: s.Validity}
	if s.Labels != nil {
		n.Labels = *s.Labels
	}
	replaced = slices.Clone(named.replaced)
	if edit.HasKey(&n) {
		ledger, opponents := w.c.Ledger(), idsOf(named.opposed)
		if len(replaced) == 0 {
			n.Validity = edit.AsMeant(w.c, n.Validity, ledger.DraftFact(n, s.About, opponents))
		}
		draft := ledger.DraftFact(n, s.About, opponents)
		holders := draft.Holders()
		if w.cause == succession.Edit {
			holders = append(holders, draft.Overtaken()...)
		}
		for _, id := range holders {
			replaced = append(replaced, w.c.Node(id))
		}
		w.Rivals = slices.Concat(holders, ledger.Holding(s.Key, s.About, n.CreatedAt))
	}
	return n, replaced
}

// repeated returns the stored fact that a draft repeats exactly, as it was
// given or with what it inherits, or nil.
func repeated(c *memory.Change, given, draft graph.Node, subjects, opponents []string) *graph.Node {
	var candidates []*graph.Node
	if edit.HasKey(&draft) {
		for _, id := range c.Ledger().DraftFact(draft, subjects, opponents).SameTime() {
			candidates = append(candidates, c.Node(id))
		}
	} else {
		candidates = slices.DeleteFunc(withText(c, draft.Text("text"), subjects), func(n *graph.Node) bool {
			return !edit.SameSpan(n.Validity, n.CreatedAt, draft.Validity, draft.CreatedAt)
		})
	}
	for _, n := range candidates {
		if says := edit.Fingerprint(n); says == edit.Fingerprint(&draft) || says == edit.Fingerprint(&given) {
			return n
		}
	}
	return nil
}

func (w *writer) save(n graph.Node) {
	saved, err := w.c.SaveNode(n)
	w.Fact, w.err = cmp.Or(saved, &n), err
}

func (w *writer) store(draft graph.Node) {
	w.save(draft)
	for _, subject := range w.Subjects {
		w.link(graph.Edge{Type: graph.About, SourceID: w.Fact.ID, TargetID: subject})
	}
}

// outlast makes sure that a fact with no end takes the place of those that it
// names, though it is dated before them and before others with its key.
func (w *writer) outlast(replaced []*graph.Node) {
	stated := statedOf(w.Fact)
	if w.err != nil || !edit.HasKey(w.Fact) || stated.ValidTo != 0 {
		return
	}
	var latest moment.Time
	for _, old := range replaced {
		if succession.Key(old) == succession.Key(w.Fact) {
			latest = max(latest, statedOf(old).ValidFrom)
		}
	}
	for _, id := range w.c.Ledger().OpenRivals(w.Fact.ID, latest) {
		old := w.c.Node(id)
		if w.err != nil || old == nil {
			continue
		}
		w.link(succession.SupersedesLink(w.Fact, old, stated.ValidFrom))
		w.err = cmp.Or(w.err, restate(w.c, old, endedAt(old, stated.ValidFrom, w.c.Now())))
		w.Superseded = append(w.Superseded, id)
	}
	w.settle()
}

// settle applies the rule of keys, and notes the facts that it ends.
func (w *writer) settle() {
	if w.err != nil {
		return
	}
	all := append(edit.SettleWrite(w.c, w.cause, schema.Node, w.Fact.ID), w.Superseded...)
	seen := map[string]bool{}
	w.Superseded = slices.DeleteFunc(all, func(id string) bool {
		repeat := seen[id]
		seen[id] = true
		return repeat
	})
	w.Fact = cmp.Or(w.c.Node(w.Fact.ID), w.Fact)
}

func (w *writer) link(e graph.Edge) {
	if w.err == nil && e.SourceID != e.TargetID && !joined(w.c, e.Type, e.SourceID, e.TargetID) {
		_, w.err = w.c.SaveEdge(e)
	}
}

func statedOf(fact *graph.Node) succession.Stated {
	return succession.StatedOf(fact.Properties, fact.Validity)
}

func wholeID(fact *graph.Node) string { return succession.WholeID(fact.ID, fact.Properties) }

// endedAt returns the stated dates of a fact that ends at a time. One that has
// not begun by then is withdrawn, and no longer keeps others from holding.
func endedAt(fact *graph.Node, at, now moment.Time) succession.Stated {
	stated := statedOf(fact)
	stated = stated.WithEnd(edit.End(stated.Validity, at).ValidTo, now)
	if at <= stated.ValidFrom {
		stated.ClaimTo = 0
	}
	return stated
}

func restate(c *memory.Change, fact *graph.Node, stated succession.Stated) error {
	n := *fact
	edit.Restate(&n.Properties, &n.Validity, stated, edit.HasKey(fact))
	n.UpdatedAt = c.Now()
	_, err := c.SaveNode(n)
	return err
}

func idsOf(facts []*graph.Node) []string {
	ids := make([]string, len(facts))
	for i, fact := range facts {
		ids[i] = fact.ID
	}
	return ids
}
