package compat

import (
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

const (
	plan = `{"title":"Plan","text":"## Team\nJose Ruiz leads Atlas, which uses DuckDB.\n\n## History\nAtlas was launched on 3 March 2024."}`
	team = `{"entities":[{"name":"Jose Ruiz","type":"Person","properties":{"role":"boss","note":"leads Atlas"}},{"name":"Atlas","type":"project"},{"name":"DuckDB","type":"technology"}],
		"relations":[{"from":"Jose Ruiz","type":"works_on","to":"Atlas"},{"from":"Atlas","type":"uses","to":"DuckDB"}],
		"facts":[{"text":"Jose Ruiz leads Atlas.","about":["Jose Ruiz","Atlas"]}],"events":[]}`
	history = `{"entities":[{"name":"atlas","type":"project"}],"events":[{"text":"Atlas was launched.","about":["Atlas"],"date":"2024-03-03"}]}`
	counts  = "layers.[entities,relations,facts,events,reused,read_before]"
)

func TestExtractionIsRepairedAndIsOneChange(t *testing.T) {
	user, m := withModel(t, team[:40]+"…", strings.Replace(team, "technology", "gadget", 1), "Here it is:\n```json\n"+team+"\n```", history)
	settings := user.Env
	user.Env = nil
	owner := user.Start() // it has no model, and runs the calls of the one that has
	owner.OK("add_node", `{"id":"jr","type":"person","properties":{"name":"José Ruiz","role":"lead"}}`)
	user.Env = settings
	c := user.Start("--tools", "all")

	reply := c.OK("ingest_document", plan)
	harness.Want(t, reply, counts, "[2,2,1,1,1,0]")
	harness.Want(t, reply, "layers.[tokens.total,failed,left_out]", "[440,[],[]]")
	m.told(t, 0, "José Ruiz (person)")
	m.told(t, 1, "cut off")
	m.told(t, 2, "gadget", "must be one of")
	m.told(t, 3, "Atlas (project)")
	harness.Want(t, c.OK("get_node", `{"id":"jr"}`), "node.properties", `{"name":"José Ruiz","role":"lead","note":"leads Atlas"}`)
	harness.Want(t, c.OK("list_edges", `{"source_id":"jr"}`), "edges.#.[target_id,properties.source]", `[["atlas","doc:Plan#team"]]`)
	event := c.OK("search", `{"query":"launched","type":"_fact"}`).Get("nodes.0")
	harness.Want(t, event, "[about,valid_from,properties.kind]", `[["atlas"],"2024-03-03T00:00:00Z","event"]`)
	harness.Want(t, c.OK("get_node", `{"id":%s}`, event.Get("properties.source").Raw), "node.properties.heading", `"History"`)

	again := c.OK("ingest_document", plan)
	harness.Want(t, again, "[existing,layers.read_before,layers.tokens.requests]", "[true,2,0]")
	c.OK("undo", `{}`)
	harness.Want(t, c.OK("search", `{"query":""}`), "nodes.#.properties", `[{"name":"José Ruiz","role":"lead"}]`)
}

func TestEveryLossIsReportedAndTriedAgain(t *testing.T) {
	const flawed = `{"entities":[{"name":"Atlas","type":"project"},{"name":"Zeus","type":"person"},{"name":"March","type":"project","properties":{"url":7}}],
		"relations":[{"from":"Zeus","type":"works_on","to":"Atlas"}],"facts":["Atlas",{"text":"Pigs fly.","about":[]}],
		"events":[{"text":"Atlas was launched.","about":["Atlas"],"date":"1999"}]}`
	user, m := withModel(t, "Sorry.", `{"nodes":[]}`, `{"entities":[}`, flawed, flawed, "Sorry.")
	c := user.Start("--tools", "all")
	reply := c.OK("ingest_document", plan)
	harness.Want(t, reply, counts, "[1,0,0,0,0,0]")
	harness.Want(t, reply, "[layers.failed.#.passage,layers.left_out.#,warnings.#]", `[["doc:Plan#team"],6,2]`)

	other := user.Start()
	m.then(func() {
		if got, err := other.Try("add_node", `{"id":"db","type":"technology","properties":{"name":"DuckDB"}}`); err != nil || !got.Get("success").Bool() {
			t.Errorf("a write while the model works: %v %s", err, got.Raw)
		}
	}, team)
	harness.Want(t, c.OK("ingest_document", plan), counts, "[1,2,1,0,2,1]")
}

func TestAFailingServerIsAskedOnce(t *testing.T) {
	user, m := withModel(t)
	reply := user.Start("--tools", "all").OK("ingest_document", plan)
	harness.Want(t, reply, "[passages,layers.failed.#]", "[2,2]")
	m.then(nil)
	if len(m.requests) != 1 || strings.Contains(reply.Raw, secret) || !strings.Contains(reply.Get("warnings").Raw, "LOREGRAPH_LLM_KEY") {
		t.Errorf("after %d requests: %s", len(m.requests), reply.Raw)
	}
}
