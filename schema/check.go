package schema

import (
	"fmt"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

const bootstrapID = "_bootstrap"

// Check returns each way in which a row departs from the schema, as a sentence
// with its remedy. Undeclared properties are fine and null counts as absent.
// Loregraph's own types and the bootstrap note are never checked.
func (s *Schema) Check(kind Kind, row Row) []string {
	return lists.Map(s.violations(kind, row), func(v violation) string { return s.explain(kind, row, v) })
}

type rule int

const (
	undeclared rule = iota
	missing
	mistyped
	notInEnum
	wrongSource
	wrongTarget
)

// violation is a broken rule, not yet put into words.
type violation struct {
	rule     rule
	property string
	value    rawjson.Value
}

func (s *Schema) violations(kind Kind, row Row) []violation {
	if reserved(row.Type) || kind == Node && row.ID == bootstrapID {
		return nil
	}
	t := s.Type(kind, row.Type)
	if t == nil {
		return []violation{{rule: undeclared}}
	}
	found := t.propertyViolations(row.Properties)
	if t.Symmetric && admits(t.From, row.TargetType) && admits(t.To, row.SourceType) {
		return found
	}
	if !admits(t.From, row.SourceType) {
		found = append(found, violation{rule: wrongSource})
	}
	if !admits(t.To, row.TargetType) {
		found = append(found, violation{rule: wrongTarget})
	}
	return found
}

func admits(ends []string, nodeType string) bool {
	return len(ends) == 0 || nodeType == "" || reserved(nodeType) || slices.Contains(ends, nodeType)
}

func (t *Type) propertyViolations(properties rawjson.Object) []violation {
	if len(t.Properties) == 0 {
		return nil
	}
	var found []violation
	present := make([]bool, len(t.Properties))
	for key, value := range properties.All() {
		i, ok := t.places[key]
		if !ok || value.Kind() == rawjson.KindNull {
			continue
		}
		present[i] = true
		if p := &t.Properties[i]; !p.hasType(value) {
			found = append(found, violation{mistyped, key, value})
		} else if outsider, ok := p.outsideEnum(value); ok {
			found = append(found, violation{notInEnum, key, outsider})
		}
	}
	for i := range t.Properties {
		if p := &t.Properties[i]; p.Required && !present[i] {
			found = append(found, violation{rule: missing, property: p.Name})
		}
	}
	return found
}

func (s *Schema) explain(kind Kind, row Row, v violation) string {
	t, name, key := s.Type(kind, row.Type), fault.Quote(row.Type), fault.Quote(v.property)
	switch v.rule {
	case undeclared:
		if current, ok := s.RenamedTo(kind, row.Type); ok {
			return fmt.Sprintf("the %s type %s is not declared: it was renamed to %s. Use that name, or add the type again with apply_schema", kind, name, fault.Quote(current))
		}
		nearest := fault.Nearest(row.Type, fault.Close(row.Type, s.section(kind).names()), 3)
		if len(nearest) == 0 {
			return fmt.Sprintf("the %s type %s is not declared. Use a type that get_schema lists, or add it with apply_schema", kind, name)
		}
		return fmt.Sprintf("the %s type %s is not declared. Use a declared type (the nearest: %s), or add it with apply_schema", kind, name, listSome(nearest, fault.Quote))
	case missing:
		return fmt.Sprintf("the %s type %s requires the property %s. Give it a value", kind, name, key)
	case mistyped:
		return fmt.Sprintf("the property %s of %s must be %s, not %s. Change the value, or the property's type with apply_schema",
			key, name, t.Property(v.property).expectation(), show(v.value))
	case notInEnum:
		return fmt.Sprintf("the property %s of %s cannot be %s. Use one of %s, or extend its enum with apply_schema",
			key, name, show(v.value), listSome(t.Property(v.property).Enum, show))
	case wrongSource:
		return fmt.Sprintf("the edge type %s starts at %s, not at %s. Check the direction, or extend its from with apply_schema",
			name, listSome(t.From, fault.Quote), fault.Quote(row.SourceType))
	default:
		return fmt.Sprintf("the edge type %s ends at %s, not at %s. Check the direction, or extend its to with apply_schema",
			name, listSome(t.To, fault.Quote), fault.Quote(row.TargetType))
	}
}

// show puts a user's value into a sentence, briefly.
func show(v rawjson.Value) string {
	const longest = 40
	switch kind := v.Kind(); {
	case kind == rawjson.KindString:
		return fault.Quote(v.Text())
	case kind == rawjson.KindList || kind == rawjson.KindObject || len(v) > longest:
		return withArticle(string(kind))
	default:
		return string(v)
	}
}

// listSome lists values in a sentence, and counts those that do not fit.
func listSome[T any](values []T, spell func(T) string) string {
	const most = 20
	if len(values) > most {
		return fmt.Sprintf("%s, %d more", join(values[:most], spell), len(values)-most)
	}
	return join(values, spell)
}
