package compat

import (
	"slices"

	"loregraph/internal/entity"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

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
