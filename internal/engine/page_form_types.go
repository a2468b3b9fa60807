package engine

import (
	"maps"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// FormTypes lists the types that a form offers.
var FormTypes = operation(Traits{Name: "form_types", Operator: true}, (*call).formTypes)

// FormTypesReply has the declared types in their order and then, unless the schema is strict, the others in use.
type FormTypesReply struct {
	Strict bool       `json:"strict"`
	Nodes  []FormType `json:"nodes"`
	Edges  []FormType `json:"edges"`
}

// FormType is a schema.Type, as far as a form needs it.
type FormType struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Properties  []FormProperty `json:"properties,omitempty"`
	From        []string       `json:"from,omitempty"`
	To          []string       `json:"to,omitempty"`
	Symmetric   bool           `json:"symmetric,omitempty"`
}

// FormProperty is a declared property.
type FormProperty struct {
	Name        string          `json:"name"`
	Type        string          `json:"type"`
	Description string          `json:"description,omitempty"`
	Required    bool            `json:"required,omitempty"`
	Enum        []rawjson.Value `json:"enum,omitempty"`
}

func (c *call) formTypes(None) (reply FormTypesReply, err error) {
	err = c.read(When{}, func(v view) error {
		reply = FormTypesReply{v.state.Schema.Strict, v.formTypes(schema.Node), v.formTypes(schema.Edge)}
		return nil
	})
	return reply, err
}

func (v view) formTypes(kind schema.Kind) []FormType {
	s := v.state.Schema
	types := orEmpty(lists.Map(s.Types(kind), formTypeOf))
	for _, name := range slices.Sorted(maps.Keys(v.typesInUse(kind))) {
		if !s.Strict && !graph.IsSystem(name) && s.Type(kind, name) == nil {
			types = append(types, FormType{Name: name})
		}
	}
	return types
}

func formTypeOf(t *schema.Type) FormType {
	properties := lists.Map(t.Properties, func(p schema.Property) FormProperty {
		return FormProperty{p.Name, p.Type, p.Description, p.Required, p.Enum}
	})
	return FormType{t.Name, t.Description, properties, t.From, t.To, t.Symmetric}
}
