package dream

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/dream/match"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
	"loregraph/schema"
)

const mostExamples = 5

func (s *checker) typeCounts(kind schema.Kind) map[string]int {
	if kind == schema.Node {
		return s.NodeTypes()
	}
	return s.EdgeTypes()
}

func (s *checker) declared(kind schema.Kind, name string) bool {
	return s.state.Schema.Type(kind, name) != nil
}

// similarTypes maps each type in use that is another spelling to the type that it
// should be: a declared one if there is one, else the one most used.
func (s *checker) similarTypes(kind schema.Kind) map[string]string {
	const mostCompared = 300 // for typos; other spellings are looked up
	used := s.typeCounts(kind)
	names := lists.Map(s.state.Schema.Types(kind), func(t *schema.Type) string { return t.Name })
	names = slices.AppendSeq(names, maps.Keys(used))
	rank := func(name string) float64 { return scoreIf(s.declared(kind, name), 1e12) + float64(used[name]) }
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(rank(b), rank(a)), cmp.Compare(a, b)) })
	alike, byStem := map[string]string{}, map[string]string{}
	var stems []string
	for _, name := range slices.Compact(names) {
		stem := stemOf(name)
		if graph.IsSystem(name) || stem == "" {
			continue
		}
		like := byStem[stem]
		if !s.declared(kind, name) {
			resolved, _ := s.state.Schema.ResolveImported(kind, name)
			like = cmp.Or(resolved, like)
			i := slices.IndexFunc(stems[:min(len(stems), mostCompared)], func(other string) bool { return isTypo(stem, other) })
			if like == "" && i >= 0 {
				like = byStem[stems[i]]
			}
		}
		if like == "" {
			byStem[stem] = name
			stems = append(stems, stem)
		} else if used[name] > 0 {
			alike[name] = like
		}
	}
	return alike
}

// stemOf is equal for spellings that differ in case, separators or a plural ending.
func stemOf(name string) string {
	stem := strings.Join(match.Words(name), "")
	if notation := search.NotationOf(name); stem != "" {
		stem = notation.Numbers + notation.Signs + stem // isTypo refuses a stem with digits
	}
	if start, ok := strings.CutSuffix(stem, "ies"); ok {
		return start + "y"
	}
	if len(stem) > 3 && !strings.HasSuffix(stem, "ss") {
		return strings.TrimSuffix(stem, "s")
	}
	return stem
}

func isTypo(a, b string) bool {
	return max(len(a), len(b)) >= 6 && a[0] == b[0] && !strings.ContainsAny(a+b, "0123456789") && search.Edits(a, b) == 1
}

// checkTypes finds the types that are undeclared, or are another spelling of a declared one.
func (sc *scan) checkTypes(kind schema.Kind, rows map[string][]schema.Row) {
	alike := sc.similarTypes(kind)
	for name := range sc.typeCounts(kind) {
		first := rows[name][:min(len(rows[name]), mostExamples)]
		examples := lists.Map(first, func(row schema.Row) string { return row.ID })
		switch like := alike[name]; {
		case len(examples) == 0:
		case sc.declared(kind, like):
			sc.add(SimilarTypes, 0.7, func(s *checker) *Finding {
				if !s.declared(kind, like) {
					return nil
				}
				migration := object("merge_"+string(kind), text("from", name), text("to", like))
				return s.typeFinding(typeTopic{kind, name, like}, examples, "looks like another spelling of "+fault.Quote(like),
					patch(member("migrations", rawjson.List(rawjson.Value(rawjson.NewObject(migration))))))
			}, string(kind), name, like)
			for _, earlier := range sc.earlierNames(kind, like) {
				sc.addEarlierID(string(kind), name, earlier)
			}
		case like == "" && !sc.declared(kind, name): // its other spellings are reported once it is declared
			sc.add(UndeclaredType, 0.5, func(s *checker) *Finding {
				if s.declared(kind, name) {
					return nil
				}
				return s.typeFinding(typeTopic{kind, name, ""}, examples, "is not declared. Give the fix a description that says what it is for",
					s.patchType(kind, name, text("description", strings.ReplaceAll(name, "_", " "))))
			}, string(kind), name)
		}
	}
}

// typeTopic is a type, with the type that it resembles or the property that it lacks.
type typeTopic struct {
	kind        schema.Kind
	name, other string
}

// typeFinding starts a finding on a type, if that is still in use. Its rows are
// only examples, so a change to one does not bring a dismissed finding back.
func (s *checker) typeFinding(topic typeTopic, examples []string, what string, fix Fix) *Finding {
	kind, name := topic.kind, topic.name
	count := s.typeCounts(kind)[name]
	if count == 0 {
		return nil
	}
	f := &Finding{Reason: fmt.Sprintf("The %s type %s (%d in use) %s.", kind, fault.Quote(name), count, what), Fix: fix, NodeIDs: []string{}, topic: topic}
	for _, id := range examples {
		switch row, ok := s.row(kind, id); {
		case !ok || row.Type != name:
		case kind == schema.Node:
			f.NodeIDs = append(f.NodeIDs, id)
		default:
			f.EdgeIDs = append(f.EdgeIDs, id)
		}
	}
	return f
}

// patchType patches one type. It gives no fix if the schema would refuse, as for a name that is too long.
func (s *checker) patchType(kind schema.Kind, name string, definition ...rawjson.Member) Fix {
	fix := patch(object(string(kind)+"s", object(name, definition...)))
	if _, err := s.state.Schema.Patch(fix.Args.Get("yaml").Text(), nil); err != nil {
		return Fix{}
	}
	return fix
}

// checkProperties finds the properties that many rows of a declared type have, and the schema lacks.
func (sc *scan) checkProperties(kind schema.Kind, t *schema.Type, rows []schema.Row) {
	const least, share = 3, 4
	type use struct {
		count    int
		kind     rawjson.Kind
		examples []string
	}
	uses := map[string]*use{}
	for _, row := range rows {
		if row.Properties.Get(graph.FromNoteKey) != "" {
			continue // an import chose its properties
		}
		for key, value := range row.Properties.All() {
			if value.Kind() == rawjson.KindNull || strings.HasPrefix(key, "_") {
				continue
			}
			if uses[key] == nil {
				uses[key] = &use{kind: value.Kind()}
			}
			u := uses[key]
			u.count++
			if u.kind != value.Kind() {
				u.kind = "any"
			}
			if len(u.examples) < mostExamples {
				u.examples = append(u.examples, row.ID)
			}
		}
	}
	for key, u := range uses {
		if name := t.Name; u.count >= least && u.count*share >= len(rows) && t.Property(key) == nil {
			sc.add(UndeclaredProperty, 0.35, func(s *checker) *Finding {
				if t := s.state.Schema.Type(kind, name); t == nil || t.Property(key) != nil {
					return nil
				}
				return s.typeFinding(typeTopic{kind, name, key}, u.examples, fmt.Sprintf("does not declare the property %s, which %d have", fault.Quote(key), u.count),
					s.patchType(kind, name, object("properties", text(key, string(u.kind)))))
			}, string(kind), name, key)
			for _, earlier := range sc.earlierNames(kind, name) {
				sc.addEarlierID(string(kind), earlier, key)
			}
		}
	}
}
