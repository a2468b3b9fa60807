package edit

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// Knowledge returns the properties of a node that a model should read: all but
// those that Loregraph keeps for its own use.
func Knowledge(n *graph.Node) rawjson.Object {
	properties := WithoutBookkeeping(n.Properties)
	if n.Type != graph.Document {
		return properties
	}
	return rawjson.NewObject(slices.DeleteFunc(properties.Members(), func(m rawjson.Member) bool { return graph.IsSystem(m.Key) })...)
}
