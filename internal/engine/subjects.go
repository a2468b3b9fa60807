package engine

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/search"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// subjects returns the ids of the nodes that a fact is about. It stores nothing:
// if the user has no node, "me" stays as it is for addUser. What fits no node stays too.
func (c *call) subjects(change *memory.Change, about []string) ([]string, error) {
	ids := slices.Clone(about)
	for i, given := range about {
		if edit.Current(change, given) != nil {
			continue
		}
		if strings.EqualFold(strings.TrimSpace(given), graph.Me) {
			ids[i] = userID(change, graph.Me)
			continue
		}
		switch named := c.nodesNamed(change, given); {
		case len(named) == 1:
			ids[i] = named[0].ID
		case len(named) > 1:
			return nil, ambiguous(given, named)
		}
	}
	return ids, nil
}

// userID returns the id of the user's node in place of "me", if there is one, and any other id as it is.
func userID(change *memory.Change, id string) string {
	if id != graph.Me || edit.Current(change, id) != nil {
		return id
	}
	if n := edit.UserIn(change); n != nil {
		return n.ID
	}
	return id
}

// addUser makes the user's node if one of the ids is "me", and there is none.
func addUser(change *memory.Change, ids ...string) error {
	if !slices.Contains(ids, graph.Me) || edit.UserIn(change) != nil {
		return nil
	}
	return edit.AddUser(change)
}

// nodesNamed returns the nodes with a name, else the people with it as their first
// name, else those whose id it is but for letter case. Those that hold now come before all others.
func (c *call) nodesNamed(change *memory.Change, given string) []*graph.Node {
	name := foldName(given)
	if name == "" {
		return nil
	}
	nodes := change.Find(byName, wholeName+name)
	if len(nodes) == 0 {
		for _, personType := range personTypes(change) {
			nodes = append(nodes, change.Find(byName, firstNameKey(personType, name))...)
		}
	}
	if len(nodes) == 0 {
		nodes = change.Find(byName, idAsName+name)
	}
	now := c.memory.Now()
	if current := lists.Filter(nodes, func(n *graph.Node) bool { return n.Covers(now) }); len(current) > 0 {
		return current
	}
	return nodes
}

func personTypes(change *memory.Change) []string {
	s := change.Schema()
	names := []string{schema.OwnPerson, s.TypeFor(schema.Node, schema.Person)}
	for _, t := range s.Types(schema.Node) {
		names = append(names, t.Name)
	}
	for name := range change.Base().Graph.NodeTypes() {
		names = append(names, name)
	}
	return lists.SortedSet(lists.Filter(names, func(name string) bool { return s.Means(schema.Node, name, schema.Person) }))
}

// The starts of the keys of byName.
const (
	wholeName = "name "
	idAsName  = "id "
)

// firstNameKey holds the type, since an index can't ask the schema who is a person.
func firstNameKey(nodeType, name string) string { return "first " + nodeType + "\x00" + name }

var byName = memory.NewIndex(func(n *graph.Node) []string {
	if graph.IsSystem(n.Type) && !slices.Contains([]string{graph.Document, schema.OwnPerson, schema.OwnProject}, n.Type) {
		return nil
	}
	keys := []string{idAsName + foldName(n.ID)}
	for property, value := range n.Properties.All() {
		if !graph.IsNameKey(property) {
			continue
		}
		for leaf := range value.Leaves() {
			name := foldName(leaf.Text())
			keys = append(keys, wholeName+name)
			if first, _, isLonger := strings.Cut(name, " "); isLonger && property == "name" {
				keys = append(keys, firstNameKey(n.Type, first))
			}
		}
	}
	return lists.Unique(keys)
})

func foldName(name string) string {
	if len(name) > memory.MaxID {
		return ""
	}
	return strings.Join(strings.Fields(search.Fold(name)), " ")
}

func ambiguous(name string, nodes []*graph.Node) error {
	const mostListed = 8
	listed := lists.Map(lists.First(nodes, mostListed), func(n *graph.Node) string {
		return fmt.Sprintf("%s (%s %s)", fault.Quote(n.ID), n.Type, fault.Quote(n.Name()))
	})
	if len(nodes) > mostListed {
		listed = append(listed, fmt.Sprintf("and %d more", len(nodes)-mostListed))
	}
	return fault.InField(fault.Invalid("about: the name %s fits %d nodes: %s. Give the id of the one that you mean", fault.Quote(name), len(nodes), strings.Join(listed, ", ")),
		"about", "%d things are called %s. Pick one from the list.", len(nodes), wording.Quote(name))
}
