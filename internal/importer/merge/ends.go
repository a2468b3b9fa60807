package merge

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/schema"
)

var byName = memory.NewIndex(func(n *graph.Node) []string {
	if graph.IsSystem(n.Type) {
		return nil
	}
	return slices.Compact([]string{foldName(n.ID), foldName(cmp.Or(n.Name(), n.ID))})
})

func foldName(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(name))), " ")
}

// resolveEnd returns the id that an edge's end stands for: an id, present or merged away, else the name of just one node.
func (w *writer) resolveEnd(written string, o Origin) string {
	const mostNamesakes = 8 // above this the name is ambiguous for sure; not 1, as FindCost counts a node once for each write
	id := cmp.Or(w.moved[written], fitID(written))
	if heir := w.heir(id); heir != nil {
		return heir.ID
	}
	if o.Verbatim || w.c.Node(id) != nil || w.c.FindCost(byName, foldName(written)) > mostNamesakes {
		return id
	}
	switch found := w.c.Find(byName, foldName(written)); {
	case len(found) != 1:
	case found[0].Name() == written:
		return found[0].ID
	case o.ByHand:
		w.report.Note("%s: %s is taken to mean %s", o.Where, fault.Quote(written), fault.Quote(found[0].ID))
		return found[0].ID
	}
	return id
}

func (w *writer) isPlaceholder(typeName string) bool {
	return w.c.Schema().Means(schema.Node, typeName, schema.StandIn)
}

func (w *writer) addPlaceholder(id, name string) error {
	typeName := w.c.Schema().TypeFor(schema.Node, schema.StandIn)
	if s := (spelling{schema.Node, typeName, false}); w.types[s] == "" {
		w.types[s] = typeName
		if w.c.Schema().Type(schema.Node, typeName) == nil {
			w.declare(map[schema.Kind][]string{schema.Node: {typeName}}, "Something that an imported relation names, and of which nothing else is known")
		}
	}
	_, err := w.c.SaveNode(graph.Node{ID: id, Type: typeName, Properties: withName(name)})
	return err
}
