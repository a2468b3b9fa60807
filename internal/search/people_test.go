package search

import (
	"testing"

	"loregraph/schema"
)

func TestTheSchemaSaysWhoIsAPersonAndWhatIsInside(t *testing.T) {
	stated, err := schema.Parse("nodes: {human: {description: d, means: person}, person: {description: d, means: []}}\n" +
		"edges: {inside: {description: d, means: containment}}")
	if err != nil {
		t.Fatal(err)
	}
	f := newFixture(t)
	search := func(q Query) Result {
		r, err := f.index.Search(f.view(), q)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	wantSubject := func(s *schema.Schema, want string) {
		t.Helper()
		got := ""
		for _, n := range search(Query{Text: "where is Ana?", Schema: s}).Subjects {
			got += n.ID
		}
		if got != want {
			t.Errorf("the subjects are %q, want %q", got, want)
		}
	}
	f.node("p1", "person", "name", "Ana Ruiz")
	wantSubject(nil, "p1")
	wantSubject(stated, "")
	f.node("p2", "human", "name", "Ana Silva")
	wantSubject(stated, "p2")
	wantSubject(nil, "p1")
	f.node("p1", "human", "name", "Ana Ruiz")
	f.node("p2", "human", "name", "Bea Silva")
	wantSubject(stated, "p1")

	f.node("screw", "thing", "name", "Screw")
	f.link("screw", "inside", "p2")
	f.link("p2", "inside", "p1")
	for s, want := range map[*schema.Schema]int{nil: 0, stated: 1} {
		if got := len(search(Query{Text: "screw", Within: "p1", Schema: s}).Hits); got != want {
			t.Errorf("%d hits two steps inside, want %d", got, want)
		}
	}
}
