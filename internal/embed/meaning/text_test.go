package meaning

import (
	"testing"

	"loregraph/internal/graph"
)

func TestBookkeepingIsNotEmbedded(t *testing.T) {
	for _, n := range []*graph.Node{
		{Type: "person", Properties: `{"name":"Ana","_merged_ids":["twin"],"_stated":{"valid_to":"2030-01-01"},"role":"lead"}`},
		{Type: graph.Document, Properties: `{"title":"Ana","_import":{"hash":"f00d"},"_extracted":{"f00d":true},"role":"lead"}`},
	} {
		if got := textOf(n); got != "Ana\nlead" {
			t.Errorf("the text of %s is %q", n.Properties, got)
		}
	}
}
