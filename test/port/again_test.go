package port

import (
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/test/internal/harness"
)

const renames = `{"yaml":"migrations: [{rename_node: {from: person, to: colleague}}, {rename_edge: {from: works_on, to: builds}}]"}`

// unmovedBy imports files again, which must add nothing to the graph.
func (s store) unmovedBy(paths ...string) {
	s.t.Helper()
	before := s.picture()
	for _, path := range paths {
		counts(s.t, s.ok("import", at(path)), nothing)
		s.shows(before)
	}
}

func TestImportAgainAfterAMerge(t *testing.T) {
	s := open(t)
	path := file(t, "m.jsonl", clean+`{"type":"entity","name":"Annie","entityType":"Pilot","tags":["a"],"observations":["Sings","Vive en Logroño"]}
{"type":"relation","from":"Annie","to":"Atlas","relationType":"works_on"}
{"type":"relation","from":"Annie","to":"Atlas","relationType":"uses"}
{"type":"relation","from":"Annie","to":"Ana","relationType":"knows"}`)
	s.ok("import", at(path))
	s.ok("update_node", `{"id":"Ana","properties":{"tags":["b"]}}`)
	s.ok("merge_nodes", `{"keep":"Ana","merge":["Annie"]}`)
	s.unmovedBy(path)

	s = open(t)
	s.ok("import", at(path))
	exported := s.export("jsonl")
	s.ok("merge_nodes", `{"keep":"Ana","merge":["Annie"]}`)
	s.unmovedBy(exported)
	counts(t, s.load("new.jsonl", `{"type":"relation","from":"Atlas","to":"Annie","relationType":"uses"}`), `[0,1,0,[]]`)
	harness.Want(t, s.ok("list_edges", `{"source_id":"Atlas"}`), "edges.#.target_id", `["Ana"]`)
}

func TestImportAgainAfterTypesChange(t *testing.T) {
	s := open(t)
	s.load("m.jsonl", clean)
	exports := []string{s.export("jsonl"), s.export("csv")}
	s.ok("apply_schema", renames)
	s.ok("update_node", `{"id":"Atlas","type":"topic"}`)
	s.unmovedBy(exports...)
	counts(t, s.load("m.jsonl", clean), nothing)
}

func TestEntitiesAreExportedWithTheirPresentTypes(t *testing.T) {
	s := open(t)
	s.load("m.jsonl", strings.NewReplacer("person", "Person", "works_on", "Works On").Replace(ana+works))
	s.ok("apply_schema", renames)
	want := strings.NewReplacer("person", "colleague", "works_on", "builds").Replace(ana + "\n" + works + "\n")
	if got := read(t, s.export("mcp-memory")); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestExportsForOthersHoldNoBookkeeping(t *testing.T) {
	s := open(t)
	s.load("Plan.md", "---\naliases: [Roadmap]\n---\n# Plan\n\nShip it.\n")
	s.load("m.jsonl", clean+`{"type":"entity","name":"Annie","entityType":"person"}`)
	if err := s.Update(t.Context(), caller.Caller{}, "seed", func(c *memory.Change) error {
		_, err := c.SaveNode(graph.Node{ID: "_world:door", Type: "_world"})
		return err
	}); err != nil {
		t.Fatal(err)
	}
	s.ok("merge_nodes", `{"keep":"Ana","merge":["Annie"]}`)
	entities, vault := read(t, s.export("mcp-memory")), s.export("markdown")
	plan := read(t, vault, "document", "Plan.md")
	for _, leak := range []string{"_import", "_merged", "_world", "property_aliases"} {
		if all := entities + plan + read(t, vault, "person", "Ana.md"); strings.Contains(all, leak) {
			t.Errorf("%s shows in\n%s", leak, all)
		}
	}
	if strings.Count(plan, "# Plan") != 1 || !strings.Contains(plan, "\naliases:\n  - Roadmap\n") {
		t.Errorf("want one heading and the alias in\n%s", plan)
	}
}
