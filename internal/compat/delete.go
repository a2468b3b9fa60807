package compat

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// DeleteEntity deletes an entity with its observations, and the relations that
// bear its name whether or not it exists.
func DeleteEntity(c *memory.Change, name string) {
	now := c.Now()
	if n := c.Node(name); isEntity(c, n, now) || isStandIn(c, n) {
		for _, fact := range factsAbout(c, name) {
			forget(c, fact, name)
		}
		c.DeleteNode(name)
	}
	for _, e := range slices.Concat(c.Out(name), c.In(name)) {
		if isRelation(e, now) {
			c.DeleteEdge(e.ID)
		}
	}
	c.ResolveRivals()
}

// DeleteObservations deletes those of the texts that an entity has.
func DeleteObservations(c *memory.Change, name string, texts []string) error {
	n, now := named(c, name), c.Now()
	if !isEntity(c, n, now) {
		return nil
	}
	unwanted := setOf(texts)
	var properties []string
	for _, o := range observationsOf(c, n, now) {
		switch {
		case !unwanted[o.text]:
		case o.fact != nil:
			forget(c, o.fact, n.ID)
		default:
			properties = append(properties, o.property)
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

// forget takes a fact from one subject, and deletes it if it has no other.
func forget(c *memory.Change, fact *graph.Node, subject string) {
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
