//go:build unix

package durability

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/test/internal/harness"
)

// BenchmarkForwarding makes one call to the owner and to another server, in
// turns so that noise falls on both, and reports the medians.
func BenchmarkForwarding(b *testing.B) {
	for _, call := range [][2]string{{"get_node", `{"id":"a"}`}, {"add_node", `{"type":"note"}`}} {
		b.Run(call[0], func(b *testing.B) {
			u := harness.NewUser(b)
			clients := []*harness.Client{startOwner(u), u.Start()}
			clients[1].OK("add_node", note("a"))
			var took [2][]time.Duration
			for b.Loop() {
				for i, c := range clients {
					start := time.Now()
					result, err := c.CallTool(b.Context(), &mcp.CallToolParams{Name: call[0], Arguments: json.RawMessage(call[1])})
					took[i] = append(took[i], time.Since(start))
					if err != nil || result.IsError {
						b.Fatal(result, err)
					}
				}
			}
			median := func(all []time.Duration) float64 {
				slices.Sort(all)
				return all[len(all)/2].Seconds() * 1000
			}
			b.ReportMetric(median(took[0]), "direct-ms")
			b.ReportMetric(median(took[1])-median(took[0]), "added-ms")
		})
	}
}
