// Package compat tests the compat tools and the tools that use a model, through the built binary.
package compat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/test/internal/harness"
)

// official starts the official server on a file.
func official(t *testing.T, file string) *harness.Client {
	t.Helper()
	program := harness.Tool(t, cmp.Or(os.Getenv("LOREGRAPH_TEST_OFFICIAL"), "mcp-server-memory"))
	cmd := exec.Command(program)
	cmd.Env = append(os.Environ(), "MEMORY_FILE_PATH="+file)
	return harness.Connect(t, cmd, harness.Options{Protocol: "2025-06-18"})
}

// answer is all that a client can see of a reply.
type answer struct {
	Text, Structured string
	Failed           bool
}

func call(c *harness.Client, tool, arguments string) answer {
	c.T.Helper()
	result, err := c.CallTool(c.T.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil || len(result.Content) != 1 {
		c.T.Fatalf("%s %s: %v, %+v", tool, arguments, err, result)
	}
	return answer{result.Content[0].(*mcp.TextContent).Text, encode(result.StructuredContent), result.IsError}
}

func encode[T any](v T) string {
	text, _ := json.Marshal(v)
	return string(text)
}

var (
	names = []string{"Ana", "ana", " Ana ", "José Ruiz", "İstanbul", "ΟΔΟΣ", "東京", `say "hi"`, "a/b\\c", "🙂", "_fact", "<b>&", "Nobody"}
	kinds = []string{"person", "Person", "people", "Design Decision", "design_decision", "_fact", "", " ", "placeholder", "uses", "USES", "works at"}
	notes = []string{
		"Likes tea", "likes tea", "", " ", "line\none\ttwo\r\b\f", "a\x00b\x7f", "a\u2028b\u2029", `\u2028`, "Straße", "STRASSE",
		"100% _sure_", `{"json": [1]}`, "name: Ana", "ΣΟΦΟΣ", strings.Repeat("long ", 3000),
	}
	queries = []string{"", "ana", "TEA", "é", "i̇s", "is", "ος", "οσ", "ß", "ss", "_", "%", "person", "decision", "\n", " ", "name", "entity", "tea ana"}
	junk    = []string{`null`, `1`, `true`, `"[]"`, `{}`, `[null]`, `[[]]`, `[{"name":1,"from":"a"}]`}
)

// dice writes random arguments, a few of them malformed.
type dice struct{ *rand.Rand }

func (d dice) one(from []string) string { return encode(from[d.IntN(len(from))]) }

func (d dice) list(item func() string) string {
	items := make([]string, d.IntN(5))
	for i := range items {
		items[i] = item()
	}
	return "[" + strings.Join(items, ",") + "]"
}

func (d dice) some(from []string) string { return d.list(func() string { return d.one(from) }) }

func (d dice) object(pairs ...string) string {
	var members []string
	for pair := range slices.Chunk(pairs, 2) {
		switch d.IntN(150) {
		case 0:
			continue
		case 1:
			pair[1] = junk[d.IntN(len(junk))]
		case 2, 3:
			members = append(members, fmt.Sprintf(`%q:7`, strings.ToUpper(pair[0])))
		}
		members = append(members, fmt.Sprintf("%q:%s", pair[0], pair[1]))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (d dice) call() (tool, arguments string) {
	relation := func() string {
		return d.object("from", d.one(names[:4]), "to", d.one(names), "relationType", d.one(kinds[4:]))
	}
	observations := func(key string) func() string {
		return func() string { return d.object("entityName", d.one(names[:8]), key, d.some(notes)) }
	}
	switch d.IntN(14) {
	case 0, 1, 2:
		// One name twice in one call is a known difference, with a test of its own.
		order := d.Perm(len(names) - 1)
		return "create_entities", d.object("entities", d.list(func() string {
			name := names[order[0]]
			order = order[1:]
			return d.object("name", encode(name), "entityType", d.one(kinds), "observations", d.some(notes))
		}))
	case 3, 4:
		return "create_relations", d.object("relations", d.list(relation))
	case 5, 6:
		return "add_observations", d.object("observations", d.list(observations("contents")))
	case 7:
		return "delete_entities", d.object("entityNames", d.some(names))
	case 8:
		return "delete_observations", d.object("deletions", d.list(observations("observations")))
	case 9:
		return "delete_relations", d.object("relations", d.list(relation))
	case 10:
		return "read_graph", "{}"
	case 11:
		return "open_nodes", d.object("names", d.some(names))
	default:
		return "search_nodes", d.object("query", d.one(queries))
	}
}

func TestRepliesMatchTheOfficialServer(t *testing.T) {
	user := harness.NewUser(t)
	file := user.Write("memory.jsonl", `{"type":"relation","from":"Ana","to":"東京","relationType":"Lives In"}
{"type":"entity","name":"José Ruiz","entityType":"Design Decision","observations":["Straße","Likes tea"],"version":2}
{"type":"entity","name":"Ana","entityType":"Person","observations":["likes tea"]}`)
	user.Run("import", file)
	theirs := official(t, file)
	owner := user.Start("--tools", "compat")
	if got, want := call(owner, "read_graph", "{}"), call(theirs, "read_graph", "{}"); got != want {
		t.Fatalf("after the import: %s\nwant %s", got.Structured, want.Structured)
	}
	ours := []*harness.Client{owner, user.Start("--tools", "compat")} // the second forwards
	d := dice{rand.New(rand.NewPCG(1, 2))}
	failures, longest := 0, 0
	for i := range 800 {
		if i == 600 { // order must outlive a restart
			_, _ = ours[0].Close(), ours[1].Close()
			ours = []*harness.Client{user.Start("--tools", "compat")}
		}
		tool, arguments := d.call()
		want, got := call(theirs, tool, arguments), call(ours[i%len(ours)], tool, arguments)
		if got.Failed && want.Failed && got.Text != "" { // each server has its own words for a failure
			want.Text = got.Text
		}
		if got != want {
			shorten := strings.NewReplacer("long ", "").Replace
			t.Fatalf("call %d: %s %s\n got %s\nwant %s", i, tool, shorten(arguments), shorten(encode(got)), shorten(encode(want)))
		}
		longest = max(longest, len(got.Text))
		if got.Failed {
			failures++
		}
	}
	if failures < 20 || failures > 200 || longest < 60_000 {
		t.Errorf("the calls cover too little: %d failures, and a longest reply of %d bytes", failures, longest)
	}
	read := func(c *harness.Client) string {
		result, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "memory://knowledge-graph"})
		if err != nil {
			t.Fatal(err)
		}
		return encode(result.Contents)
	}
	if read(ours[0]) != read(theirs) {
		t.Error("the knowledge-graph resources differ")
	}
	user.Run("check")
}

// shape is a JSON Schema without its prose.
type shape struct {
	Type       string
	Properties map[string]shape
	Items      *shape
	Required   []string
}

func TestToolsMatchTheOfficialServer(t *testing.T) {
	type listing struct {
		Title                     string
		InputSchema, OutputSchema shape
		Annotations               struct{ ReadOnlyHint, DestructiveHint, IdempotentHint, OpenWorldHint bool }
	}
	list := func(c *harness.Client) map[string]listing {
		listed := map[string]listing{}
		for tool, err := range c.Tools(t.Context(), nil) {
			var l listing
			if err := cmp.Or(err, json.Unmarshal([]byte(encode(tool)), &l)); err != nil {
				t.Fatal(err)
			}
			listed[tool.Name] = l
		}
		return listed
	}
	if got, want := list(harness.NewUser(t).Start("--tools", "compat")), list(official(t, filepath.Join(t.TempDir(), "memory.jsonl"))); len(want) != 9 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %s\nwant %s", encode(got), encode(want))
	}
}
