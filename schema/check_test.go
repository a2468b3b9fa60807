package schema

import (
	"slices"
	"testing"

	"loregraph/internal/rawjson"
)

const typed = `
nodes:
  person:
    description: d
    properties:
      name: {type: string, required: true}
      age: integer
      height: number
      alive: boolean
      born: date
      seen: datetime
      home: object
      status: {type: string, enum: [active, 1.10]}
      level: {enum: [1, 2]}
      tags: {type: list, enum: [a, b]}
  place: {description: d}
edges:
  lives_in: {description: d, from: person, to: place}
  near: {description: d, from: person, to: place, symmetric: true}
`

func TestCheck(t *testing.T) {
	const retype = ". Change the value, or the property's type with apply_schema"
	person := func(properties rawjson.Object) Row { return Row{Type: "person", Properties: properties} }
	s := mustParse(t, typed)
	for _, c := range []struct {
		kind Kind
		row  Row
		want []string
	}{
		{Node, person(`{"name":"","age":3.0,"height":1e2,"alive":false,"born":"1 March 2025","seen":"2025-03-01","home":{},"status":"1.10","level":2.0,"tags":["b"],"extra":1}`), nil},
		{Node, person(`{"name":"A","age":null}`), nil},
		{Node, Row{Type: "_fact"}, nil},
		{Node, Row{ID: "_bootstrap", Type: "anything"}, nil},
		{Node, Row{Type: "persn"}, []string{`the node type "persn" is not declared. Use a declared type (the nearest: "person"), or add it with apply_schema`}},
		{Node, person(`{"name":null}`), []string{`the node type "person" requires the property "name". Give it a value`}},
		{Node, person(`{"name":["A"],"age":1.5,"alive":"yes","born":"soon"}`), []string{
			`the property "name" of "person" must be a string, not a list` + retype,
			`the property "age" of "person" must be an integer, not 1.5` + retype,
			`the property "alive" of "person" must be true or false, not "yes"` + retype,
			`the property "born" of "person" must be a date such as 2025-03-01, not "soon"` + retype,
		}},
		{Node, person(`{"name":"A","level":"1","tags":["a","c"]}`), []string{
			`the property "level" of "person" cannot be "1". Use one of 1, 2, or extend its enum with apply_schema`,
			`the property "tags" of "person" cannot be "c". Use one of "a", "b", or extend its enum with apply_schema`,
		}},
		{Edge, Row{Type: "lives_in", SourceType: "person", TargetType: "place"}, nil},
		{Edge, Row{Type: "lives_in", SourceType: "_fact"}, nil},
		{Edge, Row{Type: "near", SourceType: "place", TargetType: "person"}, nil},
		{Edge, Row{Type: "near", SourceType: "person", TargetType: "person"}, []string{
			`the edge type "near" ends at "place", not at "person". Check the direction, or extend its to with apply_schema`,
		}},
		{Edge, Row{Type: "lives_in", SourceType: "place", TargetType: "place"}, []string{
			`the edge type "lives_in" starts at "person", not at "place". Check the direction, or extend its from with apply_schema`,
		}},
	} {
		if got := s.Check(c.kind, c.row); !slices.Equal(got, c.want) {
			t.Errorf("%v\n got %q\nwant %q", c.row, got, c.want)
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	s := mustParse(b, typed)
	row := Row{Type: "person", Properties: `{"name":"Ana Ruiz","age":41,"status":"active","note":"Met at the spring meeting"}`}
	for b.Loop() {
		s.Check(Node, row)
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		mustParse(b, sample)
	}
}
