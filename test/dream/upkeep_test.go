package dream

import (
	"fmt"
	"testing"
	"time"

	"loregraph/test/internal/harness"
)

func TestUpkeepMendsOnlyTheCertain(t *testing.T) {
	var w world
	for _, id := range []string{"ana", "ana-copy", "ana-dismissed"} {
		w.node(id, "person", `{"name":"Ana Ruiz","role":"lead"}`)
	}
	w.named("ana-alike", "person", "Ana Ruíz")
	for _, project := range []string{"atlas", "borea"} { // the same words in different places
		w.named(project, "project", project)
		w.named(project+"-readme", "note", "README")
		w.edge(project+"-edge", project+"-readme", "part_of", project)
	}
	w.edge("first", "ana", "works_on", "atlas")
	w.edge("second", "ana", "works_on", "atlas")
	w.edge("loose", "ana", "uses", "gone")
	c := start(w.user(t))
	want(t, c.OK("upkeep", `{}`), "[state,round]", `["off"]`)
	c.Fails("conflict", "start", "upkeep", `{"action":"resume"}`)
	for _, f := range queue(c, "duplicate") {
		if subject(f) == "duplicate ana ana-dismissed" {
			c.OK("dismiss", `{"id":%q}`, f.Get("id").Str)
		}
	}
	run := c.OK("upkeep", `{"action":"run"}`)
	want(t, run, "[state,round.mended]", `["off",2]`)
	want(t, c.OK("history", `{"client":"upkeep"}`), "changes.#.op", `["delete_edge","merge_nodes"]`)
	want(t, c.OK("get_node", `{"ids":["ana-copy","ana-dismissed","ana-alike","borea-readme"]}`), "nodes.#.id", `["ana","ana-dismissed","ana-alike","borea-readme"]`)
	for _, change := range run.Get("round.changes").Array() {
		c.OK("undo", `{"change":%d}`, change.Int())
	}
	want(t, c.OK("upkeep", `{"action":"run"}`), "round.mended", "0")
	want(t, c.OK("list_edges", `{"source_id":"ana"}`), "count", "3")
}

func TestUpkeepInTheBackground(t *testing.T) {
	u := harness.NewUser(t)
	c := start(u)
	repeat := func(name string) {
		for i := range 2 {
			c.OK("add_node", `{"id":"%s%d","type":"topic","properties":{"name":%q}}`, name, i, name)
		}
	}
	awaitMerge := func(name string) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); c.OK("get_node", `{"id":"%s1"}`, name).Get("node.id").Str != name+"0"; time.Sleep(50 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s was not merged", name)
			}
		}
	}
	c.OK("upkeep", `{"action":"start"}`)
	c.OK("upkeep", `{"action":"pause"}`)
	repeat("rain")
	must(t, c.Close())
	c = start(u)
	want(t, c.OK("checkup", `{}`), "[upkeep,findings.duplicate]", `["paused",1]`)
	c.OK("upkeep", `{"action":"resume"}`)
	awaitMerge("rain")
	must(t, c.Close())
	c = u.Start()
	c.OK("add_node", `{"id":"secret","type":"topic"}`)
	u.Run("purge", "secret", "--yes") // which ends every service
	repeat("snow")
	awaitMerge("snow")
}

func TestDecay(t *testing.T) {
	var w world
	w.named("ana", "person", "Ana").CreatedAt = daysAgo(100)
	for _, kind := range []string{"event", "task", "knowledge", "fact", "preference"} {
		w.fact(kind, "ana", fmt.Sprintf(`{"text":"Some %s","kind":%q,"source":"user"}`, kind, kind)).CreatedAt = daysAgo(100)
	}
	pinned := w.fact("pinned", "ana", `{"text":"Wedding day","kind":"event","source":"user"}`)
	pinned.Labels = "pinned"
	pinned.CreatedAt = daysAgo(99)
	u := w.user(t)
	c := start(u)
	var replies [2]string
	for i := range replies {
		replies[i] = c.OK("dreaming", `{}`).Raw + c.OK("dreaming", `{"focus":"issues","limit":1}`).Raw + c.OK("checkup", `{}`).Raw + c.OK("overview", `{}`).Raw
	}
	if replies[0] != replies[1] {
		t.Errorf("reading twice gave\n%s\n%s", replies[0], replies[1])
	}
	want(t, c.OK("dreaming", `{}`), "nodes.#.strength", "[0.01,0.05,0.14,0.37,0.61,1,0.9]")
	cold := func(ids string) {
		t.Helper()
		want(t, c.OK("dreaming", `{"kind":"cold"}`), "findings.#.node_ids.0", ids)
	}
	cold(`["event","task"]`)
	c.OK("get_node", `{"id":"event"}`)
	cold(`["task"]`)
	c.Fails("invalid_argument", "0 for no decay", "upkeep", `{"rates":{"task":-1}}`)
	c.OK("upkeep", `{"rates":{"task":0},"cold_below":0.4}`)
	cold(`["knowledge","fact"]`)
	must(t, c.Close())
	c = start(u)
	cold(`["knowledge","fact"]`)
}
