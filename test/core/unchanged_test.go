package core

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"loregraph/test/internal/harness"
)

func TestAnUpdateConflictsOnlyOverWhatItWouldOverwrite(t *testing.T) {
	t.Parallel()
	c := harness.NewUser(t).StartChecked()
	parts := []struct{ theirs, mine, path, present string }{
		{`"properties":{"role":"lead"}`, `"properties":{"role":"mine"}`, "properties.role", `"lead"`},
		{`"properties":{"note":"new"}`, `"remove":["note"]`, "properties.note", `"new"`},
		{`"remove":["age"]`, `"properties":{"age":null}`, "properties.age", ``},
		{`"labels":"work"`, `"labels":""`, "labels", `"work"`},
		{`"type":"project"`, `"type":"concept"`, "type", `"project"`},
		{`"valid_from":"2020"`, `"valid_from":"2019"`, "valid_from", `"2020-01-01T00:00:00Z"`},
		{`"valid_to":"2090"`, `"valid_to":""`, "valid_to", `"2090-01-01T00:00:00Z"`},
	}
	for i, first := range parts {
		for j, second := range parts {
			id := fmt.Sprint("n", i, j)
			c.OK("add_node", `{"id":%q,"type":"person","properties":{"role":"dev","age":3}}`, id)
			read := c.OK("get_node", `{"id":%q}`, id).Get("as_of_change").Int()
			latest := c.OK("update_node", `{"id":%q,%s}`, id, first.theirs).Get("change").Raw
			reply := c.Call("update_node", `{"id":%q,%s,"if_unchanged_since":%d}`, id, second.mine, read)
			if i != j {
				harness.Want(t, reply, "success", "true")
				continue
			}
			harness.Want(t, reply, "error.code", `"conflict"`)
			harness.Holds(t, reply.Get("error.message").Str, first.path)
			harness.Want(t, reply, "error.present."+first.path, first.present)
			harness.Want(t, reply, "error.as_of_change", latest)
			c.OK("update_node", `{"id":%q,%s,"if_unchanged_since":%s}`, id, second.mine, latest)
		}
	}
}

func TestAnUpdateConflictsWithWhatBecameOfTheItem(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	c := u.StartChecked()
	for _, id := range []string{"gone", "again", "back", "twin", "kept", "still"} {
		c.OK("add_node", `{"id":%q,"type":"person"}`, id)
	}
	c.OK("add_edge", `{"id":"e","type":"knows","source_id":"still","target_id":"twin"}`)
	read := c.OK("list_edges", `{}`).Get("as_of_change").Int()
	c.OK("delete_node", `{"id":"gone"}`)
	c.OK("delete_node", `{"id":"again"}`)
	c.OK("add_node", `{"id":"again","type":"person"}`)
	c.OK("add_node", `{"id":"late","type":"person"}`)
	c.OK("delete_node", `{"id":"back"}`)
	c.OK("undo", `{}`)
	merged := c.OK("merge_nodes", `{"keep":"kept","merge":["twin"]}`).Get("change").Int()

	const update = `{"id":%q,"properties":{"x":1},"if_unchanged_since":%d}`
	for id, want := range map[string]string{"gone": "was deleted after", "again": "added again", "late": "was added", "twin": `merged into "kept"`} {
		c.Fails("conflict", want, "update_node", update, id, read)
	}
	c.Fails("conflict", "target_id", "update_edge", update, "e", read)
	c.Fails("conflict", "was added", "update_node", update, "still", 0)
	c.Fails("conflict", "not of this memory", "update_node", update, "still", merged+1)
	c.Fails("not_found", "never", "update_node", update, "never", read)
	c.Fails("invalid_argument", "at least 0", "update_node", update, "still", -1)
	c.OK("update_node", update, "back", read)
	c.OK("update_node", update, "twin", merged)
	c.OK("update_edge", update, "e", merged)
	c.Fails("conflict", "properties.x", "update_edge", update, "e", merged)

	backup := filepath.Join(t.TempDir(), "backup.duckdb")
	u.Run("backup", backup)
	read = c.OK("update_node", `{"id":"still","properties":{"x":0}}`).Get("change").Int()
	u.Run("restore", backup)
	c.Fails("conflict", "before a restore", "update_node", update, "still", read)
	c.OK("update_node", update, "still", c.OK("get_node", `{"id":"still"}`).Get("as_of_change").Int())
}

func TestABatchConflictsWithOthersButNotWithItself(t *testing.T) {
	t.Parallel()
	c := harness.NewUser(t).StartChecked()
	c.OK("add_node", `{"id":"a","type":"person"}`)
	c.OK("update_node", `{"id":"a","properties":{"x":1}}`)
	c.OK("update_node", `{"id":"a","properties":{"y":1}}`)
	step := func(key string, since int) string {
		return fmt.Sprintf(`{"tool":"update_node","args":{"id":"a","properties":{%q:2},"if_unchanged_since":%d}}`, key, since)
	}
	refused := c.Call("batch", `{"ops":[%s,%s,%s]}`, step("y", 3), step("x", 2), step("x", 1))
	harness.Holds(t, refused.Get("error.message").Str, "ops[2]")
	harness.Want(t, refused, "error.present.properties", `{"x":1,"y":1}`)
	c.OK("batch", `{"ops":[%s,%s,%s]}`, step("x", 2), step("x", 3), step("z", 1))
}

func TestAConflictOverAHugeNodeShowsThePropertyInQuestion(t *testing.T) {
	t.Parallel()
	c := harness.NewUser(t).Start()
	c.OK("add_node", `{"id":"a","type":"person","properties":{"bulk":%q}}`, strings.Repeat("会", 100_000))
	c.OK("update_node", `{"id":"a","properties":{"role":%q,"long":%q}}`, strings.Repeat("r", 5000), strings.Repeat(`"`, 100_000))
	reply := c.Call("update_node", `{"id":"a","remove":["role","long"],"if_unchanged_since":1}`)
	harness.Want(t, reply, "error.present.properties.role", `"`+strings.Repeat("r", 5000)+`"`)
	harness.Want(t, reply, "error.present.truncated", "true")
}

// Writers that run at once share commits, so most checks here are against
// writes that are not in the journal yet.
func TestNoIncrementIsLost(t *testing.T) {
	t.Parallel()
	const writers, increments = 4, 10
	u := harness.NewUser(t)
	c := u.StartChecked()
	c.OK("add_node", `{"id":"n","type":"person","properties":{"count":0}}`)
	var running sync.WaitGroup
	for range writers {
		writer := u.Start()
		running.Go(func() { writer.Increment("n", "count", increments) })
	}
	running.Wait()
	harness.Want(t, c.OK("get_node", `{"id":"n"}`), "node.properties.count", fmt.Sprint(writers*increments))
}
