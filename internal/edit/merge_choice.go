package edit

import (
	"maps"
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// InConflict reports whether a merge would have to choose among some values of one property.
func InConflict(values []rawjson.Value) bool {
	given := slices.DeleteFunc(slices.Clone(values), isBlank)
	canJoin := len(lists.Filter(given, IsTextList)) == len(given)
	return !canJoin && len(lists.Unique(lists.Map(given, rawjson.Canonical))) > 1
}

// Prefer lets values that have lost in a merge win after all. Each changes places
// with the node's own, which is set aside in turn. A value that has not lost is ignored.
func Prefer(c *memory.Change, merged *graph.Node, values map[string]rawjson.Value) (*graph.Node, error) {
	n := *merged
	setAside := rawjson.Object(n.Properties.Get(MergedValues))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value, own := values[key], n.Properties.Get(key)
		losers := slices.Collect(setAside.Get(key).Items())
		i := slices.IndexFunc(losers, func(v rawjson.Value) bool { return value != "" && rawjson.Equal(v, value) })
		if i < 0 || own == "" || rawjson.Equal(own, value) {
			continue
		}
		losers[i] = own
		setAside = setAside.With(key, rawjson.List(lists.Unique(losers)...))
		n.Properties = n.Properties.With(key, value).With(MergedValues, rawjson.Value(setAside))
	}
	if n == *merged {
		return merged, nil
	}
	followKind(c, &n, merged)
	return c.SaveNode(n)
}
