package dream

import (
	"fmt"
	"testing"

	"loregraph/test/internal/harness"
)

func twins(t *testing.T) (*harness.User, *harness.Client) {
	u := harness.NewUser(t)
	c := u.StartChecked()
	c.OK("apply_schema", `{"yaml":%q}`, messySchema)
	for _, node := range []string{
		`"id":"ana","type":"person","labels":"team","properties":{"name":"Ana Ruiz","role":"lead","tags":["a"],"note":""}`,
		`"id":"old","type":"person","labels":"Team,pinned","properties":{"name":"A. Ruiz","tags":["b","a"],"note":"tall","n":9007199254740993}`,
		`"id":"bo","type":"person"`, `"id":"oslo","type":"place","properties":{"name":"Oslo"}`, `"id":"lima","type":"place","properties":{"name":"Lima"}`,
	} {
		c.OK("add_node", "{%s}", node)
	}
	for _, e := range [][4]string{{"k1", "ana", "knows", "bo"}, {"k2", "bo", "knows", "old"}, {"self", "ana", "relates_to", "old"},
		{"h1", "ana", "lives_in", "oslo"}, {"h2", "old", "lives_in", "lima"}} {
		c.OK("add_edge", `{"id":%q,"source_id":%q,"type":%q,"target_id":%q}`, e[0], e[1], e[2], e[3])
	}
	for _, f := range [][4]string{{"d1", "ana", "Desk 1", "desk"}, {"d2", "old", "Desk 2", "desk"}, {"t1", "ana", "Likes tea"}, {"t2", "old", "Likes tea"}} {
		c.OK("remember", `{"id":%q,"about":[%q],"text":%q,"key":%q}`, f[0], f[1], f[2], f[3])
	}
	return u, c
}

func TestMergeIsOneUndoableStep(t *testing.T) {
	_, c := twins(t)
	state := func() string {
		return c.OK("get_node", `{"ids":["ana","old","d1","d2","t1","t2"],"include":["edges","facts"],"include_obsolete":true}`).Get("[nodes,edges,facts]").Raw
	}
	before := state()
	want(t, c.OK("merge_nodes", `{"keep":"ana","merge":["old"],"dry_run":true}`), "[change,dry_run,merged]", `[true,["old"]]`)
	if state() != before {
		t.Fatal("the dry run changed the memory")
	}
	reply := c.OK("merge_nodes", `{"keep":"ana","merge":["old","old"]}`)
	want(t, reply, "node.[labels,properties]", `["team,pinned",{"name":"Ana Ruiz","role":"lead","tags":["a","b"],"note":"tall","n":9007199254740993,`+
		`"_merged_ids":["old"],"_merged_values":{"name":["A. Ruiz"]}}]`)
	want(t, reply, "[conflicts,dropped_edges,closed,superseded,merged_facts]",
		`[[{"property":"name","kept":"Ana Ruiz","other":"A. Ruiz","from":"old"}],["k2","self"],["h1"],["d1"],["t2"]]`)
	want(t, c.OK("get_node", `{"id":"ana","include":["edges","facts"]}`), "[edges.#.id,facts.#.id]", `[["h2","k1"],["t1","d2"]]`)
	want(t, c.OK("get_node", `{"id":"d1"}`), "node.status", `"superseded"`)
	c.OK("undo", `{}`)
	if after := state(); after != before {
		t.Errorf("after undo:\n%s\nwant\n%s", after, before)
	}
}

func TestOldIDsStillResolve(t *testing.T) {
	u, c := twins(t)
	c.OK("set_context", `{"id":"old"}`)
	c.OK("merge_nodes", `{"keep":"ana","merge":["old"]}`)
	c.OK("add_node", `{"id":"last","type":"person"}`)
	c.OK("merge_nodes", `{"keep":"last","merge":["ana"]}`)
	must(t, c.Close())
	c = u.Start()
	want(t, c.OK("set_context", `{}`), "context", `"last"`)
	for _, call := range [][3]string{
		{"get_node", `{"id":"old"}`, "node.id"},
		{"get_node", `{"ids":["old"]}`, "nodes.0.id"},
		{"get_node", `{"id":"old","property":"name"}`, "id"},
		{"update_node", `{"id":"old","properties":{"x":1}}`, "node.id"},
		{"add_edge", `{"type":"uses","source_id":"bo","target_id":"old"}`, "edge.target_id"},
		{"remember", `{"text":"Sings","about":["old"]}`, "node.about.0"},
		{"list_edges", `{"source_id":"old"}`, "edges.0.source_id"},
		{"traverse", `{"id":"old"}`, "nodes.0.id"},
		{"find_path", `{"from":"bo","to":"old"}`, "nodes.1.id"},
		{"query", `{"nodes":{"x":{"id":"old"}}}`, "rows.0.x.id"},
		{"timeline", `{"id":"old"}`, `events.#(kind=="node").id`},
		{"set_context", `{"id":"old"}`, "context"},
		{"merge_nodes", `{"keep":"last","merge":["old"]}`, "node.id"},
	} {
		want(t, c.OK(call[0], "%s", call[1]), fmt.Sprintf("[%s,warnings]", call[2]), `["last",["node \"old\" was merged into \"last\""]]`)
	}
	u.Run("export", "all.jsonl")
	u.Run("import", "all.jsonl", "-m", "copy")
	want(t, u.Run("call", "get_node", `{"id":"old"}`, "-m", "copy").JSON(), "node.id", `"last"`)
	c.Fails("conflict", "nothing was deleted", "delete_node", `{"id":"old"}`)
	c.Fails("conflict", "merged into", "add_node", `{"id":"old","type":"person"}`)
	c.OK("delete_node", `{"id":"last"}`)
	c.Fails("not_found", "old", "get_node", `{"id":"old"}`)
}

func TestMergesThatAreRefused(t *testing.T) {
	_, c := twins(t)
	c.Fails("not_found", "nobody", "merge_nodes", `{"keep":"ana","merge":["old","nobody"]}`)
	c.Fails("invalid_argument", "both keep", "merge_nodes", `{"keep":"ana","merge":["ana"]}`)
	c.Fails("invalid_argument", "empty", "merge_nodes", `{"keep":"ana","merge":[]}`)
	c.Fails("invalid_argument", "can't be one node", "merge_nodes", `{"keep":"ana","merge":["d1"]}`)
	c.Fails("invalid_argument", "dry run", "batch", `{"ops":[{"tool":"merge_nodes","args":{"keep":"ana","merge":["old"],"dry_run":true}}]}`)
	want(t, c.OK("get_node", `{"id":"old"}`), "node.id", `"old"`)
}

func TestMigrationsFoldOneTypeIntoAnother(t *testing.T) {
	_, c := twins(t)
	c.OK("apply_schema", `{"yaml":"migrations: [{merge_node: {from: place, to: topic}}, {merge_edge: {from: lives_in, to: relates_to}}]"}`)
	want(t, c.OK("add_node", `{"type":"place","properties":{"name":"Rome"}}`), "node.type", `"topic"`)
	c.OK("undo", `{}`)
	want(t, c.OK("get_node", `{"id":"oslo","include":["edges"]}`), "[node.type,edges.0.type]", `["topic","relates_to"]`)
	c.OK("undo", `{}`)
	want(t, c.OK("get_node", `{"id":"oslo","include":["edges"]}`), "[node.type,edges.0.type]", `["place","lives_in"]`)
}
