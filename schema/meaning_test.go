package schema

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/fault"
)

const conventionalNames = `
nodes:
  person: {description: d}
  member: {description: d}
  placeholder: {description: d}
edges:
  part_of: {description: d}
  relates_to: {description: d}
  same_as: {description: d}
  near: {description: d}
`

// undeclaredRows use conventional names that the schema lacks.
type undeclaredRows struct{}

func (undeclaredRows) Rows(kind Kind) iter.Seq[Row] {
	return slices.Values(map[Kind][]Row{Node: {{ID: "n", Type: "Event"}}, Edge: {{ID: "e", Type: "belongs_to"}}}[kind])
}

func TestMeaningsFollowMigrations(t *testing.T) {
	for _, c := range []struct {
		patch      string
		kind       Kind
		name, want string
	}{
		{"migrations: [rename_edge: {from: part_of, to: inside}]", Edge, "inside", "[containment]"},
		{"migrations: [rename_edge: {from: belongs_to, to: under}]", Edge, "under", "[containment]"},
		{"migrations: [rename_node: {from: Event, to: happening}]", Node, "happening", "[event]"},
		{"migrations: [rename_node: {from: person, to: project}]", Node, "project", "[person]"},
		{"migrations: [rename_node: {from: member, to: task}]", Node, "task", "[task]"},
		{"migrations: [rename_node: {from: placeholder, to: stub}]", Node, "stub", "[stand_in]"},
		{"migrations: [merge_node: {from: person, to: member}]", Node, "member", "[person]"},
		{"migrations: [merge_node: {from: placeholder, to: person}]", Node, "person", "[person]"},
		{"migrations: [merge_edge: {from: belongs_to, to: relates_to}]", Edge, "relates_to", "[link containment]"},
		{"migrations: [merge_edge: {from: same_as, to: near}]", Edge, "near", "[identity]"},
		{"migrations: [merge_edge: {from: same_as, to: relates_to}]", Edge, "relates_to", "[link]"},
		{"migrations: [merge_edge: {from: part_of, to: near}, merge_edge: {from: relates_to, to: near}]", Edge, "near", "[containment link]"},
		{"edges: {inside: {means: []}}\nmigrations: [rename_edge: {from: part_of, to: inside}]", Edge, "inside", "[]"},
		{"edges: {near: {means: []}}\nmigrations: [merge_edge: {from: part_of, to: near}]", Edge, "near", "[]"},
		{"edges: {part_of: {means: []}}", Edge, "part_of", "[]"},
		{"edges: {near: {means: containment}}", Edge, "near", "[containment]"},
		{"edges:\n  part_of:\n    means: # left to the name", Edge, "part_of", "[containment]"},
		{"strict: false", Node, "Placeholder", "[]"},
		{"strict: false", Edge, "_part_of", "[]"},
	} {
		plan, err := mustParse(t, conventionalNames).Patch(c.patch, undeclaredRows{})
		if err != nil {
			t.Fatalf("%s: %v", c.patch, err)
		}
		for _, s := range []*Schema{plan.Next, mustParse(t, plan.Next.YAML())} {
			if got := fmt.Sprint(s.Meanings(c.kind, c.name)); got != c.want {
				t.Errorf("%s: %s means %s, want %s", c.patch, c.name, got, c.want)
			}
		}
	}
}

func TestAnEditedFileKeepsMeaningsUnderEitherName(t *testing.T) {
	const migrations = "migrations: [rename_edge: {from: relates_to, to: linked}, merge_edge: {from: part_of, to: near}]"
	newNames := strings.NewReplacer("relates_to", "linked", "  part_of: {description: d}\n", "").Replace(conventionalNames)
	for _, text := range []string{conventionalNames, newNames} {
		plan, err := mustParse(t, conventionalNames).Replace(text+migrations, nil)
		if err != nil {
			t.Fatal(err)
		}
		if plan.Next.Untyped(Edge) != "linked" || !plan.Next.Means(Edge, "near", Containment) {
			t.Errorf("got\n%s", plan.Next.YAML())
		}
	}
}

func TestFormerNamesServeImportsOnly(t *testing.T) {
	old := mustParse(t, conventionalNames)
	s := old
	for _, step := range []string{"{from: person, to: human}", "{from: human, to: being}"} {
		plan, err := s.Patch("migrations: [rename_node: "+step+"]", nil)
		if err != nil {
			t.Fatal(err)
		}
		s = plan.Next
	}
	if name, _ := s.ResolveImported(Node, "People"); name != "being" || s.TypeFor(Node, Person) != "being" {
		t.Errorf("People are %q in\n%s", name, s.YAML())
	}
	if name, ok := s.Resolve(Node, "person"); ok {
		t.Errorf("the old name is not free: it leads to %s", name)
	}
	if plan, err := s.Merge(old, nil); err != nil || plan.Changed {
		t.Errorf("the older schema brought a type back, or failed: %v", err)
	}
	plan, err := s.Patch("nodes: {person: {description: Another}}", nil)
	if err != nil {
		t.Fatal(err)
	}
	if name, _ := plan.Next.ResolveImported(Node, "person"); name != "person" {
		t.Errorf("a declared name leads to %s", name)
	}
}

func TestRefusalsArePlain(t *testing.T) {
	s := mustParse(t, conventionalNames)
	_, err := s.Patch("edges: {near: {means: [person]}}", nil)
	wantError(t, err, fault.InvalidArgument, `line 1: the edge type "near" cannot mean "person". The meanings of edge types are containment, identity, link`)
	_, err = s.Patch(repeated("%TAG !t§! x\n", 101)+"---\nnodes: {}", nil)
	wantError(t, err, fault.TooLarge, "line 101: more than 100 %TAG directives. A schema needs none")
}
