package core

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

const coreTools = "add_edge add_node apply_schema bootstrap delete_edge delete_node dreaming get_node get_schema list_edges search update_edge update_node"

func listTools(c *harness.Client) gjson.Result {
	c.T.Helper()
	list, err := c.ListTools(c.T.Context(), nil)
	if err != nil {
		c.T.Fatal(err)
	}
	text, _ := json.Marshal(list.Tools)
	return gjson.ParseBytes(text)
}

func TestCoreToolsOnTheOldestAndNewestProtocol(t *testing.T) {
	for _, protocol := range []string{"2024-11-05", ""} {
		t.Run("protocol "+protocol, func(t *testing.T) {
			t.Parallel()
			u := harness.NewUser(t)
			c := harness.Connect(t, u.Command("--tools", "core"), harness.Options{Protocol: protocol, Name: "desk"})
			if got := c.InitializeResult().ProtocolVersion; (protocol != "" && got != protocol) || (protocol == "" && got < "2026") {
				t.Errorf("protocol %s", got)
			}
			wantSet(t, listTools(c), "#.name", coreTools)
			want(t, c.Call("bootstrap", `{}`), "success", "false")
			want(t, c.OK("add_node", `{"id":"_bootstrap","type":"anything","properties":{"user":7}}`), "warnings", "")
			want(t, c.OK("bootstrap", `{}`), "bootstrap.properties", `{"user":7}`)
			want(t, c.OK("add_node", `{"id":"ana","type":"person","labels":"a, b","properties":{"name":"Ana","note":"x"}}`), "change", "2")
			c.Fails("conflict", "update_node", "add_node", `{"id":"ana","type":"person"}`)
			updated := c.OK("update_node", `{"id":"ana","labels":"","properties":{"role":"lead"},"remove":["note"]}`)
			want(t, updated, "node.{labels,properties}", `{"labels":"","properties":{"name":"Ana","role":"lead"}}`)
			other := c.OK("add_node", `{"type":"project"}`).Get("node.id").Str
			c.OK("add_edge", `{"id":"e","type":"works_on","source_id":"ana","target_id":%q,"properties":{"a":1,"b":2}}`, other)
			c.OK("add_edge", `{"id":"loop","type":"knows","source_id":"ana","target_id":"ana"}`)
			c.OK("add_edge", `{"id":"back","type":"created_by","source_id":%q,"target_id":"ana"}`, other)
			want(t, c.OK("update_edge", `{"id":"e","properties":{"c":3},"remove":["a"]}`), "edge.properties", `{"b":2,"c":3}`)
			want(t, c.OK("list_edges", `{"source_id":"ana","limit":1}`), "[count,has_more,edges.0.id]", `[1,true,"loop"]`)
			want(t, c.OK("list_edges", `{"offset":1}`), "edges.#.id", `["loop","e"]`)
			want(t, c.OK("list_edges", `{"target_id":"ana","type":"created_by"}`), "edges.#.id", `["back"]`)
			want(t, c.OK("search", `{"query":"lead"}`), "nodes.#.id", `["ana"]`)
			want(t, c.OK("dreaming", `{}`), "total", "3")
			want(t, patch(c, "nodes: {place: {description: A town}}"), "revision", "1")
			holds(t, c.OK("get_schema", `{}`).Get("yaml").Str, "A town")
			want(t, c.OK("delete_edge", `{"id":"back"}`), "id", `"back"`)
			want(t, c.OK("delete_node", `{"id":"ana"}`), "deleted_edges", "2")
			c.Fails("not_found", "search", "get_node", `{"id":"ana"}`)
			want(t, u.Run("history", "--json", "--limit", "1").JSON(), "changes.0.[client,op]", `["desk","delete_node"]`)
		})
	}
}

func TestSchemasSuitEveryClient(t *testing.T) {
	_, c := start(t, "--tools", "all,compat")
	var visit func(name string, s gjson.Result)
	visit = func(name string, s gjson.Result) {
		if s.Get("type").IsArray() || s.Get(`\$ref`).Exists() || (s.Get("type").Str == "object" && !s.Get("properties").IsObject()) ||
			(s.Get("type").Str == "array" && !s.Get("items").Exists()) {
			t.Errorf("%s: %s", name, s.Raw)
		}
		for key, child := range s.Get("properties").Map() {
			visit(name+"."+key, child)
		}
		if s.Get("items").Exists() {
			visit(name+"[]", s.Get("items"))
		}
	}
	for _, tool := range listTools(c).Array() {
		name := tool.Get("name").Str
		visit(name, tool.Get("inputSchema"))
		visit(name, tool.Get("outputSchema"))
		if !tool.Get("outputSchema").Exists() || tool.Get("annotations.readOnlyHint").Bool() == tool.Get("annotations.destructiveHint").Exists() {
			t.Errorf("%s lacks an output schema or annotations", name)
		}
		// A model copies the example, so it must be right.
		_, example, found := strings.Cut(tool.Get("description").Str, "Example")
		var arguments any
		if !found {
			t.Errorf("%s has no example", name)
		} else if text, ok := strings.CutPrefix(example, ": {"); ok {
			if err := json.NewDecoder(strings.NewReader("{" + text)).Decode(&arguments); err != nil {
				t.Errorf("the example of %s: %v", name, err)
			}
			if err := jsonschema.MustCompileString("mem:///"+name, tool.Get("inputSchema").Raw).Validate(arguments); err != nil {
				t.Errorf("the example of %s: %v", name, err)
			}
		}
	}
}

func TestTheDefaultToolListStaysSmall(t *testing.T) {
	_, c := start(t)
	list, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tool := range list.Tools {
		tool.OutputSchema = nil
	}
	if text, _ := json.Marshal(list); len(text) >= 18_000 {
		t.Errorf("tools/list takes %d bytes", len(text))
	}
	wantSet(t, listTools(c), "#.name", "add_edge add_node apply_schema batch bootstrap delete_edge delete_node dismiss dreaming find_path get_node "+
		"get_schema history list_edges list_memories merge_nodes open_page overview query recall remember search set_context timeline traverse undo update_edge update_node")
}

func TestReadOnlyRefusesEveryWriteAndGovernsOnlyItsOwnClient(t *testing.T) {
	u, reader := start(t, "--read-only", "--tools", "all")
	reader.OK("search", `{"query":""}`) // it is now the owner
	writer := u.Start("--tools", "all")
	addNodes(writer, "person ana")
	want(t, listTools(reader), "#(annotations.readOnlyHint!=true)#.name", "[]")
	for _, tool := range listTools(writer).Array() {
		if !tool.Get("annotations.readOnlyHint").Bool() {
			reader.Fails("read_only", "--read-only", tool.Get("name").Str, `{"id":"ana"}`)
		}
	}
	want(t, reader.OK("history", `{}`), "count", "1")
	want(t, listTools(u.Start("--tools", "readonly")), "#(annotations.readOnlyHint!=true)#.name", "[]")
}

func TestAToolThatIsNotOfferedSaysWhy(t *testing.T) {
	u, c := start(t, "--tools", "core")
	for tool, hint := range map[string]string{"batch": "--tools", "serch": `"search"`, "purge": "no tool"} {
		if _, err := c.Try(tool, `{}`); err == nil || !strings.Contains(err.Error(), hint) {
			t.Errorf("%s: %v", tool, err)
		}
	}
	u.Refused(`"core"`, "--tools", "cor")
}

func TestPromptsAndInstructionsFitTheTools(t *testing.T) {
	u, c := start(t)
	holds(t, c.InitializeResult().Instructions, "remember")
	for name, tool := range map[string]string{"setup": "_bootstrap", "orient": "bootstrap", "recall": "My question: why?", "persist": "batch"} {
		got, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: name, Arguments: map[string]string{"question": "why?"}})
		if err != nil {
			t.Fatal(err)
		}
		holds(t, got.Messages[0].Content.(*mcp.TextContent).Text, tool)
	}
	core := u.Start("--tools", "core")
	list, err := core.ListPrompts(t.Context(), nil)
	if err != nil || len(list.Prompts) != 1 || strings.Contains(core.InitializeResult().Instructions, "remember") {
		t.Errorf("the core set is told of more than it has: %v, %v", list, err)
	}
}

func TestResources(t *testing.T) {
	_, c := start(t)
	read := func(uri string) string {
		t.Helper()
		got, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil {
			t.Fatalf("%s: %v", uri, err)
		}
		return got.Contents[0].Text
	}
	c.OK("batch", `{"ops":[`+strings.Repeat(`{"tool":"add_node","args":{"type":"note"}},`, 119)+`{"tool":"add_node","args":{"id":"a/b é","type":"note"}}]}`)
	c.OK("remember", `{"id":"f","text":"It has a slash","about":["a/b é"]}`)
	holds(t, read("loregraph://schema"), "revision: 0\n")
	holds(t, read("loregraph://bootstrap"), "_bootstrap")
	want(t, gjson.Parse(read("loregraph://nodes/a%2Fb%20%C3%A9")), "facts.#.id", `["f"]`)
	want(t, gjson.Parse(read("loregraph://facts")), "nodes.#.id", `["f"]`)
	want(t, gjson.Parse(read("loregraph://edges")), "count", "1")
	first := gjson.Parse(read("loregraph://nodes"))
	want(t, gjson.Parse(read(first.Get("next").Str)), "[count,next]", "[21]")
	if _, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "loregraph://nodes/nobody"}); err == nil {
		t.Error("a node that does not exist was read")
	}
}
