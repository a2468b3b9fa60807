package merge

import "loregraph/internal/secrets"

// removeSecrets cleans the items before they are compared with the stored
// ones, so that a second import finds them there. What comes from another
// Loregraph memory stays exact.
func (b *Batch) removeSecrets(filter *secrets.Filter) {
	for i := range b.Nodes {
		n := &b.Nodes[i]
		if n.Verbatim && !b.Foreign {
			continue
		}
		n.ID, n.Type, n.Labels = filter.Text(n.ID), filter.Text(n.Type), filter.Text(n.Labels)
		n.Properties, n.Cells = filter.Object(n.Properties), filter.Object(n.Cells)
		for j, observation := range n.Observations {
			n.Observations[j] = filter.Object(observation)
		}
	}
	for i := range b.Edges {
		e := &b.Edges[i]
		if e.Verbatim && !b.Foreign {
			continue
		}
		e.ID, e.Type = filter.Text(e.ID), filter.Text(e.Type)
		e.SourceID, e.TargetID = filter.Text(e.SourceID), filter.Text(e.TargetID)
		e.Properties, e.Cells = filter.Object(e.Properties), filter.Object(e.Cells)
	}
}
