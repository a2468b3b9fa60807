package ask

import (
	"strings"
	"testing"

	"loregraph/internal/graph"
)

func TestDroppedChatsLeaveNoTraceInTheEvidence(t *testing.T) {
	var e Evidence
	e.Show(
		&graph.Node{ID: "talk-1", Type: graph.Message, Properties: `{"role":"user","text":"talk of ports"}`},
		&graph.Node{ID: "talk", Type: graph.Chat, Properties: `{"title":"talk"}`},
		&graph.Node{ID: "port", Type: graph.Fact, Properties: `{"text":"The port is 80"}`},
	)
	e.ShowEdges([]*graph.Edge{{Type: graph.MessageOf, SourceID: "talk-1", TargetID: "talk"}})
	e.dropChats()
	if text, shown := e.fit(1000); strings.Contains(text, "talk") || len(shown) != 1 || e.Cut {
		t.Errorf("the model is shown %q; cut: %v", text, e.Cut)
	}
}
