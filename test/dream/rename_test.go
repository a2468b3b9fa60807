package dream

import (
	"slices"
	"testing"
)

func TestFindingsFollowARename(t *testing.T) {
	var w world
	w.named("a1", "person", "Ana Ruiz")
	w.named("a2", "person", "Ruiz, Ana")
	w.named("k8s", "technology", "Kubernetes")
	w.named("kube", "technology", "The cluster manager")
	w.edge("same", "k8s", "same_as", "kube")
	w.edge("loose", "a1", "part_of", "gone")
	w.node("memo", "note", `{"title":"Memo","content":"Upgrade Kubernetes"}`)
	w.named("party", "event", "Party").CreatedAt = daysAgo(60)
	for _, id := range []string{"Tea", "Rain", "Maps"} {
		w.node(id, "topic", `{"rank":1}`)
	}
	c := start(w.user(t))
	for _, f := range queue(c, "") {
		if slices.Contains([]string{"duplicate a1 a2", "dangling_edge loose", "undeclared_property Tea Rain Maps"}, subject(f)) {
			c.OK("dismiss", `{"id":%q}`, f.Get("id").Str)
		}
	}
	c.OK("apply_schema", `{"yaml":%q}`, `migrations:
- rename_node: {from: person, to: human}
- rename_node: {from: event, to: occasion}
- merge_node: {from: topic, to: concept}
- rename_edge: {from: part_of, to: inside}
- rename_edge: {from: same_as, to: twin}
- rename_edge: {from: relates_to, to: see_also}`)
	want(t, c.OK("checkup", `{}`), "dismissed", "3")
	want(t, c.OK("dreaming", `{"kind":"duplicate"}`), "findings.#.node_ids", `[["k8s","kube"]]`)
	want(t, c.OK("dreaming", `{"kind":"orphan"}`), `findings.#(node_ids.0=="memo").fix.args.type`, `"see_also"`)
	want(t, c.OK("dreaming", `{"kind":"cold"}`), "findings.#.node_ids.0", `["party"]`)
	c.OK("update_node", `{"id":"a2","type":"project"}`)
	c.OK("update_node", `{"id":"a1","type":"project"}`)
	want(t, c.OK("dreaming", `{"kind":"duplicate"}`), "total", "2")
}
