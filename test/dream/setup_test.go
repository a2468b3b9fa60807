// Package dream tests findings, merges, decay, communities and upkeep through the built binary.
package dream

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/test/internal/harness"
)

var (
	want = harness.Want
	must = harness.Must
)

// world is a graph to be stored as it is, past the rules that keep tools from making a mess.
type world struct {
	patch string // for the default schema
	nodes []graph.Node
	edges []graph.Edge
}

func (w *world) node(id, typeName, properties string) *graph.Node {
	w.nodes = append(w.nodes, graph.Node{ID: id, Type: typeName, Properties: rawjson.Object(properties)})
	return &w.nodes[len(w.nodes)-1]
}

func (w *world) named(id, typeName, name string) *graph.Node {
	return w.node(id, typeName, `{"name":`+string(rawjson.String(name))+`}`)
}

func (w *world) edge(id, source, typeName, target string) *graph.Edge {
	w.edges = append(w.edges, graph.Edge{ID: id, Type: typeName, SourceID: source, TargetID: target})
	return &w.edges[len(w.edges)-1]
}

func (w *world) fact(id, subject, properties string) *graph.Node {
	w.edge(id+"-about", id, graph.About, subject)
	return w.node(id, graph.Fact, properties)
}

func daysAgo(days int) moment.Time { return moment.Now().Add(-time.Duration(days) * 24 * time.Hour) }

func (w *world) open(t testing.TB) *memory.Memory {
	t.Helper()
	m := memorytest.Open(t)
	must(t, m.Update(t.Context(), caller.Caller{}, "seed", func(c *memory.Change) (err error) {
		if w.patch != "" {
			plan, err := c.Schema().Patch(w.patch, nil)
			if err != nil {
				return err
			}
			c.Migrate(plan)
		}
		for i := 0; err == nil && i < len(w.nodes); i++ {
			_, err = c.SaveNode(w.nodes[i])
		}
		for i := 0; err == nil && i < len(w.edges); i++ {
			_, err = c.SaveEdge(w.edges[i])
		}
		return err
	}))
	return m
}

// user returns someone whose default memory holds the world.
func (w *world) user(t testing.TB) *harness.User {
	t.Helper()
	m := w.open(t)
	m.Close()
	u := harness.NewUser(t)
	u.Env = append(u.Env, "LOREGRAPH_MEMORY="+filepath.ToSlash(m.Location().Path))
	return u
}

func start(u *harness.User) *harness.Client { return u.StartChecked("--tools", "maintenance") }

// queue returns every finding of a kind, or of all kinds.
func queue(c *harness.Client, kind string) (findings []gjson.Result) {
	c.T.Helper()
	for cursor, more := "", true; more; {
		page := c.OK("dreaming", `{"focus":"issues","kind":%q,"limit":200,"cursor":%q}`, kind, cursor)
		findings = append(findings, page.Get("findings").Array()...)
		cursor, more = page.Get("next_cursor").Str, page.Get("has_more").Bool()
	}
	return findings
}

// subject names a finding by its kind, its nodes and its edges.
func subject(f gjson.Result) string {
	ids := f.Get("edge_ids").Array()
	if len(ids) == 0 {
		ids = f.Get("node_ids").Array()
	}
	return f.Get("kind").Str + " " + strings.Trim(fmt.Sprint(ids), "[]")
}

func apply(c *harness.Client, f gjson.Result) {
	c.T.Helper()
	c.OK(f.Get("fix.tool").Str, "%s", f.Get("fix.args").Raw)
}
