package schema

import (
	"iter"

	"loregraph/internal/rawjson"
)

// typeKey names a type of either kind.
type typeKey struct {
	kind Kind
	name string
}

func (p *planner) rows() iter.Seq2[Kind, Row] {
	return func(yield func(Kind, Row) bool) {
		if p.data == nil {
			return
		}
		for _, kind := range kinds {
			for row := range p.data.Rows(kind) {
				if !yield(kind, row) {
					return
				}
			}
		}
	}
}

// usesOfType counts the rows of a type, before any move.
func (p *planner) usesOfType(t typeKey) int {
	if p.typeUses == nil {
		p.typeUses = map[typeKey]int{}
		for kind, row := range p.rows() {
			p.typeUses[typeKey{kind, row.Type}]++
		}
	}
	return p.typeUses[t]
}

// usesOfProperty counts the rows with a value for the property, among those that
// are of type t once the plan has moved them.
func (p *planner) usesOfProperty(t typeKey, property string) int {
	if p.propertyUses == nil {
		p.propertyUses = map[typeKey]map[string]int{}
		for kind, row := range p.rows() {
			final := typeKey{kind, p.newName(kind, row.Type)}
			if p.propertyUses[final] == nil {
				p.propertyUses[final] = map[string]int{}
			}
			for key, value := range row.Properties.All() {
				if value.Kind() != rawjson.KindNull {
					p.propertyUses[final][key]++
				}
			}
		}
	}
	return p.propertyUses[t][property]
}
