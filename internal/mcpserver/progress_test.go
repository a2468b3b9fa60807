package mcpserver

import (
	"slices"
	"testing"

	"loregraph/internal/caller"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestProgressRisesAcrossStagesAndRestarts(t *testing.T) {
	var sent [][2]float64
	ctx, finish := notifyProgress(t.Context(), "token", func(p *mcp.ProgressNotificationParams) {
		sent = append(sent, [2]float64{p.Progress, p.Total})
	})
	report := progressListener(ctx)
	for _, done := range []int64{0, 2, 2, 1, 3} {
		report(caller.Progress{Stage: "reading", Done: done, Total: 3})
	}
	report(caller.Progress{Stage: "saving"})
	finish()
	report(caller.Progress{Stage: "too late"})
	if want := [][2]float64{{0, 3}, {2, 3}, {4, 6}, {6, 6}, {7, 0}}; !slices.Equal(sent, want) {
		t.Errorf("progress and total were %v, want %v", sent, want)
	}
}
