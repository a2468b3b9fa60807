package core

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func schemaFile(u *harness.User) string { return filepath.Join(u.Home, "memory", "schema.yaml") }

func TestAPatchKeepsWhatItLeavesOut(t *testing.T) {
	u, c := start(t)
	const addAge = "nodes:\n  person:\n    properties:\n      age: integer\n"
	want(t, c.OK("apply_schema", `{"yaml":%s,"dry_run":true}`, quoted(addAge)), "[revision,updated_nodes,change]", `[0,["person"]]`)
	want(t, patch(c, addAge), "[revision,updated_nodes,added_nodes,total_nodes,total_edges,change]", `[1,["person"],[],7,8,1]`)
	want(t, patch(c, addAge), "[revision,updated_nodes,change]", `[1,[]]`)
	for _, text := range []string{c.OK("get_schema", `{}`).Get("yaml").Str, u.Read(schemaFile(u))} {
		holds(t, text, "revision: 1\n")
		holds(t, text, "      role: string\n      note: string\n      age: integer\n")
	}
}

func TestMigrationsMoveTheRows(t *testing.T) {
	u, c := start(t)
	addNodes(c, "technology go", "project atlas")
	addEdges(c, "atlas uses go")
	done := patch(c, `migrations:
  - rename_node: {from: technology, to: tool}
  - rename_edge: {from: uses, to: depends_on}
  - rename_property: {type: project, from: name, to: title}
  - remove_node: {type: article}
`)
	want(t, done, "[renamed_nodes,removed_nodes]", `[[{"from":"technology","to":"tool"}],["article"]]`)
	c = restart(u, c)
	want(t, c.OK("get_node", `{"ids":["go","atlas"],"include":["edges"]}`), "[nodes.0.type,nodes.1.properties,edges.#.type]", `["tool",{"title":"atlas"},["depends_on"]]`)
}

func TestARefusedPatchChangesNothing(t *testing.T) {
	_, c := start(t)
	addNodes(c, "technology go", "person ana", "person bo")
	before := c.OK("get_schema", `{}`).Raw
	for _, bad := range [][3]string{
		{"invalid_argument", "line 3", "migrations:\n- rename_node: {from: technology, to: b}\n- remove_node: {type: b}"},
		{"conflict", "topic", "migrations:\n- rename_node: {from: technology, to: topic}"},
		{"conflict", "2", "migrations:\n- rename_node: {from: technology, to: tool}\n- remove_node: {type: person}"},
		{"conflict", "2", "migrations:\n- remove_property: {type: person, name: name}"},
		{"invalid_argument", "line 2", "nodes:\n  place: {properties: {name: string}}"},
		{"invalid_argument", "line 3", "nodes:\n  place:\n    descr: x"},
	} {
		c.Fails(bad[0], bad[1], "apply_schema", `{"yaml":%s}`, quoted(bad[2]))
	}
	if after := c.OK("get_schema", `{}`).Raw; after != before {
		t.Errorf("the schema became %s", after)
	}
	want(t, c.OK("get_node", `{"id":"go"}`), "node.type", `"technology"`)
}

func TestMisfitsWarnUnlessTheSchemaIsStrict(t *testing.T) {
	_, c := start(t)
	holds(t, c.OK("add_node", `{"id":"r","type":"recipe"}`).Get("warnings.0").Str, "recipe")
	holds(t, c.OK("add_node", `{"id":"p","type":"person","properties":{"name":5}}`).Get("warnings.0").Str, "string")
	c.Fails("schema_violation", "strict", "apply_schema", `{"yaml":"strict: true"}`)
	c.OK("batch", ops("delete_node", `{"id":"r"}`, "update_node", `{"id":"p","properties":{"name":"P"}}`))
	patch(c, "strict: true\nedges: {knows: {from: [person]}}")
	c.Fails("schema_violation", "recipe", "add_node", `{"type":"recipe"}`)
	c.Fails("schema_violation", "name", "update_node", `{"id":"p","properties":{"name":5}}`)
	addEdges(c, "p knows p")
	c.Fails("schema_violation", "knows", "update_node", `{"id":"p","type":"topic"}`)
	c.OK("add_node", `{"id":"_bootstrap","type":"whatever","properties":{"name":5}}`)
	c.OK("remember", `{"text":"Facts need no declaring","about":["p"]}`)
}

func TestAHandEditIsTheNextRevision(t *testing.T) {
	u, c := start(t)
	addNodes(c, "person ana")
	original := u.Read(schemaFile(u))
	edited := strings.Replace(original, "nodes:\n", "nodes:\n  # where people live\n  place:\n    description: A town\n", 1)
	u.Write(schemaFile(u), "\ufeff"+strings.ReplaceAll(edited, "\n", "\r\n"))
	want(t, c.OK("add_node", `{"id":"oslo","type":"place"}`), "warnings", "")
	want(t, c.OK("get_schema", `{}`), "[revision,warnings]", "[1]")
	holds(t, u.Read(schemaFile(u)), "# where people live")

	u.Write(schemaFile(u), original) // leaves out a type that is in use
	holds(t, c.OK("get_schema", `{}`).Get("warnings.0").Str, "place")
	c.OK("delete_node", `{"id":"oslo"}`)
	c = restart(u, c)
	if got := c.OK("get_schema", `{}`); got.Get("revision").Int() != 2 || strings.Contains(got.Get("yaml").Str, "A town") {
		t.Errorf("the edit did not remove the type: %s", got.Raw)
	}
}

func TestABrokenEditCostsNothing(t *testing.T) {
	bomb := "a: &a [x,x,x,x,x,x,x,x,x]\n"
	for c := 'b'; c <= 'm'; c++ {
		bomb += string(c) + ": &" + string(c) + " [" + strings.Repeat("*"+string(c-1)+",", 8) + "*" + string(c-1) + "]\n"
	}
	for cause, text := range map[string]string{"line 3": "nodes:\n  person:\n\tdescription: x\n", "alias": bomb} {
		t.Run(cause, func(t *testing.T) {
			u, c := start(t)
			patch(c, "nodes: {place: {description: A town}}")
			u.Write(schemaFile(u), text)
			c = restart(u, c)
			got := c.OK("get_schema", `{}`)
			want(t, got, "revision", "1")
			for _, said := range []string{got.Get("warnings.0").Str, c.Stderr()} {
				holds(t, said, schemaFile(u))
				holds(t, strings.ReplaceAll(said, schemaFile(u), ""), cause)
			}
			holds(t, patch(c, "nodes: {city: {description: A big town}}").Get("warnings.0").Str, "not rewritten")
			if u.Read(schemaFile(u)) != text {
				t.Error("the edit was overwritten")
			}
			if err := os.Remove(schemaFile(u)); err != nil {
				t.Fatal(err)
			}
			want(t, c.OK("get_schema", `{}`), "[revision,warnings]", "[2]")
			holds(t, u.Read(schemaFile(u)), "A big town")
		})
	}
}

func TestASaveFromBeforeAPatchIsNotApplied(t *testing.T) {
	u, c := start(t)
	c.OK("get_schema", `{}`)
	loaded := u.Read(schemaFile(u))
	for i, text := range []string{"Some work", "More work"} { // an editor that does not reload between saves
		u.Write(schemaFile(u), strings.Replace(loaded, "A piece of work", text, 1))
		want(t, c.OK("get_schema", `{}`), "[revision,warnings]", fmt.Sprintf("[%d]", i+1))
	}
	patch(c, "strict: true")
	stale := strings.Replace(loaded, "A piece of work", "My work", 1)
	c = restart(u, c)
	u.Write(schemaFile(u), stale)
	for range 2 {
		got := c.OK("get_schema", `{}`)
		want(t, got, "revision", "3")
		holds(t, got.Get("yaml").Str, "strict: true")
		holds(t, got.Get("warnings.0").Str, "older copy, of revision 0")
		c = restart(u, c)
	}
	patch(c, "nodes: {place: {description: A town}}")
	if u.Read(schemaFile(u)) != stale {
		t.Fatal("the edit was overwritten")
	}
	u.Write(schemaFile(u), strings.Replace(stale, "revision: 0", "revision: 4", 1))
	want(t, c.OK("get_schema", `{}`), "[revision,warnings]", "[5]")
	holds(t, u.Read(schemaFile(u)), "My work")
}

func TestASchemaWrittenAfreshReplacesAPatch(t *testing.T) {
	u, c := start(t)
	patch(c, "strict: true")
	u.Write(schemaFile(u), "nodes: {place: {description: A town}}")
	got := c.OK("get_schema", `{}`)
	want(t, got, "revision", "2")
	holds(t, got.Get("warnings.0").Str, "undo change 2")
}
