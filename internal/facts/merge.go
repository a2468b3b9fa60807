package facts

import (
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
	"loregraph/schema"
)

// Merged is what became of a merge, and of the facts that it brought together.
type Merged struct {
	edit.Merged
	Folded     []string // facts that had become exact repeats, and were merged too
	Closed     []string // edges of a single type that a later one has ended
	Superseded []string // facts that now share a key with a later one
}

// Merge folds nodes into the one to keep, and leaves their facts as if they
// had been about that one all along.
func Merge(c *memory.Change, keep string, ids []string) (m Merged, err error) {
	c.ResolveRivals()
	m.Merged, err = edit.Merge(c, keep, ids)
	if err != nil {
		return m, err
	}
	for _, e := range m.Moved {
		if e.Type != graph.About || e.SourceID == m.Node.ID {
			continue
		}
		if err := m.mergeIfRepeat(c, c.Node(e.SourceID)); err != nil {
			return m, err
		}
	}
	outcome := c.Ledger().Reconcile(succession.Rearrangement)
	for _, ref := range outcome.Ended {
		if ref.Kind == schema.Edge {
			m.Closed = append(m.Closed, ref.ID)
		} else {
			m.Superseded = append(m.Superseded, ref.ID)
		}
	}
	outcome.Ended = nil
	c.WarnOf(outcome)
	m.Node = c.Node(edit.Resolve(c, m.Node.ID))
	return m, nil
}

func (m *Merged) mergeIfRepeat(c *memory.Change, fact *graph.Node) error {
	if fact == nil || fact.Type != graph.Fact || statedOf(fact).PartOf != "" {
		return nil
	}
	for _, n := range withText(c, fact.Text("text"), subjectsOf(c, fact.ID)) {
		if n != fact && n.Validity == fact.Validity && statedOf(n) == statedOf(fact) && edit.Fingerprint(n) == edit.Fingerprint(fact) {
			m.Folded = append(m.Folded, fact.ID)
			_, err := edit.Merge(c, n.ID, []string{fact.ID})
			return err
		}
	}
	return nil
}
