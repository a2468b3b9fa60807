package compat

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// CreateEntities stores and returns the entities whose names were free. A name
// that comes twice makes one node with the observations of both.
func CreateEntities(c *memory.Change, entities []Entity) ([]Entity, error) {
	now := c.Now()
	entities = slices.DeleteFunc(entities, func(e Entity) bool { return entity.Is(c, nodeNamed(c, e.Name), now) })
	for _, e := range entities {
		var err error
		if entity.Is(c, nodeNamed(c, e.Name), now) {
			_, err = AddObservations(c, e.Name, e.Observations)
		} else {
			err = createEntity(c, e)
		}
		if err != nil {
			return nil, fmt.Errorf("entity %s: %w", fault.Quote(e.Name), err)
		}
	}
	return entities, nil
}

// nodeNamed returns the node that has a name as its id, or that it was merged into.
func nodeNamed(c *memory.Change, name string) *graph.Node { return c.Node(edit.Resolve(c, name)) }

func createEntity(c *memory.Change, e Entity) error {
	if strings.TrimSpace(e.Name) == "" {
		return fault.Invalid("the name is blank. Give it some text")
	}
	n := graph.Node{ID: e.Name, Properties: rawjson.Empty.With("name", rawjson.String(e.Name))}
	if old := nodeNamed(c, e.Name); old != nil {
		if graph.IsSystem(old.Type) {
			return fault.New(fault.Conflict, "the name is the id of a %s in this memory. Choose another", old.Type)
		}
		// It was a placeholder, had ended or had not yet begun, and holds from now on.
		n = *old
		n.Validity = graph.Validity{}
		n.UpdatedAt = c.Now()
	}
	n.Type, n.Properties = entity.StoredType(c.Schema(), schema.Node, e.EntityType, n.Properties)
	if _, err := c.SaveNode(n); err != nil {
		return err
	}
	return saveObservations(c, n.ID, e.Observations)
}

// AddObservations stores and returns the texts that an entity did not have.
func AddObservations(c *memory.Change, name string, texts []string) ([]string, error) {
	n, now := nodeNamed(c, name), c.Now()
	if !entity.Is(c, n, now) {
		return nil, fault.New(fault.NotFound, "no entity has the name %s. Find its name with search_nodes, or create it with create_entities", fault.Quote(name))
	}
	known := map[string]bool{}
	for _, o := range entity.Observations(c, n, now) {
		known[o.Text] = true
	}
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return known[text] })
	return texts, saveObservations(c, n.ID, texts)
}

// saveObservations does not use facts.Remember, which refuses a blank text and drops
// a repeated one. The official server stores both.
func saveObservations(c *memory.Change, name string, texts []string) error {
	for _, text := range texts {
		fact, err := c.SaveNode(graph.Node{Type: graph.Fact, Properties: rawjson.Empty.With("text", rawjson.String(text))})
		if err != nil {
			return err
		}
		if _, err := c.SaveEdge(graph.Edge{Type: graph.About, SourceID: fact.ID, TargetID: name}); err != nil {
			return err
		}
	}
	return nil
}

// CreateRelations stores and returns the relations that were not there before.
func CreateRelations(c *memory.Change, relations []Relation) ([]Relation, error) {
	relations = slices.DeleteFunc(relations, func(r Relation) bool { return len(edgesOf(c, r)) > 0 })
	for _, r := range relations {
		e := graph.Edge{SourceID: edit.Resolve(c, r.From), TargetID: edit.Resolve(c, r.To)}
		e.Type, e.Properties = entity.StoredType(c.Schema(), schema.Edge, r.RelationType, rawjson.Empty)
		var err error
		if edit.IsSingle(c, e.Type) {
			_, err = edit.AddEdge(c, e) // a new edge of a single type must end the one before
		} else {
			_, err = c.SaveEdge(e)
		}
		if err != nil {
			return nil, fmt.Errorf("relation from %s to %s: %w", fault.Quote(r.From), fault.Quote(r.To), err)
		}
	}
	return relations, nil
}

func edgesOf(c *memory.Change, r Relation) []*graph.Edge {
	now := c.Now()
	r.From, r.To = edit.Resolve(c, r.From), edit.Resolve(c, r.To)
	return slices.DeleteFunc(c.Between(r.From, r.To), func(e *graph.Edge) bool {
		return !entity.IsRelation(e, now) || relationOf(c.Schema(), e) != r
	})
}

// DeleteEntity deletes an entity with its observations, and the relations that
// have its name as an end. Those go even if there is no such entity.
func DeleteEntity(c *memory.Change, name string) {
	now := c.Now()
	if n := c.Node(name); entity.Is(c, n, now) || entity.IsPlaceholder(c, n) {
		for _, fact := range entity.Facts(c, name) {
			detachFact(c, fact, name)
		}
		c.DeleteNode(name)
	}
	for _, e := range slices.Concat(c.Out(name), c.In(name)) {
		if entity.IsRelation(e, now) {
			c.DeleteEdge(e.ID)
		}
	}
	c.ResolveRivals()
}

// DeleteObservations deletes those of the texts that an entity has.
func DeleteObservations(c *memory.Change, name string, texts []string) error {
	n, now := nodeNamed(c, name), c.Now()
	if !entity.Is(c, n, now) {
		return nil
	}
	unwanted := map[string]bool{}
	for _, text := range texts {
		unwanted[text] = true
	}
	var properties []string
	for _, o := range entity.Observations(c, n, now) {
		switch {
		case !unwanted[o.Text]:
		case o.Fact != nil:
			detachFact(c, o.Fact, n.ID)
		default:
			properties = append(properties, o.Property)
		}
	}
	c.ResolveRivals()
	if len(properties) == 0 {
		return nil
	}
	edited := *n
	edited.Properties, edited.UpdatedAt = n.Properties.Without(properties...), now
	_, err := c.SaveNode(edited)
	return err
}

// detachFact takes a fact from one subject, and deletes it if it has no other.
func detachFact(c *memory.Change, fact *graph.Node, subject string) {
	shared := false
	for _, e := range c.Out(fact.ID) {
		if e.Type == graph.About && e.TargetID == subject {
			c.DeleteEdge(e.ID)
		} else if e.Type == graph.About {
			shared = true
		}
	}
	if !shared {
		c.DeleteNode(fact.ID)
	}
}

// DeleteRelation deletes a relation if it exists.
func DeleteRelation(c *memory.Change, r Relation) {
	for _, e := range edgesOf(c, r) {
		c.DeleteEdge(e.ID)
	}
	c.ResolveRivals()
}
