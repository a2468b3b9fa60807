package dream

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

func (s *checker) row(kind schema.Kind, id string) (schema.Row, bool) {
	if n := s.Node(id); n != nil && kind == schema.Node {
		return nodeRow(n), true
	}
	if e := s.Edge(id); e != nil && kind == schema.Edge {
		return s.edgeRow(e), true
	}
	return schema.Row{}, false
}

func nodeRow(n *graph.Node) schema.Row {
	return schema.Row{ID: n.ID, Type: n.Type, Properties: n.Properties}
}

func (s *checker) edgeRow(e *graph.Edge) schema.Row {
	none := &graph.Node{}
	return schema.Row{ID: e.ID, Type: e.Type, Properties: e.Properties,
		SourceType: cmp.Or(s.Node(e.SourceID), none).Type, TargetType: cmp.Or(s.Node(e.TargetID), none).Type}
}

// checkSchema compares what holds now with the schema.
func (sc *scan) checkSchema(edges []*graph.Edge) {
	rows := map[schema.Kind]map[string][]schema.Row{schema.Node: {}, schema.Edge: {}}
	for _, n := range sc.nodes {
		if !graph.IsSystem(n.Type) {
			rows[schema.Node][n.Type] = append(rows[schema.Node][n.Type], nodeRow(n))
		}
	}
	edges = lists.Filter(edges, func(e *graph.Edge) bool { return !graph.IsSystem(e.Type) })
	slices.SortFunc(edges, graph.CompareEdges)
	for _, e := range edges {
		rows[schema.Edge][e.Type] = append(rows[schema.Edge][e.Type], sc.edgeRow(e))
	}
	for kind, byType := range rows {
		sc.checkTypes(kind, byType)
		for _, t := range sc.state.Schema.Types(kind) {
			sc.checkProperties(kind, t, byType[t.Name])
			for _, row := range byType[t.Name] {
				if id := row.ID; len(sc.state.Schema.Check(kind, row)) > 0 {
					sc.add(SchemaViolation, 0.6, func(s *checker) *Finding { return s.violation(kind, id) }, string(kind), id)
				}
			}
		}
	}
}

// violation proposes to fix a row where that needs no guess, and else to relax the schema.
// A row that needs both gets the first, and comes up again for the second.
func (s *checker) violation(kind schema.Kind, id string) *Finding {
	row, ok := s.row(kind, id)
	t := s.state.Schema.Type(kind, row.Type)
	problems := s.state.Schema.Check(kind, row)
	if !ok || t == nil || len(problems) == 0 {
		return nil
	}
	how, fix := s.fixValues(kind, t, row)
	if fix.Tool == "" && kind == schema.Edge {
		how, fix = s.reverseEdge(row)
	}
	if fix.Tool == "" {
		how, fix = "The fix loosens the schema to allow it", s.relax(kind, t, row)
	}
	reason := fmt.Sprintf("does not fit the schema: %s. %s.", strings.Join(problems[:min(len(problems), 3)], "; "), how)
	if kind == schema.Node {
		return nodeFinding(quoted(s.Node(id))+" "+reason, fix, s.Node(id))
	}
	return edgeFinding(s, "The edge "+s.describeEdge(s.Edge(id))+" "+reason, fix, s.Edge(id))
}

// fits reports whether a type allows a value for one property.
func (s *checker) fits(kind schema.Kind, typeName, key string, value rawjson.Value) bool {
	check := func(members ...rawjson.Member) []string {
		return s.state.Schema.Check(kind, schema.Row{Type: typeName, Properties: rawjson.NewObject(members...)})
	}
	missing := check() // what any row lacks, such as other required properties
	return !slices.ContainsFunc(check(member(key, value)), func(problem string) bool { return !slices.Contains(missing, problem) })
}

// fixValues respells each value that does not fit, or else sets it aside under another key.
func (s *checker) fixValues(kind schema.Kind, t *schema.Type, row schema.Row) (how string, fix Fix) {
	var set []rawjson.Member
	var removed []string
	for _, p := range t.Properties {
		fits := func(v rawjson.Value) bool { return s.fits(kind, row.Type, p.Name, v) }
		value := row.Properties.Get(p.Name)
		if value.Kind() == rawjson.KindNull || fits(value) {
			continue
		}
		spellings := respellings(value, p.Enum)
		if i := slices.IndexFunc(spellings, fits); i >= 0 {
			set = append(set, member(p.Name, spellings[i]))
		} else if aside := p.Name + "_as_written"; !p.Required && row.Properties.Get(aside) == "" {
			set = append(set, member(aside, value))
			removed = append(removed, p.Name)
		}
	}
	if len(set) == 0 {
		return "", Fix{}
	}
	args := []rawjson.Member{text("id", row.ID), object("properties", set...)}
	how = "The fix respells the value"
	if len(removed) > 0 {
		how = "The fix keeps the value as " + fault.Quote(removed[0]+"_as_written")
		args = append(args, list("remove", removed...))
	}
	return how, call("update_"+string(kind), args...)
}

// respellings returns the values that say the same in another form.
func respellings(v rawjson.Value, enum []rawjson.Value) []rawjson.Value {
	written := strings.TrimSpace(v.Text())
	forms := lists.Filter(enum, func(e rawjson.Value) bool { return strings.EqualFold(e.Text(), written) })
	if parsed, err := rawjson.Clean([]byte(strings.ToLower(written))); err == nil && (parsed.Kind() == rawjson.KindNumber || parsed.Kind() == rawjson.KindBoolean) {
		forms = append(forms, parsed, rawjson.String(written))
	}
	return append(forms, rawjson.List(v))
}

func (s *checker) reverseEdge(row schema.Row) (how string, fix Fix) {
	row.SourceType, row.TargetType = row.TargetType, row.SourceType
	if len(s.state.Schema.Check(schema.Edge, row)) > 0 {
		return "", Fix{}
	}
	e := s.Edge(row.ID)
	args := []rawjson.Member{text("id", e.ID), text("type", e.Type), text("source_id", e.TargetID), text("target_id", e.SourceID), member("properties", rawjson.Value(e.Properties))}
	if e.ValidFrom != 0 {
		args = append(args, text("valid_from", e.ValidFrom.String()))
	}
	if e.ValidTo != 0 {
		args = append(args, text("valid_to", e.ValidTo.String()))
	}
	return "The fix turns it round", batch(deleteEdge(e), call("add_edge", args...))
}

// relax widens a type just enough for a row.
func (s *checker) relax(kind schema.Kind, t *schema.Type, row schema.Row) Fix {
	var definition, properties []rawjson.Member
	for _, p := range t.Properties {
		value := row.Properties.Get(p.Name)
		alone := schema.Row{Type: row.Type, Properties: rawjson.NewObject(member(p.Name, cmp.Or(value, "null")))}
		switch {
		case !p.Required:
		case value.Kind() == rawjson.KindNull:
			properties = append(properties, object(p.Name, member("required", "false")))
		case len(s.state.Schema.Check(kind, alone)) >= len(s.state.Schema.Check(kind, schema.Row{Type: row.Type})):
			properties = append(properties, object(p.Name, text("type", "any"), list("enum")))
		}
	}
	if len(properties) > 0 {
		definition = append(definition, object("properties", properties...))
	}
	widen := func(key string, allowed []string, end string) {
		if len(allowed) > 0 && end != "" && !graph.IsSystem(end) && !slices.Contains(allowed, end) {
			definition = append(definition, list(key, append(slices.Clone(allowed), end)...))
		}
	}
	widen("from", t.From, row.SourceType)
	widen("to", t.To, row.TargetType)
	if len(definition) == 0 {
		return Fix{}
	}
	return s.patchType(kind, t.Name, definition...)
}
