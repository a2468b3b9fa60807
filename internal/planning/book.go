// Package planning is procedural memory: the state of a world, skills that change
// it, constraints on both, and a planner. All of it is stored as nodes.
package planning

import (
	"encoding/json"
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// The node types of this package. An id is its type, a colon and a name.
const (
	worldType      = "_world"
	skillType      = "_skill"
	constraintType = "_constraint"
	stepType       = "_step"
)

var types = []string{worldType, skillType, constraintType, stepType}

// Owns reports whether a node is one of this package's, or takes an id that one may need.
func Owns(n *graph.Node) bool {
	if n == nil || (!graph.IsSystem(n.Type) && !graph.IsSystem(n.ID)) {
		return false
	}
	prefix, _, hasPrefix := strings.Cut(n.ID, ":")
	return slices.Contains(types, n.Type) || hasPrefix && slices.Contains(types, prefix)
}

var byType = memory.NewIndex(func(n *graph.Node) []string {
	if Owns(n) {
		return []string{n.Type}
	}
	return nil
})

// load returns the content of every node of a type, oldest first.
func load[T any](s *memory.State, nodeType string) ([]T, error) {
	nodes := byType.Find(s, nodeType)
	items := make([]T, len(nodes))
	for i, n := range nodes {
		if err := decode(n, &items[i]); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func decode[T any](n *graph.Node, into *T) error {
	if err := json.Unmarshal([]byte(n.Properties), into); err != nil {
		return fault.New(fault.Unavailable, "node %s is damaged (%v). Undo the change that wrote it, or purge it", fault.Quote(n.ID), err)
	}
	return nil
}

// save writes content as the node of a type and a name, unless it is there already.
func save[T any](c *memory.Change, nodeType, name string, content T) error {
	properties, err := rawjson.Marshal(content)
	if err != nil {
		return err
	}
	n := graph.Node{ID: nodeType + ":" + name, Type: nodeType, Properties: rawjson.Object(properties)}
	if old := c.Node(n.ID); old != nil {
		if old.Properties == n.Properties {
			return nil
		}
		n.Labels, n.CreatedAt, n.UpdatedAt = old.Labels, old.CreatedAt, c.Now()
	}
	_, err = c.SaveNode(n)
	return err
}

// Book is the world with all that is known about acting in it.
type Book struct {
	World       World
	Skills      []*Skill
	Constraints []Constraint

	byName map[string]*Skill
}

// Open reads the book of a memory. It holds no reference to the state.
func Open(s *memory.State) (b *Book, err error) {
	b = &Book{World: World{State: rawjson.Empty}, byName: map[string]*Skill{}}
	if n := s.Graph.Node(worldType + ":" + worldName); n != nil {
		if err := decode(n, &b.World); err != nil {
			return nil, err
		}
	}
	b.Skills, err = load[*Skill](s, skillType)
	if err != nil {
		return nil, err
	}
	for _, skill := range b.Skills {
		b.byName[skill.Name] = skill
	}
	b.Constraints, err = load[Constraint](s, constraintType)
	return b, err
}

func (b *Book) skill(name string) (*Skill, error) {
	if s := b.byName[name]; s != nil {
		return s, nil
	}
	names := lists.Map(b.Skills, func(s *Skill) string { return s.Name })
	return nil, fault.New(fault.NotFound, "there is no skill %s.%s register_skill adds one", fault.Quote(name), fault.SuggestClose(name, names))
}
