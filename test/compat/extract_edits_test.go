package compat

import (
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestADocumentKeepsNoIDOfAPurgedNode(t *testing.T) {
	user := modelServer(t, literalModel)
	c := user.Start("--tools", "all")
	c.OK("add_node", `{"id":"zelda-quorn","type":"person","properties":{"name":"Ana"}}`)
	c.OK("ingest_document", `{"title":"Plan","text":"## A\nAna is the boss. Ana works on Atlas.\n## B\nBeta is up."}`)
	harness.Want(t, c.OK("get_node", `{"id":"zelda-quorn"}`), "node.properties.role", `"boss"`)
	user.Run("purge", "zelda-quorn", "--yes")

	if shown := c.OK("get_node", `{"id":"doc:Plan"}`).Raw + c.OK("history", `{"id":"doc:Plan"}`).Raw; strings.Contains(shown, "zelda") {
		t.Errorf("the id is still in %s", shown)
	}
	harness.Want(t, c.OK("ingest_document", `{"title":"Plan","text":"## A\nAlpha is up."}`), "layers.read_before", "0")
	if got := currentFacts(c); got != "Alpha is up." {
		t.Errorf("the facts are %q", got)
	}
}

func TestAnEditedEdgeOutlivesItsPassage(t *testing.T) {
	c := modelServer(t, literalModel).Start("--tools", "all")
	c.OK("ingest_document", `{"title":"Plan","text":"Ana works on Atlas. Ana works on Borealis. Ana works on Cirrus. Ana works on Dune."}`)
	for target, edit := range map[string]string{
		"atlas":    `"properties":{"source":"Ana said so"}`,
		"borealis": `"properties":{"hours":8}`,
		"cirrus":   `"valid_from":"2020-01-01"`,
	} {
		c.OK("update_edge", `{"id":%s,%s}`, c.OK("list_edges", `{"source_id":"ana","target_id":%q}`, target).Get("edges.0.id").Raw, edit)
	}
	c.OK("ingest_document", `{"title":"Plan","text":"Beta is up."}`)
	edges := c.OK("list_edges", `{"source_id":"ana"}`)
	harness.Want(t, edges, `[edges.#,edges.#(target_id=="dune")#]`, `[3,[]]`)
}

func TestAnEdgeThatTookAnothersPlaceEndsWithItsPassage(t *testing.T) {
	c := modelServer(t, literalModel).Start("--tools", "all")
	c.OK("apply_schema", `{"yaml":"edges: {works_on: {single: true}}"}`)
	c.OK("ingest_document", `{"title":"Old","text":"Ana works on Atlas."}`)
	c.OK("ingest_document", `{"title":"Plan","text":"Ana works on Borealis."}`)
	c.OK("ingest_document", `{"title":"Plan","text":"Beta is up."}`)
	harness.Want(t, c.OK("list_edges", `{"source_id":"ana","target_id":"borealis"}`), "edges", "[]")
}

func TestClaimsFollowAMerge(t *testing.T) {
	c := modelServer(t, literalModel).Start("--tools", "all")
	c.OK("ingest_document", `{"title":"Plan","text":"Ana is the boss. Ana works on Atlas. Ana works on Borealis."}`)
	c.OK("add_node", `{"id":"ruiz","type":"person","properties":{"name":"Ana"}}`)
	c.OK("merge_nodes", `{"keep":"ruiz","merge":["ana"]}`)
	harness.Want(t, c.OK("get_node", `{"id":"ruiz"}`), "node.properties.role", `"boss"`)
	c.OK("ingest_document", `{"title":"Plan","text":"Ana works on Atlas."}`)
	harness.Want(t, c.OK("get_node", `{"id":"ruiz"}`), "node.properties.role", "")
	harness.Want(t, c.OK("list_edges", `{"source_id":"ruiz"}`), "edges.#.target_id", `["atlas"]`)
}
