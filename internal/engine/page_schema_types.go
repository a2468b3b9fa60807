package engine

import (
	"maps"

	"loregraph/internal/graph"
	"loregraph/schema"
)

// ListTypes tells a person the types of thing and of link that the memory knows.
var ListTypes = reading(Traits{Name: "list_types", Operator: true}, (*call).listTypes)

// ListTypesRequest says at what time to count.
type ListTypesRequest struct{ Times }

// ListedValue is a declared property.
type ListedValue struct {
	Name        string   `json:"name"`
	Holds       string   `json:"holds" doc:"Its type, in words"`
	Description string   `json:"description,omitempty"`
	Required    bool     `json:"required,omitempty"`
	Choices     []string `json:"choices,omitempty"`
}

// ListedType is a type that is declared or in use.
type ListedType struct {
	Name        string        `json:"name"`
	Count       int           `json:"count" doc:"Of those that hold"`
	Description string        `json:"description,omitempty" doc:"Absent if the type is not declared"`
	Effects     []string      `json:"effects,omitempty" doc:"What follows from its meanings"`
	Aliases     []string      `json:"aliases,omitempty"`
	Values      []ListedValue `json:"values,omitempty"`
	From        []string      `json:"from,omitempty"`
	To          []string      `json:"to,omitempty"`
	Single      bool          `json:"single,omitempty"`
	Symmetric   bool          `json:"symmetric,omitempty"`
}

// ListTypesReply has the commonest types first, and none of Loregraph's own.
type ListTypesReply struct {
	Things []ListedType `json:"things"`
	Links  []ListedType `json:"links"`
	Strict bool         `json:"strict"`
	YAML   string       `json:"yaml"`
	Broken string       `json:"broken,omitempty" doc:"Why an edit of the schema's file is not in force"`
}

func (c *call) listTypes(v view, _ ListTypesRequest) (ListTypesReply, error) {
	v = v.withoutChats()
	things, links := map[string]int{}, map[string]int{}
	for h, n := range v.Nodes() {
		if !v.Shows(n) || n.ID == graph.BootstrapID {
			continue
		}
		things[n.Type]++
		for _, l := range v.Out(h) {
			if v.Follows(l) {
				links[l.Edge.Type]++
			}
		}
	}
	s := v.state.Schema
	reply := ListTypesReply{Things: listedTypes(s, schema.Node, things), Links: listedTypes(s, schema.Edge, links), Strict: s.Strict, YAML: s.YAML()}
	if !c.who.ReadOnly { // the warning names a path of the machine
		_, reply.Broken = c.memory.SchemaFile()
	}
	return reply, nil
}

func listedTypes(s *schema.Schema, kind schema.Kind, counts map[string]int) []ListedType {
	maps.DeleteFunc(counts, func(name string, _ int) bool { return graph.IsSystem(name) })
	for _, t := range s.Types(kind) {
		counts[t.Name] += 0
	}
	return each(commonest(counts, len(counts)), func(counted TypeCount) ListedType {
		listed := ListedType{Name: counted.Type, Count: counted.Count, Effects: each(s.Meanings(kind, counted.Type), schema.Meaning.Effect)}
		if t := s.Type(kind, counted.Type); t != nil {
			listed.Description, listed.Aliases = t.Description, t.Aliases
			listed.From, listed.To = t.From, t.To
			listed.Single, listed.Symmetric = t.Single, t.Symmetric
			listed.Values = each(t.Properties, func(p schema.Property) ListedValue {
				return ListedValue{p.Name, p.Holds(), p.Description, p.Required, p.Choices()}
			})
		}
		return listed
	})
}
