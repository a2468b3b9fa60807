package notes

import (
	"os"
	"testing"
)

func TestDeletedNoteLeavesWhatWasAddedToIt(t *testing.T) {
	const text = "---\ntags: [old]\nstatus: draft\n---\n## Kiln\nFired on Mondays. [[b]]"
	w := newWriter(t, files{"a.md": text, "b.md": "[[a]]", "c.md": "## Part\nglaze", "d.md": "plain"})
	w.sync()
	w.agent.OK("update_node", `{"id": "a.md", "labels": "old,mine", "properties": {"rating": 5}}`)
	w.agent.OK("add_edge", `{"id": "e", "type": "relates_to", "source_id": "b.md", "target_id": "c.md#part"}`)
	for _, file := range []string{"a.md", "c.md", "d.md"} {
		w.must(os.Remove(w.path(file)))
	}
	w.sync()
	same(t, w.notes(), "a.md b.md c.md")
	same(t, w.targets("b.md", "relates_to"), "c.md")
	same(t, w.targets("b.md", "_links_to")+w.targets("a.md", "_links_to"), "")
	want(t, w.node("a.md"), "[labels,properties.rating,properties.deleted,properties.status]", `["mine",5,true]`)
	want(t, w.agent.OK("search", `{"query": "mondays glaze"}`), "count", "0")
	want(t, w.sync(), "change", "")

	w.write(files{"a.md": text})
	w.agent.OK("delete_edge", `{"id": "e"}`)
	w.sync()
	same(t, w.notes(), "a.md b.md")
	same(t, w.targets("b.md", "_links_to"), "a.md")
	want(t, w.node("a.md"), "[labels,properties.rating,properties.deleted,properties.status]", `["mine,old",5,"draft"]`)
}

func TestEditedNoteKeepsTheValuesThatItReplaces(t *testing.T) {
	w := newWriter(t, files{"a.md": "---\nstatus: draft\nowner: Ana\nyear: 1\n---\n## One\none\n## Two\ntwo"})
	w.sync()
	w.agent.OK("update_node", `{"id": "a.md", "properties": {"status": "checked", "owner": "Bo", "rating": 5}}`)
	w.agent.OK("update_node", `{"id": "a.md#two", "labels": "doubtful", "properties": {"remark": "ask Bo"}}`)
	w.sync()
	w.write(files{"a.md": "---\nstatus: final\nrating: 3\nyear: 2\n---\n## One\none"})
	w.sync()
	want(t, w.node("a.md"), "labels", `"doubtful"`)
	kept := w.node("a.md").Get("properties").Map()
	for key, value := range map[string]string{
		"status": "final", "status (replaced)": "checked", "owner": "", "owner (replaced)": "Bo",
		"rating": "3", "rating (replaced)": "5", "year": "2", "year (replaced)": "", "remark (#two)": "ask Bo",
	} {
		same(t, key+"="+kept[key].String(), key+"="+value)
	}
}
