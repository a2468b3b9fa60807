// Package port tests import and export.
package port

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/test/internal/harness"
	"loregraph/test/internal/inprocess"
)

// store is a real memory in this process, reached through its tools.
type store struct {
	*inprocess.Memory
	t testing.TB
}

func open(t testing.TB) store { return store{inprocess.Open(t), t} }

func (s store) call(tool, arguments string) gjson.Result {
	return gjson.Parse(s.Call(s.t.Context(), caller.Caller{Connection: "test"}, tool, arguments).Text)
}

func (s store) ok(tool, arguments string) gjson.Result {
	s.t.Helper()
	reply := s.call(tool, arguments)
	if !reply.Get("success").Bool() {
		s.t.Fatalf("%s %.300s: %s", tool, arguments, reply.Raw)
	}
	return reply
}

// refuses makes a call that must fail, say want, and change nothing.
func (s store) refuses(want, tool, arguments string) {
	s.t.Helper()
	before := s.state().Seq
	if reply := s.call(tool, arguments); !strings.Contains(reply.Get("error.message").Str, want) || s.state().Seq != before {
		s.t.Errorf("%s %.300s: want an error with %q and no change, got %.500s", tool, arguments, want, reply.Raw)
	}
}

// at returns the arguments for a path, with any other members.
func at(path string, members ...string) string {
	quoted, _ := json.Marshal(path)
	return `{` + strings.Join(append(members, `"path":`+string(quoted)), ",") + `}`
}

func file(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func (s store) load(name, text string) gjson.Result {
	s.t.Helper()
	return s.ok("import", at(file(s.t, name, text)))
}

func (s store) export(format string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "out")
	s.ok("export", at(path, `"format":"`+format+`"`))
	return path
}

func (s store) state() *memory.State {
	s.t.Helper()
	state, err := s.Snapshot()
	if err != nil {
		s.t.Fatal(err)
	}
	return state
}

// picture shows the graph without times or made-up ids, an item to a line.
func (s store) picture() string {
	g := s.state().Graph
	var lines []string
	for _, n := range g.SortedNodes() {
		if n.Type != graph.Fact {
			lines = append(lines, strings.Join(strings.Fields(n.ID+": "+n.Type+" "+n.Labels), " ")+" "+string(n.Properties))
		}
	}
	for _, e := range g.SortedEdges() {
		if e.Type == graph.About {
			lines = append(lines, e.TargetID+" * "+g.Node(e.SourceID).Text("text"))
		} else {
			lines = append(lines, e.SourceID+" -"+e.Type+"-> "+e.TargetID+" "+string(e.Properties))
		}
	}
	return strings.Join(lines, "\n")
}

func (s store) shows(lines ...string) {
	s.t.Helper()
	if got, want := s.picture(), strings.Join(lines, "\n"); got != want {
		s.t.Errorf("the memory holds\n%s\nwant\n%s", got, want)
	}
}

// counts checks a report's nodes, edges, facts and the places that it skipped.
func counts(t testing.TB, report gjson.Result, want string) {
	t.Helper()
	harness.Want(t, report, "[nodes,edges,facts,skipped.#.where]", want)
}

const nothing = `[0,0,0,[]]`
