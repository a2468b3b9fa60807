package effects

import (
	"maps"
	"slices"
	"time"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// namedValues are an item's properties, with its type, labels and dates beside them.
type namedValues map[string]rawjson.Value

// These names end in "_", which is not shown, to keep them apart from properties.
const (
	typeValue   = "type_"
	labelsValue = "labels_"
	startValue  = "from_"
	endValue    = "until_"
)

func (x *Effects) nodeValues(n *graph.Node) namedValues {
	values := x.valuesOf(n.Properties, n.Validity)
	values[typeValue], values[endValue] = rawjson.String(wording.Name(n.Type)), x.dateValue(n.ValidTo)
	if n.Labels != "" {
		values[labelsValue] = rawjson.List(lists.Map(graph.SplitLabels(n.Labels), rawjson.String)...)
	}
	maps.DeleteFunc(values, func(_ string, v rawjson.Value) bool { return v == "" })
	return values
}

func (x *Effects) valuesOf(properties rawjson.Object, dates graph.Validity) namedValues {
	values := propertyValues(properties)
	values[startValue] = x.dateValue(dates.ValidFrom)
	return values
}

func (x *Effects) dateValue(t moment.Time) rawjson.Value {
	zone := x.change.Zone()
	switch {
	case t == 0:
		return ""
	case x.isNow(t):
		return rawjson.String("now")
	case graph.IsMidnight(t, time.UTC) || graph.IsMidnight(t, zone):
		return rawjson.String(t.Day(zone))
	}
	return succession.TimeValue(t)
}

func sameValue(a, b rawjson.Value) bool {
	return a == b || (a != "" && b != "" && rawjson.Equal(a, b))
}

func propertyValues(properties rawjson.Object) namedValues {
	return maps.Collect(edit.WithoutBookkeeping(properties).Without(succession.FormerKey).All())
}

func differences(was, is namedValues) (found []valueEffect) {
	for _, name := range lists.SortedSet(slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(is)))) {
		if !sameValue(was[name], is[name]) {
			found = append(found, valueEffect{name, was[name], is[name]})
		}
	}
	return found
}
