package notes

import (
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func newReader(t *testing.T, flags ...string) writer {
	u := harness.NewUser(t)
	u.Write("vault/page.html", "<title>Harbour</title>\n<script>secret()</script>\n<p>Boats moor here.</p>")
	return writer{u, u.StartChecked(append([]string{"--tools", "default,documents"}, flags...)...)}
}

func TestIngestText(t *testing.T) {
	w := newReader(t)
	w.agent.OK("add_node", `{"id": "ana", "type": "person", "properties": {"name": "Ana Ruiz"}}`)
	const plan = `{"title": "Plan", "source": "https://example.com/plan", "text": %q}`
	const text = "Ana Ruiz leads.\n\n## Risks\nRain."
	first := w.agent.OK("ingest_document", plan, text)
	want(t, first, "[passages,mentioned]", `[2,["ana"]]`)
	id := first.Get("id").Str
	want(t, w.agent.OK("search", `{"query": "rain"}`), "nodes.0.properties.source", `"https://example.com/plan:3"`)
	same(t, w.targets(id+"#text", "_mentions"), "ana")
	same(t, w.targets(id+"#risks", "_passage_of"), id)
	want(t, w.agent.OK("ingest_document", plan, text), "existing", "true")

	want(t, w.agent.OK("ingest_document", plan, "Nobody leads."), "[replaced,passages]", `[true,1]`)
	want(t, w.agent.OK("search", `{"query": "rain"}`), "count", "0")
	same(t, w.targets(id+"#text", "_mentions"), "")
	w.agent.OK("undo", `{}`)
	same(t, w.targets(id+"#text", "_mentions"), "ana")
	w.agent.OK("undo", `{}`)
	want(t, w.agent.OK("search", `{"query": ""}`), "nodes.#.id", `["ana"]`)

	long := w.agent.OK("ingest_document", `{"text": %q}`, strings.Repeat("Filler goes here.\n", 5000)+"The end is a zebra.")
	want(t, w.agent.OK("search", `{"query": "zebra"}`), "count", "1")
	want(t, w.agent.OK("ingest_document", `{"text": "Another with no name."}`), "replaced", "")
	w.node(long.Get("id").Str)

	w.agent.Fails("invalid_argument", "either text or path", "ingest_document", `{}`)
	w.agent.Fails("invalid_argument", "either text or path", "ingest_document", `{"text": "a", "path": "b"}`)
	w.agent.Fails("invalid_argument", "no text", "ingest_document", `{"text": "<html><script>a()</script></html>"}`)
	w.agent.Fails("invalid_argument", "--allow", "ingest_document", `{"path": "vault/page.html"}`)
}

func TestMentions(t *testing.T) {
	w := newReader(t)
	for id, properties := range map[string]string{
		"jose": `{"name": "José Ruiz", "aliases": ["Pepe"]}`, "ny": `{"name": "New York"}`, "nyt": `{"title": "New York Times"}`,
		"cpp": `{"name": "C++"}`, "c": `{"name": "C"}`, "it": `{"name": "It"}`, "tokyo": `{"name": "東京"}`, "art": `{"name": "Art"}`, "node": `{"name": "Node.js"}`,
	} {
		w.agent.OK("add_node", `{"id": %q, "type": "topic", "properties": %s}`, id, properties)
	}
	for text, expected := range map[string]string{
		"JOSE\nRUIZ's **art**":           "art jose",
		"Ask Pepe.":                      "jose",
		"Not José. Ruiz is smart, a bit": "",
		"It is in C, not in New York":    "ny",
		"The New York Times likes C++.":  "cpp nyt",
		"東京で会議、node.js":                  "node tokyo",
	} {
		same(t, sorted(w.agent.OK("ingest_document", `{"text": %q}`, text).Get("mentioned")), expected)
	}
}

func TestReplacingADocumentOfAnotherTitleIsPointedOut(t *testing.T) {
	c := harness.NewUser(t).Start("--tools", "all")
	c.OK("ingest_document", `{"source":"chat with Ana","text":"# Monday\nWe chose Redis."}`)
	reply := c.OK("ingest_document", `{"source":"chat with Ana","text":"# Friday\nThe budget is 40k."}`)
	harness.Holds(t, reply.Get("warnings.0").Str, `replaces the text of "Monday"`)
}
