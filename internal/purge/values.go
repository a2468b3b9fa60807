package purge

import (
	"slices"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// value is the smallest thing that a merge copies: a label, a property, an
// item of a list of text, or a value that was set aside.
type value struct {
	key  string
	json rawjson.Value
}

// Keys that stand for something other than one property. The NUL keeps them apart from users' keys.
const (
	labelKey = "\x00label"
	anyKey   = "\x00any"
)

// values is a set. Text and structures are in it under anyKey too, so that they
// are still known after their property has been renamed. A number or a
// boolean says too little by itself.
type values map[value]bool

func spellings(key string, json rawjson.Value) []value {
	json = rawjson.Canonical(json)
	own := value{key, json}
	kind := json.Kind()
	if key == labelKey || key == edit.MergedIDs || kind == rawjson.KindNumber || kind == rawjson.KindBoolean || kind == rawjson.KindNull {
		return []value{own}
	}
	return []value{own, {anyKey, json}}
}

func (set values) add(n *graph.Node) {
	filterValues(n, func(key string, json rawjson.Value) bool {
		for _, v := range spellings(key, json) {
			set[v] = true
		}
		return true
	})
}

func (set values) addFormerID(id string) { set[value{edit.MergedIDs, rawjson.String(id)}] = true }

func (set values) hasFormerID(id string) bool { return set[value{edit.MergedIDs, rawjson.String(id)}] }

// removeFrom returns the node less the values, which is n itself if it has none of them.
func (set values) removeFrom(n *graph.Node) *graph.Node {
	return filterValues(n, func(key string, json rawjson.Value) bool {
		return !slices.ContainsFunc(spellings(key, json), func(v value) bool { return set[v] })
	})
}

type keepFunc func(key string, json rawjson.Value) bool

// filterValues returns the node with only the values that pass keep, which is n itself if all do.
func filterValues(n *graph.Node, keep keepFunc) *graph.Node {
	dropped := false
	counted := func(key string, json rawjson.Value) bool {
		kept := keep(key, json)
		dropped = dropped || !kept
		return kept
	}
	labels := slices.DeleteFunc(graph.SplitLabels(n.Labels), func(label string) bool { return !counted(labelKey, rawjson.String(label)) })
	members := n.Properties.Members()
	for i, m := range members {
		key := edit.OriginalKey(m.Key)
		if key == edit.MergedValues && m.Value.Kind() == rawjson.KindObject {
			members[i].Value = filterSetAside(rawjson.Object(m.Value), counted)
		} else {
			members[i].Value = filterProperty(key, m.Value, counted)
		}
	}
	if !dropped {
		return n
	}
	left := *n
	left.Labels, left.Properties = strings.Join(labels, ","), rawjson.NewObject(members...)
	return &left
}

// filterProperty returns what passes keep of one value, or the absent value.
func filterProperty(key string, json rawjson.Value, keep keepFunc) rawjson.Value {
	if json != "[]" && edit.IsTextList(json) {
		return filterList(json, func(item rawjson.Value) rawjson.Value { return filterProperty(key, item, keep) })
	}
	if keep(key, json) {
		return json
	}
	return ""
}

// filterSetAside is filterProperty for the values that merges have set aside, which are lists by key.
func filterSetAside(setAside rawjson.Object, keep keepFunc) rawjson.Value {
	members := setAside.Members()
	for i, m := range members {
		members[i].Value = filterList(m.Value, func(item rawjson.Value) rawjson.Value { return filterProperty(edit.OriginalKey(m.Key), item, keep) })
	}
	if left := rawjson.NewObject(members...); !left.IsEmpty() {
		return rawjson.Value(left)
	}
	return ""
}

// filterList returns the list of what is left of each item, or the absent value if nothing is.
func filterList(list rawjson.Value, filter func(rawjson.Value) rawjson.Value) rawjson.Value {
	var items []rawjson.Value
	for item := range list.Items() {
		if left := filter(item); left != "" {
			items = append(items, left)
		}
	}
	if len(items) == 0 {
		return ""
	}
	return rawjson.List(items...)
}
