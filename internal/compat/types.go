package compat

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
	EntityType   = "entityType"
	RelationType = "relationType"
)

// SpellingKey names the property that keeps a written type.
var SpellingKey = map[schema.Kind]string{schema.Node: EntityType, schema.Edge: RelationType}

// WrittenType returns a type as it was written, for as long as that spelling
// leads to the stored type, which may have been changed or renamed since.
func WrittenType(s *schema.Schema, kind schema.Kind, stored string, properties rawjson.Object) string {
	value := properties.Get(SpellingKey[kind])
	if value.Kind() != rawjson.KindString {
		return stored
	}
	for _, name := range []string{bareType(s, kind, value.Text()), SnakeCase(value.Text())} {
		if declared, _ := s.Resolve(kind, name); name == stored || declared == stored {
			return value.Text()
		}
	}
	return stored
}

// bareType makes a written type fit to be stored.
func bareType(s *schema.Schema, kind schema.Kind, written string) string {
	name := strings.TrimSpace(strings.TrimLeft(written, "_ \t\r\n"))
	if name == "" || graph.IsSystem(name) || len(name) > memory.MaxID || strings.ContainsRune(name, 0) {
		return s.Untyped(kind)
	}
	return name
}

// storedType returns the type under which a written one is kept, and the
// properties with the spelling if that differs.
func storedType(s *schema.Schema, kind schema.Kind, written string, properties rawjson.Object) (string, rawjson.Object) {
	name := bareType(s, kind, written)
	declared, _ := s.Resolve(kind, name)
	stored := cmp.Or(declared, name)
	if stored == written && !s.Means(kind, stored, schema.StandIn) { // the property tells an entity of that type from a stand-in
		return stored, properties.Without(SpellingKey[kind])
	}
	return stored, properties.With(SpellingKey[kind], rawjson.String(written))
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
