package http_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

var loadTime = flag.Duration("load", time.Minute, "how long BenchmarkClients runs")

type caller func(tool, arguments string) (gjson.Result, error)

// callerOf gives the clients each kind of connection in turn.
func callerOf(s server, i int) caller {
	s = s.with("X-MCP-Client", fmt.Sprint("client ", i))
	if i%4 == 0 {
		return func(tool, arguments string) (gjson.Result, error) {
			r, err := s.try("POST /api/v1/tools/"+tool, arguments)
			return r.Result, err
		}
	}
	way := [][2]string{{"/mcp", withSessions}, {"/mcp", sessionless}, {"/mcp/sse", "2024-11-05"}}[i%4-1]
	c := s.connect(way[0], way[1], "load")
	return func(tool, arguments string) (gjson.Result, error) {
		result, err := c.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			return gjson.Result{}, err
		}
		return gjson.Parse(result.Content[0].(*mcp.TextContent).Text), nil
	}
}

// worker is one client's record of what the server has acknowledged.
type worker struct {
	ids           []string
	reads, writes []time.Duration
}

// work adds a linked node and reads it in four ways, until the time is up.
func (w *worker) work(call caller, client int, until time.Time) error {
	for round := 0; time.Now().Before(until); round++ {
		id := fmt.Sprintf("c%dn%d", client, round)
		for i, step := range [][2]string{
			{"add_node", `{"id":"%[1]s","type":"note","properties":{"content":"memo %[1]s"}}`},
			{"add_edge", `{"type":"relates_to","source_id":"%s","target_id":"atlas"}`},
			{"get_node", `{"id":"%s"}`}, {"search", `{"query":"%s","limit":5}`}, {"list_edges", `{"source_id":"%s"}`}, {"traverse", `{"id":"%s","depth":1}`},
		} {
			start := time.Now()
			reply, err := call(step[0], fmt.Sprintf(step[1], id))
			if err != nil || !reply.Get("success").Bool() {
				return errors.Join(err, fmt.Errorf("%s %s: %s", step[0], id, reply.Raw))
			}
			if i < 2 {
				w.writes = append(w.writes, time.Since(start))
			} else {
				w.reads = append(w.reads, time.Since(start))
			}
		}
		w.ids = append(w.ids, id)
	}
	return nil
}

// BenchmarkClients kills the server afterwards, and looks for every acknowledged write in the file.
func BenchmarkClients(b *testing.B) {
	u := userWithTokens(b)
	s := serve(u).as(writeToken)
	seed(s)
	workers := make([]worker, 64)
	callers := make([]caller, len(workers))
	for i := range callers {
		callers[i] = callerOf(s, i)
	}
	var running sync.WaitGroup
	start := time.Now()
	for i := range workers {
		running.Go(func() {
			if err := workers[i].work(callers[i], i, start.Add(*loadTime)); err != nil {
				b.Error(err)
			}
		})
	}
	running.Wait()
	took := time.Since(start)
	must(b, s.Cmd.Process.Kill())
	_ = s.Cmd.Wait() // it was killed

	var all worker
	for _, w := range workers {
		all.ids = append(all.ids, w.ids...)
		all.reads = append(all.reads, w.reads...)
		all.writes = append(all.writes, w.writes...)
	}
	s = serve(u, "--quiet").as(readToken)
	for _, id := range all.ids {
		want(b, s.expect(200, "GET /api/v1/nodes/"+id+"?include=edges", "").Result, "[node.properties.content,edges.#]", `["memo `+id+`",1]`)
	}
	want(b, u.Run("check", "-m", "work", "--json").JSON(), "[ok,changes]", fmt.Sprintf("[true,%d]", 1+len(all.writes)))
	b.ReportMetric(0, "ns/op")
	for kind, times := range map[string][]time.Duration{"read": all.reads, "write": all.writes} {
		slices.Sort(times)
		b.ReportMetric(float64(len(times))/took.Seconds(), kind+"s/s")
		b.ReportMetric(times[len(times)/2].Seconds()*1000, kind+"-p50-ms")
		b.ReportMetric(times[len(times)*99/100].Seconds()*1000, kind+"-p99-ms")
	}
}
