package schema

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/fault"
)

// edited returns sample with each old text replaced by the new one after it.
func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(sample) }

// outcome is what a plan should do to sample and stored.
type outcome struct {
	yaml     string   // less the step in revision
	report   string   // its lists that are not empty
	moved    []string // the rows that change, afterwards
	warnings []string
}

func (want outcome) check(t *testing.T, plan *Plan, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	changed := want.yaml != sample || len(want.moved) > 0
	if changed {
		want.yaml = strings.Replace(want.yaml, "revision: 3", "revision: 4", 1)
	}
	if got := plan.Next.YAML(); got != want.yaml || plan.Changed != changed {
		t.Errorf("changed: %t\n%s", plan.Changed, got)
	}
	var lists, moved []string
	for _, kind := range kinds {
		l := plan.Report.lists(kind)
		for _, list := range []string{fmt.Sprint("+", *l.added), fmt.Sprint("~", *l.updated), fmt.Sprint("-", *l.removed), fmt.Sprint(">", *l.renamed)} {
			if !strings.HasSuffix(list, "[]") {
				lists = append(lists, string(kind)+list)
			}
		}
		for _, row := range stored[kind] {
			if row, ok := plan.Migrate(kind, row); ok {
				moved = append(moved, fmt.Sprint(row.ID, " ", row.Type, " ", row.Properties))
			}
		}
	}
	if got := strings.Join(lists, " "); got != want.report {
		t.Errorf("report: %s", got)
	}
	if !slices.Equal(moved, want.moved) || plan.Report.MigratedRows != len(moved) || plan.MovesRows() != (len(moved) > 0) {
		t.Errorf("moved %d: %q", plan.Report.MigratedRows, moved)
	}
	if !slices.Equal(plan.Warnings, want.warnings) {
		t.Errorf("warnings: %q", plan.Warnings)
	}
}

const (
	article = "  article:\n    description: To read\n"
	covers  = "  covers:\n    description: Discusses\n"
	note    = "      note: string\n"
)

var (
	toTool  = outcome{yaml: edited("technology", "tool", "A tool\n", "A tool\n    formerly: [technology]\n"), report: "node>[{technology tool}] edge~[uses]", moved: []string{`go tool {"version":"1.26"}`}}
	toTitle = outcome{yaml: edited("role:", "title:"), report: "node~[person]", moved: []string{
		`ana person {"name":"Ana","title":"CTO","age":41}`, `bo person {"name":"Bo","title":"dev","job":"cook","note":null}`,
	}}
	patches = map[string]outcome{
		sample: {yaml: sample},
		"revision: 99\nnodes:\n  # same\n  person: {properties: {name: String}}": {yaml: sample},
		"nodes: {person: {properties: {age: int}}}":                              {yaml: edited(note, note+"      age: integer\n"), report: "node~[person]"},
		"nodes: {person: {aliases: [], properties: {name: {required: false}}}}": {
			yaml: edited("    aliases: [contact]\n", "", "{type: string, required: true}", "string"), report: "node~[person]",
		},
		"nodes: {Articles: {description: d, properties: {day: ISO date}}}": {
			yaml:   edited(article, article+"  Articles:\n    description: d\n    properties:\n      day: {type: any, description: ISO date}\n"),
			report: "node+[Articles]",
			warnings: []string{
				`line 1: "ISO date" is not a property type, so it is the description of "day", whose type is any. The types are string, number, integer, boolean, date, datetime, list, object, any`,
				`the new node type "Articles" looks like "article". If they are one type, join them with merge_node`,
			},
		},
		"nodes: {person: {properties: {note: {required: true}}}}": {
			yaml: edited(note, "      note: {type: string, required: true}\n"), report: "node~[person]",
			warnings: []string{`the new schema does not fit 2 stored rows. For example, node "ana": the node type "person" requires the property "note". Give it a value; node "bo": the node type "person" requires the property "note". Give it a value`},
		},
		"strict: true\nnodes: {human: {description: d}}":          {yaml: edited("false", "true", article, article+"  human:\n    description: d\n"), report: "node+[human]"},
		"migrations: [rename_node: {from: technology, to: tool}]": toTool,
		"nodes: {tool: {description: New}}\nmigrations: [rename_node: {from: technology, to: tool}]": {
			yaml: edited("technology", "tool", "A tool\n", "New\n    formerly: [technology]\n"), report: "node~[tool] node>[{technology tool}] edge~[uses]", moved: toTool.moved,
		},
		"migrations: [rename_node: {from: human, to: being}]":                  {yaml: sample, report: "node>[{human being}]", moved: []string{`cy being {"name":"Cy","role":"PM"}`}},
		"migrations: [rename_property: {type: person, from: role, to: title}]": toTitle,
		"migrations: [rename_property: {type: uses, from: since, to: start}, rename_edge: {from: uses, to: needs}]": {
			yaml: edited("uses", "needs", "since", "start", "Relies on\n", "Relies on\n    formerly: [uses]\n"), report: "edge~[needs] edge>[{uses needs}]", moved: []string{`e1 needs {"start":"2024-01-01"}`},
		},
		"migrations: [remove_node: {type: article}, remove_edge: {type: covers}, remove_property: {type: person, name: note}]": {
			yaml: edited(article, "", covers, "", note, ""), report: "node~[person] node-[article] edge-[covers]",
		},
		"nodes: {person: {aliases: [pal]}}\nmigrations: [merge_node: {from: human, to: person}]": {
			yaml: edited("contact", "pal, human"), report: "node~[person] node>[{human person}]", moved: []string{`cy person {"name":"Cy","role":"PM"}`},
		},
		"migrations: [merge_node: {from: technology, to: article}]": {
			yaml:   edited("  technology:\n    description: A tool\n", article+"    aliases: [technology]\n", article, "", "[technology]", "[article]"),
			report: "node~[article] node>[{technology article}] edge~[uses]", moved: []string{`go article {"version":"1.26"}`},
		},
	}
)

func TestPatch(t *testing.T) {
	s := mustParse(t, sample)
	for text, want := range patches {
		t.Run(text, func(t *testing.T) {
			plan, err := s.Patch(text, stored)
			want.check(t, plan, err)
		})
	}
	if s.YAML() != sample {
		t.Errorf("patches changed their schema:\n%s", s.YAML())
	}
}

func TestPatchRefusals(t *testing.T) {
	const invalid, conflict = fault.InvalidArgument, fault.Conflict
	both := func(verb, name string) string {
		return "line 3: " + verb + `: conflicts with the migration on line 2, as both name "` + name + `". Drop one, or apply them in separate patches`
	}
	s := mustParse(t, sample)
	for _, c := range []struct {
		text string
		code fault.Code
		want string
	}{
		{"- rename_node: {from: article, to: b}\n- remove_node: {type: b}", invalid, both("remove_node", "b")},
		{"- rename_node: {from: article, to: b}\n- rename_node: {from: article, to: c}", invalid, both("rename_node", "article")},
		{"- rename_node: {from: article, to: b}\n- rename_node: {from: person, to: b}", invalid, both("rename_node", "b")},
		{"- rename_edge: {from: uses, to: covers}\n- rename_edge: {from: covers, to: uses}", invalid, both("rename_edge", "covers")},
		{"- remove_node: {type: article}\n- merge_node: {from: human, to: article}", invalid, both("merge_node", "article")},
		{"- rename_property: {type: person, from: role, to: x}\n- rename_property: {type: person, from: name, to: x}", invalid, both("rename_property", "x")},
		{"- rename_node: {from: persn, to: b}", invalid, `line 2: rename_node: the node type "persn" is neither declared nor in use. Did you mean "person"?`},
		{"- rename_node: {from: person, to: person}", invalid, `line 2: rename_node: from and to are both "person". Change one`},
		{"- rename_node: {from: _fact, to: b}", invalid, `line 2: rename_node: "_fact" is one of Loregraph's own types, which cannot be changed`},
		{"- rename_node: {from: person, to: _b}", invalid, `line 2: rename_node: "_b" starts with "_", which marks Loregraph's own types. Choose another name`},
		{"- rename_node: {from: article, to: person}", conflict, `line 2: rename_node: the node type "person" already exists. Choose another name, or join the two with merge_node`},
		{"- rename_node: {from: article, to: human}", conflict, `line 2: rename_node: "human" is already in use by 1 node. Choose another name, or declare it and join the two with merge_node`},
		{"- merge_edge: {from: covers, to: use}", invalid, `line 2: merge_edge: the edge type "use" is not declared. Did you mean "uses"? Declare it first, or use rename_edge for a new name`},
		{"- rename_edge: {from: uses, to: b}\n- remove_node: {type: person}", conflict, `line 3: remove_node: "person" is in use by 2 nodes. Delete them first, or move them to another type with merge_node`},
		{"- merge_node: {from: human, to: person}\n- remove_property: {type: person, name: role}", conflict, `line 3: remove_property: the property "role" of "person" is in use by 3 nodes. Remove it from them first (update_node with remove), or use rename_property`},
		{"- rename_property: {type: person, from: role, to: job}", conflict, `line 2: rename_property: "role" and "job" have different values in 1 node, such as "bo". Remove one of the two first (update_node with remove)`},
		{"- remove_property: {type: person, name: rol}", invalid, `line 2: remove_property: the property "rol" of "person" is neither declared nor in use. Did you mean "role"?`},
		{"- remove_property: {type: persn, name: role}", invalid, `line 2: remove_property: the type "persn" is neither declared nor in use. Did you mean "person"?`},
		{"- remove_node: {type: article}\nnodes: {article: {description: d}}", invalid, `line 2: remove_node: "article" goes away, but line 3 defines it. Drop the definition, or give it under the name that stays`},
		{"- remove_property: {type: person, name: note}\nnodes: {person: {properties: {note: int}}}", invalid, `line 2: remove_property: "note" goes away, but line 3 defines it. Drop the definition, or give it under the name that stays`},
		{"- remove_node: {type: article}\nedges: {covers: {from: article}}", invalid, `line 3: the edge type "covers" has "article" under from, which is not a declared node type. Declare it, or change from`},
		{"strict: true", fault.SchemaViolation, `the new schema is strict and does not fit 1 stored row. Mend the rows first, or set strict: false. For example, node "cy": the node type "human" is not declared. Use a type that get_schema lists, or add it with apply_schema`},
	} {
		_, err := s.Patch("migrations:\n"+c.text, stored)
		wantError(t, err, c.code, c.want)
	}
	if s.YAML() != sample {
		t.Errorf("refused patches changed their schema:\n%s", s.YAML())
	}
}

func TestPropertyOfANameThatBothKindsHave(t *testing.T) {
	s := mustParse(t, "nodes: {a: {description: d, properties: {p: int}}}\nedges: {a: {description: d, properties: {p: int}}}")
	_, err := s.Patch("migrations: [remove_property: {type: a, name: p}]", nil)
	wantError(t, err, fault.InvalidArgument, `line 1: remove_property: both a node type and an edge type "a" have the property "p". Add kind: node or kind: edge`)

	plan, err := s.Patch("migrations: [remove_property: {type: a, name: p, kind: edge}]", nil)
	if err != nil {
		t.Fatal(err)
	}
	const want = `{"added_nodes":[],"updated_nodes":[],"removed_nodes":[],"added_edges":[],"updated_edges":["a"],"removed_edges":[],"renamed_nodes":[],"renamed_edges":[],"total_nodes":1,"total_edges":1,"migrated_rows":0}`
	if got, _ := json.Marshal(plan.Report); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestReplace(t *testing.T) {
	const renameTool = "migrations: [rename_node: {from: technology, to: tool}]"
	const renameRole = "migrations: [rename_property: {type: person, from: role, to: title}]"
	s := mustParse(t, sample)
	for text, want := range map[string]outcome{
		edited("revision: 3", "revision: 77", "\n", "\r\n"): {yaml: sample},
		"# mine\n" + sample:                       {yaml: "# mine\n" + sample},
		edited(article, "", note, ""):             {yaml: edited(article, "", note, ""), report: "node~[person] node-[article]"},
		sample + renameTool:                       toTool,
		toTool.yaml + renameTool:                  toTool,
		edited("technology", "tool") + renameTool: toTool,
		sample + renameRole:                       toTitle,
		toTitle.yaml + renameRole:                 toTitle,
	} {
		plan, err := s.Replace(text, stored)
		want.check(t, plan, err)
	}
	for text, want := range map[string]string{
		toTool.yaml:  `the node type "technology" is left out, but is in use by 1 node. Put it back, or add a rename_node or merge_node migration`,
		toTitle.yaml: `line 4: the property "role" of "person" is left out, but is in use by 2 nodes. Put it back, or add a rename_property migration`,
		edited("technology", "other") + renameTool: `the node type "tool" is left out, but is in use by 1 node. Put it back, or add a rename_node or merge_node migration`,
	} {
		_, err := s.Replace(text, stored)
		wantError(t, err, fault.Conflict, want)
	}
}

func TestMerge(t *testing.T) {
	s := mustParse(t, sample)
	plan, err := s.Merge(mustParse(t, `
strict: true
nodes:
  contact: {description: Theirs, properties: {name: int, email: string}}
  place: {description: A town, aliases: [city, article]}
edges:
  uses: {description: Theirs}
  lives_in: {description: Home, from: contact, to: place}
`), stored)
	outcome{
		yaml: edited(note, note+"      email: string\n", article, article+"  place:\n    description: A town\n    aliases: [city]\n") +
			"  lives_in:\n    description: Home\n    from: [person]\n    to: [place]\n",
		report: "node+[place] node~[person] edge+[lives_in]",
	}.check(t, plan, err)

	plan, err = s.Merge(s, stored)
	outcome{yaml: sample}.check(t, plan, err)
}
