// Package core tests the main job through the built binary: tools, schema, facts and commands.
package core

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

var (
	want   = harness.Want
	holds  = harness.Holds
	quoted = harness.Quote
)

// start gives a test a server on a new memory, which must pass its check at the end.
func start(t *testing.T, args ...string) (*harness.User, *harness.Client) {
	t.Parallel()
	u := harness.NewUser(t)
	u.StandInBrowser("") // some tests call every tool
	return u, u.StartChecked(args...)
}

func restart(u *harness.User, c *harness.Client, args ...string) *harness.Client {
	if err := c.Close(); err != nil {
		u.T.Fatal(err)
	}
	return u.Start(args...)
}

func patch(c *harness.Client, yaml string) gjson.Result {
	c.T.Helper()
	return c.OK("apply_schema", `{"yaml": %s}`, quoted(yaml))
}

// ops makes the arguments of a batch from pairs of a tool and its arguments.
func ops(pairs ...string) string {
	var list []string
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, fmt.Sprintf(`{"tool": %q, "args": %s}`, pair[0], pair[1]))
	}
	return `{"ops": [` + strings.Join(list, ",") + `]}`
}

// addNodes stores nodes given as "type id", named after their ids.
func addNodes(c *harness.Client, nodes ...string) {
	c.T.Helper()
	var pairs []string
	for _, n := range nodes {
		kind, id, _ := strings.Cut(n, " ")
		pairs = append(pairs, "add_node", fmt.Sprintf(`{"id": %q, "type": %q, "properties": {"name": %[1]q}}`, id, kind))
	}
	c.OK("batch", ops(pairs...))
}

// addEdges stores edges given as "source type target".
func addEdges(c *harness.Client, edges ...string) {
	c.T.Helper()
	var pairs []string
	for _, e := range edges {
		f := strings.Fields(e)
		pairs = append(pairs, "add_edge", fmt.Sprintf(`{"source_id": %q, "type": %q, "target_id": %q}`, f[0], f[1], f[2]))
	}
	c.OK("batch", ops(pairs...))
}

// wantSet is want for a list of strings in any order, given sorted and joined by spaces.
func wantSet(t *testing.T, reply gjson.Result, path, sorted string) {
	t.Helper()
	var got []string
	for _, item := range reply.Get(path).Array() {
		got = append(got, item.Str)
	}
	slices.Sort(got)
	if strings.Join(got, " ") != sorted {
		t.Errorf("%s = %v, want %s", path, got, sorted)
	}
}
