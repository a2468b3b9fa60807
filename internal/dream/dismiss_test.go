package dream

import (
	"testing"

	"loregraph/internal/graph"
)

// Memories hold fingerprints, so a change to these values brings back what users have dismissed.
func TestFingerprintsNeverChange(t *testing.T) {
	since := graph.Validity{ValidFrom: 1_700_000_000_000_000}
	nodes := Finding{nodes: []*graph.Node{{ID: "ana", Type: "person", Labels: "x", Properties: `{"name":"Ana"}`, Validity: since}}}
	edges := Finding{edges: []*graph.Edge{
		{ID: "e", Type: "knows", SourceID: "ana", TargetID: "bo", Properties: `{"a":1}`, CreatedAt: 1_700_000_000_123_456, Validity: since},
	}}
	if got := nodes.fingerprint(nodes.types()) + " " + edges.fingerprint(edges.types()); got != "3fc7a92aa67b3a18 4b6ecb6ff6afb299" {
		t.Errorf("the fingerprints are %s", got)
	}
}
