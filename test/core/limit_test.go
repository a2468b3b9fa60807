package core

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// The client of the harness fails any reply that is over the limit, or that
// does not fit its tool's schema. These tests push each tool to that limit.
const replyLimit = 36_000

// crowd is a memory in which every kind of reply would be too long.
type crowd struct {
	*harness.Client
	random *rand.Rand
	ids    []string
	// texts holds the text of each fact about the node "hub", by id.
	texts map[string]string
}

// text returns about size bytes, of characters that JSON escapes or UTF-8 spells in several bytes.
func (c *crowd) text(size int) string {
	pieces := []string{"word ", "a", `"`, `\`, "\n", "\x01", "é", "会", "🙂", "\u2028", "<", ":"}
	pieces = pieces[:1+c.random.IntN(len(pieces))]
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(pieces[c.random.IntN(len(pieces))])
	}
	return text.String()
}

func newCrowd(t *testing.T, seed uint64) *crowd {
	_, client := start(t, "--tools", "all")
	c := &crowd{Client: client, random: rand.New(rand.NewPCG(seed, 1)), texts: map[string]string{}}
	pairs := []string{"add_node", `{"id":"hub","type":"project"}`}
	for i := range 120 {
		id := fmt.Sprintf("%03d%s", i, strings.Repeat("x", 200+c.random.IntN(300)))
		properties := fmt.Sprintf(`{"name":"word twin %d","note":%s}`, i/2, quoted(c.text(1<<c.random.IntN(14))))
		factID := fmt.Sprint("fact", i)
		c.ids = append(c.ids, id)
		c.texts[factID] = fmt.Sprint("word ", i, " ", strings.Repeat("said ", 50+c.random.IntN(100)))
		pairs = append(pairs,
			"add_node", fmt.Sprintf(`{"id":%q,"type":"person","labels":"pinned,l%s","properties":%s}`, id, strings.Repeat("l", 4000*c.random.IntN(2)), properties),
			"add_edge", fmt.Sprintf(`{"id":"edge%d","type":"works_on","source_id":%q,"target_id":"hub","properties":%s}`, i, id, properties),
			"remember", fmt.Sprintf(`{"id":%q,"text":%q,"about":["hub"]}`, factID, c.texts[factID]))
	}
	c.OK("batch", ops(pairs...))
	// One item that is longer than a reply, and has no long value to shorten.
	c.OK("remember", `{"id":"wide","text":"word of all","about":%s}`, c.idList())
	return c
}

func (c *crowd) idList() string { return `["` + strings.Join(c.ids, `","`) + `"]` }

// pages returns the list at path of every page, which it reaches by raising offset by count.
func (c *crowd) pages(tool, arguments, path string) (items []gjson.Result) {
	c.T.Helper()
	for more := true; more; {
		page := c.OK(tool, `{%s,"offset":%d}`, arguments, len(items))
		shown := page.Get(path).Array()
		if count := page.Get("count"); len(shown) == 0 || (count.Exists() && int(count.Int()) != len(shown)) {
			c.T.Fatalf("%s at %d shows %d items, and counts %s", tool, len(items), len(shown), count)
		}
		items = append(items, shown...)
		more = page.Get("has_more").Bool()
	}
	return items
}

// joined returns the text at path of every page, which it reaches by next_offset.
func (c *crowd) joined(tool, arguments, path string) string {
	var whole strings.Builder
	for offset := "0"; offset != "" && offset != "null"; {
		page := c.OK(tool, `{%s"offset":%s}`, arguments, offset)
		whole.WriteString(page.Get(path).Str)
		offset = page.Get("next_offset").Raw
	}
	return whole.String()
}

func TestPagesWithinTheLimitSkipAndRepeatNothing(t *testing.T) {
	c := newCrowd(t, 1)
	for _, list := range []struct {
		tool, arguments, path string
		total                 int
	}{
		{"search", `"query":"","limit":100`, "nodes.#.id", 242},
		{"search", `"query":"word","limit":100,"detail":"subgraph","explain":true,"type":"person"`, "nodes.#.id", 120},
		{"list_edges", `"limit":200,"type":"works_on"`, "edges.#.id", 120},
		{"timeline", `"id":"hub","limit":500`, "events.#.id", 241},
		{"history", `"change":1,"limit":1000`, "items.#.id", 481},
		{"query", `"nodes":{"p":{"type":"person"}},"limit":200`, "rows.#.p.id", 120},
		{"dreaming", `"focus":"nodes","edge_cap":20`, "nodes.#.id", 242},
	} {
		seen := map[string]bool{}
		items := c.pages(list.tool, list.arguments, list.path)
		for _, id := range items {
			seen[id.Str] = true
		}
		if len(items) != list.total || len(seen) != list.total {
			t.Errorf("%s {%s}: %d items, %d of them distinct, want %d", list.tool, list.arguments, len(items), len(seen), list.total)
		}
	}
	for _, fact := range c.pages("search", `"query":"said","type":"_fact","limit":100`, "nodes") {
		if id := fact.Get("id").Str; id != "wide" && fact.Get("properties.text").Str != c.texts[id] {
			t.Fatalf("a fact of ordinary length was cut: %s", fact.Raw)
		}
	}
	for range 6 {
		key, value := "k"+c.text(1<<c.random.IntN(15)), c.text(80_000)
		c.OK("add_node", `{"id":"long","type":"note","properties":{%s:%s}}`, quoted(key), quoted(value))
		if c.joined("get_node", `"id":"long","property":`+quoted(key)+",", "value") != value {
			t.Errorf("the pages of a value do not join, with a key of %d bytes", len(key))
		}
		if all := gjson.Parse(c.joined("get_node", `"id":"long",`, "value")).Map(); all[key].Str != value {
			t.Error("the pages of all properties do not join")
		}
		c.OK("delete_node", `{"id":"long"}`)
	}
	var types []string
	for i := range 400 {
		types = append(types, fmt.Sprintf(`kind%d: {description: '%s'}`, i, strings.Repeat(`会"`, 40)))
	}
	patch(c.Client, "nodes: {"+strings.Join(types, ", ")+"}")
	if got := strings.Count(c.joined("get_schema", "", "yaml"), "会"); got != 400*40 {
		t.Errorf("the pages of the schema hold %d of its characters", got)
	}
	read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "loregraph://schema"})
	harness.Must(t, err)
	holds(t, read.Contents[0].Text, "# Cut here; get_schema with offset")
}

func TestEveryToolAnswersWithinTheLimit(t *testing.T) {
	c := newCrowd(t, 2)
	long := quoted("word " + c.text(100_000))
	var keys, types, skills []string
	for i := range 2000 {
		keys = append(keys, fmt.Sprintf(`"k%d":1`, i))
		types = append(types, fmt.Sprintf("a_type_with_a_long_name_%d: {description: d}", i))
	}
	for i := range 80 {
		name := fmt.Sprint(strings.Repeat("s", 100), i)
		c.OK("register_skill", `{"name":%q,"precondition":[{"key":"at","op":"eq","value":%d}],"effect":[{"key":"at","op":"add","value":1}]}`, name, i)
		c.OK("set_constraint", `{"kind":"gate","skill":"other%d","reason":%q}`, i, strings.Repeat("r", 400))
		skills = append(skills, name)
	}
	calls := [][2]string{
		{"add_node", `{"id":"_bootstrap","type":"note","properties":{"a":` + long + `,` + strings.Join(keys, ",") + `}}`},
		{"update_node", `{"id":"hub","labels":` + quoted(strings.Repeat("\x01", 8000)) + `,"properties":{"a":` + long + `}}`},
		{"add_edge", `{"id":"e","type":"knows","source_id":"hub","target_id":"hub","properties":{"a":` + long + `}}`},
		{"update_edge", `{"id":"e","properties":{"b":` + long + `}}`},
		{"remember", `{"text":` + long + `,"about":` + c.idList() + `}`},
		{"batch", ops(slices.Repeat([]string{"add_node", `{"type":"Persons"}`}, 3000)...)},
		{"ingest_document", `{"text":` + long + `}`},
		{"bootstrap", `{}`},
		{"set_context", `{"id":"hub"}`},
		{"get_node", `{"ids":` + c.idList() + `,"include":["edges","facts"]}`},
		{"get_node", `{"ids":` + strings.ReplaceAll(c.idList(), "x", "y") + `}`},
		{"search", `{"query":"word","limit":100,"detail":"subgraph"}`},
		{"recall", `{"query":"word said","budget":1000000}`},
		{"recall", `{"query":"word","budget":1000000,"scope":"global"}`},
		{"related", `{"id":"hub","limit":100}`},
		{"list_edges", `{"limit":200}`},
		{"timeline", `{"id":"hub","limit":500}`},
		{"traverse", `{"id":"hub","limit":500}`},
		{"find_path", `{"from":"hub","to":"wide"}`},
		{"query", `{"nodes":{"` + strings.Repeat("n", 512) + `":{"id":"wide"}}}`},
		{"overview", `{"limit":50}`},
		{"dreaming", `{"focus":"issues","limit":200}`},
		{"checkup", `{}`},
		{"upkeep", `{}`},
		{"list_memories", `{}`},
		{"open_page", `{"id":"hub"}`},
		{"apply_schema", `{"yaml":"nodes: {` + strings.Join(types, ", ") + `}"}`},
		{"get_schema", `{}`},
		{"history", `{"limit":1000}`},
		{"history", `{"id":"hub"}`},
		{"merge_nodes", `{"keep":"` + c.ids[0] + `","merge":["` + strings.Join(c.ids[1:], `","`) + `"]}`},
		{"undo", `{}`},
		{"delete_edge", `{"id":"e"}`},
		{"delete_node", `{"id":"hub"}`},
		{"set_world_state", `{"state":{"at":0,` + strings.Join(keys, ",") + `}}`},
		{"get_world_state", `{}`},
		{"register_skill", `{"name":"wordy","description":` + quoted(c.text(900)) + `,"effect":[{"key":"z","op":"set","value":1}]}`},
		{"set_constraint", `{"kind":"forbidden","skill":"wordy"}`},
		{"plan", `{"goal":[{"key":"at","op":"eq","value":80}]}`},
		{"apply_action", `{"skill":"` + skills[0] + `"}`},
		{"report_result", `{"skill":"` + skills[0] + `","success":true}`},
		{"replay", `{}`},
		{"extract_skills", `{}`},
	}
	called := map[string]bool{"ask": true, "dismiss": true} // the one needs a model, and the other gives two short fields
	for _, call := range calls {
		called[call[0]] = true
		reply := c.OK(call[0], call[1])
		if call[0] == "recall" && reply.Get("truncated").Bool() {
			t.Errorf("recall's largest budget does not fit: %s", reply.Get("truncation"))
		}
		for _, list := range []string{"nodes", "edges", "events", "rows", "changes", "steps", "communities"} {
			if count, items := reply.Get("count"), reply.Get(list); count.Exists() && items.IsArray() {
				want(t, reply, list+".#", count.Raw)
				break
			}
		}
	}
	for tool, err := range c.Tools(t.Context(), nil) {
		harness.Must(t, err)
		if !called[tool.Name] {
			t.Errorf("no call pushes %s to the limit", tool.Name)
		}
		// A failure repeats what was given, so give each argument too much.
		c.Call(tool.Name, `{%s:1}`, long)
		for name := range tool.InputSchema.(map[string]any)["properties"].(map[string]any) {
			c.Call(tool.Name, `{%q:{"a":%s}}`, name, long)
		}
	}
	for _, address := range []string{"schema", "bootstrap", "nodes", "facts", "edges", "nodes/wide"} {
		read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "loregraph://" + address})
		harness.Must(t, err)
		if size := len(read.Contents[0].Text); size > replyLimit {
			t.Errorf("the resource %s takes %d bytes", address, size)
		}
	}
}

func TestACommandShowsMoreThanAModelIsSent(t *testing.T) {
	u, c := start(t)
	text := strings.Repeat("a", 50_000)
	c.OK("add_node", `{"id":"long","type":"note","properties":{"a":%q}}`, text)
	want(t, u.Run("get", "long", "--json").JSON(), "node.properties.a", quoted(text))
	want(t, u.Run("call", "get_node", `{"id":"long"}`).JSON(), "truncated", "true")
}
