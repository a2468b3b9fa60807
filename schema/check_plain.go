package schema

import (
	"fmt"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// CheckPlainly is Check for a person who fills in a form. It gives the same violations, in the same order.
func (s *Schema) CheckPlainly(kind Kind, row Row) []fault.Plain {
	return lists.Map(s.violations(kind, row), func(v violation) fault.Plain { return s.explainPlainly(kind, row, v) })
}

func (s *Schema) explainPlainly(kind Kind, row Row, v violation) fault.Plain {
	t := s.Type(kind, row.Type)
	name, property := wording.QuotedName(row.Type), wording.Label(v.property)
	in := func(field, format string, args ...any) fault.Plain {
		return fault.Plain{Text: fmt.Sprintf(format, args...), Field: field}
	}
	field := "properties." + v.property
	switch v.rule {
	case undeclared:
		if current, ok := s.RenamedTo(kind, row.Type); ok {
			return in("type", "The type %s is now called %s.", name, wording.QuotedName(current))
		}
		return in("type", "The schema has no type %s. Choose one that it has, or add this one under Schema.", name)
	case missing:
		return in(field, "%s needs a value for the type %s.", property, name)
	case mistyped:
		return in(field, "%s should be %s.", property, t.Property(v.property).Holds())
	case notInEnum:
		choice := func(v rawjson.Value) string { return wording.Quote(v.Text()) }
		return in(field, "%s should be one of %s.", property, listSome(t.Property(v.property).Enum, choice))
	case wrongSource:
		return in("source_id", "A link %s starts at the type %s, not at %s.%s", name, anyOf(t.From), wording.QuotedName(row.SourceType), adviceOnEnds(t, row))
	default:
		return in("target_id", "A link %s ends at the type %s, not at %s.%s", name, anyOf(t.To), wording.QuotedName(row.TargetType), adviceOnEnds(t, row))
	}
}

func adviceOnEnds(t *Type, row Row) string {
	switch {
	case row.Link != "":
		return " So the link “" + row.Link + "” does not fit the new type."
	case admits(t.From, row.TargetType) && admits(t.To, row.SourceType):
		return " It may be the wrong way round."
	}
	return ""
}

func anyOf(types []string) string { return strings.Join(lists.Map(types, wording.QuotedName), " or ") }
