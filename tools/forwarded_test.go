package tools

import (
	"fmt"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/owner"
	"loregraph/internal/toolkit"
)

// A result crosses the owner's socket before it is cut to fit, so it must arrive with all that cutting needs.
func TestEveryReadAnswersAlikeThroughTheOwner(t *testing.T) {
	options := owner.Options{Memory: filepath.Join(t.TempDir(), "work.duckdb"), Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	var sessions [2]*toolkit.Session
	for i := range sessions {
		hub, err := new(owner.Process).NewHub(options)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(hub.Close)
		sessions[i] = &toolkit.Session{Hub: hub}
	}
	call := func(s *toolkit.Session, tool *toolkit.Tool, arguments string) string {
		reply := s.Call(t.Context(), toolkit.Call{Tool: tool, Arguments: []byte(arguments), Caller: caller.Caller{ReadOnly: !tool.Writes}})
		if reply.Err != nil {
			t.Fatalf("%s %.200s: %v", tool.Name, arguments, reply.Err)
		}
		return reply.Text + reply.Plain
	}
	long := strings.Repeat("x", 480) // ids are never cut, so pages of these must lose items
	var ops []string
	for i := range 80 {
		ops = append(ops, fmt.Sprintf(`{"tool":"add_node","args":{"id":"%s%d","type":"person","properties":{"name":"Ana %d","n":1.50,"big":12345678901234567890123}}}`, long, i, i/2))
		for j := range min(i, 8) {
			ops = append(ops, fmt.Sprintf(`{"tool":"add_edge","args":{"type":"knows","source_id":"%s%d","target_id":"%[1]s%[3]d"}}`, long, i, j))
		}
	}
	first := `"` + long + `0"`
	call(sessions[0], Batch, `{"ops":[`+strings.Join(ops, ",")+`]}`)
	call(sessions[0], Remember, `{"text":"Ana likes <tea>","labels":"pinned","about":[`+first+`],"valid_from":"2020"}`)
	call(sessions[0], SetWorldState, `{"state":{"cash":2}}`)
	call(sessions[0], RegisterSkill, `{"name":"pay","effect":[{"key":"cash","op":"sub","value":1}]}`)
	call(sessions[0], ApplyAction, `{"skill":"pay"}`)

	reads := map[*toolkit.Tool][]string{
		Bootstrap: {`{}`}, Overview: {`{}`}, GetSchema: {`{}`}, Checkup: {`{}`}, ListMemories: {`{}`},
		Search:    {`{"query":"ana","limit":100,"detail":"subgraph"}`, `{"query":"nothing"}`},
		Recall:    {`{"query":"tea"}`, `{"query":"ana","scope":"global"}`},
		Related:   {`{"id":` + first + `}`},
		GetNode:   {`{"id":` + first + `,"include":["edges","facts"]}`, `{"ids":[]}`, `{"id":` + first + `,"property":"name"}`},
		ListEdges: {`{"limit":200,"offset":3}`},
		Query:     {`{"nodes":{"a":{"type":"person"}},"count":"group"}`},
		Traverse:  {`{"id":` + first + `,"limit":70}`},
		FindPath:  {`{"from":` + first + `,"to":"` + long + `9"}`},
		Timeline:  {`{"id":` + first + `}`},
		History:   {`{}`, `{"change":1,"offset":5}`},
		Dreaming:  {`{"offset":2}`, `{"focus":"issues","limit":200,"offset":1}`},
		Plan:      {`{"goal":[{"key":"cash","op":"le","value":0}]}`}, GetWorldState: {`{}`}, Replay: {`{}`}, ExtractSkills: {`{}`},
		ReadGraph: {`{}`}, SearchNodes: {`{"query":"nothing"}`}, OpenNodes: {`{"names":["Ana 1"]}`},
	}
	for _, tool := range All {
		if !tool.Writes && !tool.WaitsOnModel && !tool.NeedsBrowser && reads[tool] == nil {
			t.Errorf("%s has no case here", tool.Name)
		}
		cut := false
		for _, arguments := range reads[tool] {
			here, forwarded := call(sessions[0], tool, arguments), call(sessions[1], tool, arguments)
			if here != forwarded {
				t.Errorf("%s %.100s\n     here %.600s\nforwarded %.600s", tool.Name, arguments, strings.ReplaceAll(here, long, ""), strings.ReplaceAll(forwarded, long, ""))
			}
			cut = cut || strings.Contains(here, "than asked for fit")
		}
		if (tool == History || tool == Dreaming) && !cut {
			t.Errorf("no page of %s was cut, so its position was not tested", tool.Name)
		}
	}
}
