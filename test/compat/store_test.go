package compat

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func readGraph(c *harness.Client) gjson.Result {
	c.T.Helper()
	return gjson.Parse(call(c, "read_graph", "{}").Text)
}

func TestEntitiesAreNodesThatUndoTakesBack(t *testing.T) {
	c := harness.NewUser(t).StartChecked("--tools", "compat,default")
	call(c, "create_entities", `{"entities":[{"name":"Ana","entityType":"Person","observations":["Likes tea","Plays chess"]},
		{"name":"Ana","entityType":"robot","observations":["Likes tea","Lives in Lima"]}]}`)
	call(c, "create_relations", `{"relations":[{"from":"Ana","to":"Atlas","relationType":"Works On"}]}`)
	whole := readGraph(c)
	harness.Want(t, whole, "entities", `[{"name":"Ana","entityType":"Person","observations":["Likes tea","Plays chess","Lives in Lima"]}]`)
	harness.Want(t, c.OK("get_node", `{"id":"Ana"}`), "node.[type,properties]", `["person",{"name":"Ana","entityType":"Person"}]`)
	harness.Want(t, c.OK("list_edges", `{"type":"works_on"}`), "edges.#.target_id", `["Atlas"]`)
	harness.Want(t, c.OK("search", `{"query":"chess","type":"_fact"}`), "count", "1")

	call(c, "delete_entities", `{"entityNames":["Ana"]}`)
	harness.Want(t, c.OK("search", `{"query":""}`), "count", "0")
	harness.Want(t, c.OK("history", `{}`), "changes.#.op", `["delete_entities","create_relations","create_entities"]`)
	c.OK("undo", `{}`)
	if got := readGraph(c); got.Raw != whole.Raw {
		t.Errorf("after undo: %s\nwant %s", got.Raw, whole.Raw)
	}

	for _, name := range []string{"", strings.Repeat("n", 513)} {
		if got := call(c, "create_entities", `{"entities":[{"name":"Bo","entityType":"x","observations":[]},{"name":"`+name+`","entityType":"x","observations":[]}]}`); !got.Failed {
			t.Errorf("a name of %d bytes was taken", len(name))
		}
	}
	harness.Want(t, readGraph(c), "entities.#", "1")
}

func TestNativeNodesAppearAsEntities(t *testing.T) {
	c := harness.NewUser(t).StartChecked("--tools", "compat,default")
	c.OK("add_node", `{"id":"ana","type":"person","properties":{"name":"Ana","role":"lead"}}`)
	c.OK("add_node", `{"id":"atlas","type":"project"}`)
	c.OK("add_node", `{"id":"gone","type":"project","valid_to":"2020-01-01"}`)
	c.OK("add_edge", `{"type":"works_on","source_id":"ana","target_id":"atlas"}`)
	c.OK("add_edge", `{"type":"works_on","source_id":"ana","target_id":"gone","valid_to":"2020-01-01"}`)
	c.OK("remember", `{"text":"The port is 5432","key":"port","about":["atlas"]}`)
	c.OK("remember", `{"id":"port","text":"The port is 6543","key":"port","about":["atlas"]}`)
	c.OK("remember", `{"text":"Ana began Atlas","about":["ana","atlas"]}`)
	harness.Want(t, readGraph(c), "entities.#.observations", `[["name: Ana","role: lead","Ana began Atlas"],["The port is 6543","Ana began Atlas"]]`)
	harness.Want(t, readGraph(c), "relations", `[{"from":"ana","to":"atlas","relationType":"works_on"}]`)

	call(c, "delete_observations", `{"deletions":[{"entityName":"ana","observations":["role: lead","Ana began Atlas"]}]}`)
	call(c, "delete_entities", `{"entityNames":["port"]}`)
	if got := call(c, "create_entities", `{"entities":[{"name":"port","entityType":"x","observations":[]}]}`); !got.Failed {
		t.Error("an entity took the place of a fact")
	}
	call(c, "create_entities", `{"entities":[{"name":"gone","entityType":"project","observations":["It is back"]}]}`)
	harness.Want(t, readGraph(c), "entities.#.observations", `[["name: Ana"],["The port is 6543","Ana began Atlas"],["It is back"]]`)
}

func TestWhatIsOnOffer(t *testing.T) {
	user := harness.NewUser(t)
	const ana = `{"entities":[{"name":"Ana","entityType":"person","observations":[]}]}`
	if got := user.Run("call", "create_entities", ana).Stdout; got != ana+"\n" {
		t.Errorf("call printed %s", got)
	}
	user.Refused("no entity has the name", "call", "add_observations", `{"observations":[{"entityName":"Bo","contents":[]}]}`)
	user.Refused("not offered", "call", "read_graph", "--tools", "all")

	reader := user.Start("--tools", "compat", "--read-only")
	listed, err := reader.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	harness.Want(t, gjson.Parse(encode(listed)), "tools.#.name", `["open_nodes","read_graph","search_nodes"]`)
	if got := call(reader, "delete_entities", `{"entityNames":["Ana"]}`); !got.Failed || !strings.Contains(got.Text, "read-only") {
		t.Errorf("a read-only server answered %+v", got)
	}
	harness.Want(t, readGraph(reader), "entities.#", "1")
	if text := reader.InitializeResult().Instructions; !strings.Contains(text, "search_nodes") || strings.Contains(text, "create_entities") || strings.Contains(text, "add_node") {
		t.Errorf("the instructions do not fit the tools: %s", text)
	}
}
