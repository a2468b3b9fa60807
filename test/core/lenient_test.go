package core

import (
	"strings"
	"testing"
)

func TestEveryToolIgnoresWhatAHostAdds(t *testing.T) {
	_, c := start(t, "--tools", "all")
	const added = `"wait_for_previous":true,"task_progress":"- [x] read","random_string":"x","toolCallId":"call_1"`
	for tool, err := range c.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		plain, with := c.Call(tool.Name, `{}`), c.Call(tool.Name, "{"+added+"}")
		if plain.Get("error").Raw != with.Get("error").Raw {
			t.Errorf("%s: %s", tool.Name, with.Raw)
		}
	}
	c.OK("batch", `{%s,"ops":[{%[1]s,"tool":"add_node","args":{%[1]s,"id":"a","type":"person"}}]}`, added)
	stored := c.OK("update_node", `{"id":"a","properties":{"wait_for_previous":1}}`)
	want(t, stored, "node.properties", `{"wait_for_previous":1}`)
}

func TestCompatToolsIgnoreWhatAHostAdds(t *testing.T) {
	u, _ := start(t)
	want(t, u.Run("call", "read_graph", `{"wait_for_previous":true}`).JSON(), "entities", "[]")
}

func TestWordsForNothingMeanAbsent(t *testing.T) {
	_, c := start(t)
	addNodes(c, "person ana")
	for _, word := range []string{"null", "None", "undefined"} {
		fill := func(arguments string) string { return strings.ReplaceAll(arguments, "?", quoted(word)) }
		const rest = `"id":?,"key":?,"kind":?,"session":?,"labels":?,"supersedes":?,"contradicts":[?],"retract":[?,null],"valid_from":?,"valid_to":?,"confidence":?`
		for _, text := range []string{word, "Tea, says " + word} {
			stored := c.OK("remember", fill(`{"text":`+quoted(text)+`,"about":[?,"ana"],`+rest+`}`))
			want(t, stored, "node.[properties,labels,about,status]", `[{"text":`+quoted(text)+`},"",["ana"],"active"]`)
			if stored.Get("node.id").Str == word || stored.Get("superseded").Exists() {
				t.Errorf("got %s", stored.Raw)
			}
		}
		want(t, c.OK("search", fill(`{"query":?,"type":?,"label":?,"within":?,"valid_at":?,"limit":?}`)), "nodes.0.properties.text", quoted(word))
		c.OK("update_node", `{"id":"ana","labels":"pinned","valid_to":"2090"}`)
		kept := c.OK("update_node", fill(`{"id":"ana","type":?,"labels":?,"valid_to":?,"properties":{?:?}}`))
		want(t, kept, "node.[type,labels,valid_to,properties."+word+"]", fill(`["person","pinned","2090-01-01T00:00:00Z",?]`))
		want(t, c.OK("update_node", fill(`{"id":"ana","remove":[?]}`)), "node.properties", `{"name":"ana"}`)
		want(t, c.OK("get_node", fill(`{"id":"ana","ids":?,"property":?,"include":?}`)), "node.id", `"ana"`)
		want(t, c.OK("get_node", fill(`{"id":?,"ids":["ana",?]}`)), "[nodes.#.id,missing]", `[["ana"],[]]`)
		want(t, c.OK("list_edges", fill(`{"source_id":?,"type":?,"limit":1}`)), "count", "1")
	}
	want(t, c.OK("search", `{"query":"","type":"_fact"}`), "count", "6")
}

func TestANodeCalledNullCanStillBeReached(t *testing.T) {
	u, c := start(t)
	u.Run("call", "create_entities", `{"entities":[{"name":"null","entityType":"person","observations":[]}]}`)
	c.OK("update_node", `{"id":"null","labels":["None"]}`)
	want(t, c.OK("get_node", `{"id":"null"}`), "node.labels", `"None"`)
	want(t, c.OK("get_node", `{"ids":["null"]}`), "nodes.#.id", `["null"]`)
	c.OK("delete_node", `{"id":"null"}`)
	c.Fails("not_found", `"null"`, "get_node", `{"id":"null"}`)
}

func TestCommonNamesForArgumentsAreAccepted(t *testing.T) {
	_, c := start(t, "--tools", "all")
	want(t, c.OK("remember", `{"content":"Ana likes tea","tags":["a","b"]}`), "node.[properties.text,labels]", `["Ana likes tea","a,b"]`)
	want(t, c.OK("add_node", `{"id":"n","type":"note","tags":["a","b"],"labels":"a,b"}`), "node.labels", `"a,b"`)
	c.OK("batch", ops("update_node", `{"id":"n","tags":"c","labels":null}`))
	want(t, c.OK("get_node", `{"id":"n"}`), "node.labels", `"c"`)
	want(t, c.OK("search", `{"question":"tea","query":""}`), "count", "1")
	want(t, c.OK("recall", `{"question":"who likes tea?"}`), "found", "true")
	want(t, c.OK("ingest_document", `{"content":"# Soup\n\nBoil it."}`), "title", `"Soup"`)
	if asked := c.Call("ask", `{"query":"tea?"}`); asked.Raw != c.Call("ask", `{"question":"tea?"}`).Raw {
		t.Errorf("got %s", asked.Raw)
	}
}

func TestListsAndDictsMayBeWrittenAsInPython(t *testing.T) {
	_, c := start(t)
	addNodes(c, "person ana", "person bo")
	for given, labels := range map[string]string{
		`['work', 'urgent']`: "work,urgent", `["it's", 'a \'b\' \xe9',]`: "it's,a 'b' é", `('work',)`: "work", `{'a', 'b'}`: "a,b",
		`[work, urgent]`: "work,urgent", `[]`: "", `[wip]`: "[wip]", `[a],[b]`: "[a],[b]", `['open`: "['open",
	} {
		want(t, c.OK("update_node", `{"id":"ana","labels":%s}`, quoted(given)), "node.labels", quoted(labels))
	}
	want(t, c.OK("remember", `{"text":"They met","about":"['ana', None, 'bo']"}`), "node.about", `["ana","bo"]`)
	const dict = `{'name': 'None, True]', 'ok': True, 'n': 9007199254740993, 'more': [None, {'a': False},]}`
	want(t, c.OK("update_node", `{"id":"bo","properties":%s}`, quoted(dict)), "node.properties",
		`{"name":"None, True]","ok":true,"n":9007199254740993,"more":[null,{"a":false}]}`)
}
