package port

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/test/internal/harness"
)

var awkward = []string{
	"a", "A", "é", "e\u0301", "../x", "..", "a/b", `a\b`, "CON", "nul.txt", "x.md", "x.", " pad ", "007", "true", "id", "type", "name",
	"=1+1", "'=1", "''-2", "+1", "@x", "\t=x", " =x", `="01"`, "'", `"`, "a,b", "a;b", "two\nlines", "cr\r\nlf\r", "---", "\n---\n",
	"<a href='x'>&amp;", "]]>", "[[link]]", "#tag", "\x01", `\u0001`, "\uFFFE", "\uFEFFx", "\u2028x", "x\u0085\x7f", "東京🙂", strings.Repeat("long", 60),
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// fill gives a memory a schema of its own and rows that are hard to carry.
func fill(s store, seed uint64) {
	s.t.Helper()
	r := rand.New(rand.NewPCG(seed, 0))
	when := func() moment.Time { return moment.Now().Seconds() - moment.Time(r.Int64N(4e15)) }
	validity := func() graph.Validity {
		from := when()
		return pick(r, graph.Validity{}, graph.Validity{}, graph.Validity{ValidFrom: from}, graph.Validity{ValidFrom: from, ValidTo: from + 1})
	}
	properties := func() (o rawjson.Object) {
		for range r.IntN(4) {
			text := rawjson.String(pick(r, awkward...))
			o = o.With(pick(r, append(awkward, "name", "name", "text", "")...), pick(r, text, text, `9007199254740993123`, `1.10`, `1e400`, `null`, `"\u0000"`, rawjson.List(text, `{"k":[]}`)))
		}
		return o
	}
	s.ok("apply_schema", `{"yaml":"nodes:\n  # Kept by hand\n  pet: {description: An animal, aliases: [beast], properties: {legs: integer}}\nmigrations: [{remove_node: {type: article}}]"}`)
	s.ok("apply_schema", fmt.Sprintf(`{"yaml":"edges: {feeds: {description: Seed %d, to: [pet], single: true}}"}`, seed))
	err := s.Update(s.t.Context(), caller.Caller{}, "fill", func(c *memory.Change) error {
		for _, id := range awkward {
			n := graph.Node{ID: id, Type: pick(r, "pet", "Pet", "person", graph.Fact, graph.Document, "../CON", "=x"), Labels: pick(r, "", "a, b", "-x;y"),
				Properties: properties(), CreatedAt: when(), UpdatedAt: when(), Validity: validity()}
			e := graph.Edge{ID: id, Type: pick(r, "feeds", "Made Up", graph.About), SourceID: pick(r, awkward...), TargetID: pick(r, append(awkward, "gone")...),
				Properties: properties(), CreatedAt: when(), Validity: validity()}
			if _, err := c.SaveNode(n); err != nil {
				return err
			}
			for range 2 {
				if _, err := c.SaveEdge(e); err != nil {
					return err
				}
				e.ID = pick(r, e.ID, "twin of "+id)
			}
		}
		_, err := c.SaveEdge(graph.Edge{Type: "uses", SourceID: "a", TargetID: "gone"})
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
}

func sameItems[T graph.Node | graph.Edge](t *testing.T, got, want []*T) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d items, want %d", len(got), len(want))
	}
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("got %#v\nwant %#v", got[i], want[i])
		}
	}
}

func TestExportThenImportIsExact(t *testing.T) {
	for seed := range uint64(3) {
		original := open(t)
		fill(original, seed)
		backup := t.TempDir() + "/backup.duckdb"
		original.ok("backup", at(backup))
		for _, path := range []string{original.export("jsonl"), original.export("csv"), backup} {
			s := open(t)
			harness.Want(t, s.ok("import", at(path, `"strict":true`)), "[merged,skipped]", "[0,[]]")
			got, want := s.state(), original.state()
			sameItems(t, got.Graph.SortedNodes(), want.Graph.SortedNodes())
			sameItems(t, got.Graph.SortedEdges(), want.Graph.SortedEdges())
			if got.Schema.YAML() != want.Schema.YAML() || want.Schema.Revision != 2 {
				t.Errorf("the schema is\n%s\nwant\n%s", got.Schema.YAML(), want.Schema.YAML())
			}
			harness.Want(t, s.ok("import", at(path)), "[change,notes]", "[[]]")
		}
	}
}

func TestStrictSchemaTravels(t *testing.T) {
	original, s := open(t), open(t)
	original.load("m.jsonl", clean)
	original.ok("apply_schema", `{"yaml":"strict: true"}`)
	s.ok("import", at(original.export("jsonl")))
	if got, want := read(t, s.export("jsonl")), read(t, original.export("jsonl")); got != want || !s.state().Schema.Strict {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestCutExportIsNoticed(t *testing.T) {
	original, s := open(t), open(t)
	original.load("m.jsonl", clean)
	lines := strings.SplitAfter(read(t, original.export("jsonl")), "\n")
	cut := strings.Join(lines[:len(lines)-2], "")
	s.refuses("holds 4 of the 5", "import", at(file(t, "cut.jsonl", cut), `"strict":true`))
	s.refuses("header is missing", "import", at(file(t, "cut.jsonl", strings.Join(lines[1:], "")), `"strict":true`))
	counts(t, s.load("cut.jsonl", cut), `[2,0,1,["the end of the file"]]`)
}

func TestMergeOverwritesAndLosesNothing(t *testing.T) {
	theirs, ours := open(t), open(t)
	theirs.ok("apply_schema", `{"yaml":"nodes: {pet: {description: An animal}}"}`)
	theirs.ok("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"ana","type":"person","labels":"new","properties":{"role":"lead","city":"Lima"},"valid_to":"2999-01-01"}},
		{"tool":"add_node","args":{"id":"1","type":"pet"}},
		{"tool":"add_edge","args":{"id":"e","type":"knows","source_id":"ana","target_id":"1"}},
		{"tool":"add_edge","args":{"id":"loop","type":"knows","source_id":"ana","target_id":"ana"}}]}`)
	ours.ok("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"ana","type":"person","labels":"old","properties":{"role":"intern"}}},
		{"tool":"add_node","args":{"id":"1","type":"project"}},
		{"tool":"add_edge","args":{"id":"e","type":"works_on","source_id":"ana","target_id":"1"}},
		{"tool":"add_edge","args":{"type":"knows","source_id":"ana","target_id":"ana"}}]}`)
	path := theirs.export("jsonl")
	harness.Want(t, ours.ok("import", at(path)), "[nodes,edges,merged,notes.#,warnings]", "[1,1,2,4]")
	ours.shows(`1~2: pet {}`, `ana: person old,new {"role":"intern","role (imported)":"lead","city":"Lima"}`, `1: project {}`,
		`ana -knows-> 1~2 {}`, `ana -works_on-> 1 {}`, `ana -knows-> ana {}`)
	harness.Want(t, ours.ok("get_node", `{"id":"ana"}`), "node.valid_to", `"2999-01-01T00:00:00Z"`)
	harness.Want(t, ours.ok("import", at(path)), "change", "")
}
