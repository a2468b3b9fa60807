package dream

import (
	"fmt"
	"testing"

	"loregraph/test/internal/harness"
)

func TestOverviewNamesCommunities(t *testing.T) {
	want(t, harness.NewUser(t).Start().OK("overview", `{}`), "[nodes,communities]", "[0,[]]")
	var w world
	for i, project := range []string{"Atlas", "Borea"} {
		w.named(project, "project", project)
		for j := range 5 - i {
			id := fmt.Sprint(project[:1], j)
			w.named(id, "person", id)
			w.edge(id, id, "works_on", project)
		}
	}
	w.edge("bridge", "Atlas", "uses", "Borea")
	w.fact("port", "Atlas", `{"text":"Atlas runs on port 80"}`)
	w.named("alone", "topic", "Solitude")
	c := w.user(t).Start()
	reply := c.OK("overview", `{}`)
	want(t, reply, "communities.#.[label,size,key_members.0.id]", `[["Atlas, A0, A1",7,"Atlas"],["Borea, B0, B1",5,"Borea"]]`)
	want(t, reply, "[node_types.0,newest_unlinked.#.id]", `[{"type":"person","count":9},["alone"]]`)
	c.OK("add_edge", `{"type":"part_of","source_id":"alone","target_id":"Borea"}`)
	want(t, c.OK("overview", `{"offset":1}`), "[unlinked,communities.#.size]", "[0,[6]]")
}

func TestOverviewAndFindingsAreTheSameAfterARestart(t *testing.T) {
	w, _ := generate(3, 1500, 20)
	u := w.user(t)
	c := u.Start()
	c.OK("delete_node", `{"id":%q}`, w.nodes[0].ID) // so that the next process lays the graph out differently
	read := func() string { return c.OK("overview", `{"limit":50}`).Raw + fmt.Sprint(queue(c, "")) }
	first := read()
	must(t, c.Close())
	c = u.Start()
	if read() != first {
		t.Errorf("first:\n%s\nthen:\n%s", first, read())
	}
}
