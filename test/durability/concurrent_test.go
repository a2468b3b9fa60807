package durability

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/rawjson"
	"loregraph/test/internal/inprocess"
)

// Writes that share a commit must end as if they had taken turns.
func TestWritesAtOnceEachSeeThoseBefore(t *testing.T) {
	m := inprocess.Open(t)
	var numbers sync.Map
	var wait sync.WaitGroup
	for client := range uint64(16) {
		wait.Go(func() {
			r := rand.New(rand.NewPCG(client, 1))
			for i := range 40 {
				a, b := r.IntN(3), r.IntN(3)
				call := [][2]string{
					{"add_node", fmt.Sprintf(`{"id":"n%d","type":"note"}`, a)},
					{"add_node", `{"type":"topic","properties":{"name":"once"}}`},
					{"update_node", fmt.Sprintf(`{"id":"n%d","properties":{"c%d":%d}}`, a, client, i)},
					{"delete_node", fmt.Sprintf(`{"id":"n%d"}`, a)},
					{"add_edge", fmt.Sprintf(`{"type":"uses","source_id":"n%d","target_id":"n%d"}`, a, b)},
					{"remember", fmt.Sprintf(`{"text":"Value %d of %d","key":"k"}`, i, client)},
				}[r.IntN(6)]
				reply := m.Call(t.Context(), caller.Caller{}, call[0], call[1])
				if number := rawjson.Object(reply.Text).Get("change"); number != "" {
					if _, taken := numbers.LoadOrStore(number, true); taken {
						t.Errorf("two writes are change %s", number)
					}
				}
			}
		})
	}
	wait.Wait()
	acknowledged := int64(0)
	for range numbers.Range {
		acknowledged++
	}
	report, err := m.Check(t.Context(), caller.Caller{}, false)
	if err != nil || report.Changes != acknowledged || len(report.Notes)+len(report.Problems) > 0 {
		t.Errorf("%d writes were acknowledged; check gives %+v, %v", acknowledged, report, err)
	}
	for _, kind := range []string{"topic", "_fact"} {
		reply := m.Call(t.Context(), caller.Caller{}, "search", `{"query":"","type":"`+kind+`"}`)
		if count := rawjson.Object(reply.Text).Get("count"); count != "1" {
			t.Errorf("%s active nodes of type %s, want 1", count, kind)
		}
	}
}
