package entity

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// The properties that keep a type as it was written, where the stored type differs.
const (
	TypeKey         = "entityType"
	RelationTypeKey = "relationType"
)

// SpellingKey returns the property that keeps the written type of a node or an edge.
func SpellingKey(kind schema.Kind) string {
	if kind == schema.Node {
		return TypeKey
	}
	return RelationTypeKey
}

// WrittenType returns a type as it was written, for as long as that spelling
// leads to the stored type, which may have been changed or renamed since.
func WrittenType(s *schema.Schema, kind schema.Kind, stored string, properties rawjson.Object) string {
	value := properties.Get(SpellingKey(kind))
	if value.Kind() != rawjson.KindString {
		return stored
	}
	for _, name := range []string{storableType(s, kind, value.Text()), SnakeCase(value.Text())} {
		if declared, _ := s.Resolve(kind, name); name == stored || declared == stored {
			return value.Text()
		}
	}
	return stored
}

// storableType removes from a written type what a stored one may not have, such as a leading "_".
func storableType(s *schema.Schema, kind schema.Kind, written string) string {
	name := strings.TrimSpace(strings.TrimLeft(written, "_ \t\r\n"))
	if name == "" || graph.IsSystem(name) || len(name) > memory.MaxID || strings.ContainsRune(name, 0) {
		return s.Untyped(kind)
	}
	return name
}

// StoredType returns the type under which a written one is kept, and the
// properties with the spelling if that differs.
func StoredType(s *schema.Schema, kind schema.Kind, written string, properties rawjson.Object) (string, rawjson.Object) {
	name := storableType(s, kind, written)
	declared, _ := s.Resolve(kind, name)
	stored := cmp.Or(declared, name)
	// An entity that has the placeholders' type always gets the property, or it would be taken for a placeholder.
	if stored == written && !s.Means(kind, stored, schema.StandIn) {
		return stored, properties.Without(SpellingKey(kind))
	}
	return stored, properties.With(SpellingKey(kind), rawjson.String(written))
}

// SnakeCase spells a type as the default schema does. Signs stay: C++ is not C#.
func SnakeCase(name string) string {
	const longest = 120
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(name)), func(r rune) bool {
		return r == '_' || r == '-' || unicode.IsSpace(r) || unicode.IsControl(r)
	})
	name = strings.Join(words, "_")
	return strings.ToValidUTF8(name[:min(len(name), longest)], "")
}
