package jsonl

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"loregraph/internal/entity"
	"loregraph/internal/rawjson"
)

// shape is what an object of the official server's files stands for.
type shape int

const (
	unknown shape = iota
	markerShape
	entityShape
	relationShape
	observationShape // what scripts append to the file: the arguments of add_observations
	graphShape
)

// The keys that the official server and its forks use for one thing.
var (
	entityTypeKeys   = []string{entity.TypeKey, "entity_type"}
	relationTypeKeys = []string{entity.RelationTypeKey, "relation_type"}
	fromKeys         = []string{"from", "from_entity", "source"} // IQ-MCP writes "from_entity"
	toKeys           = []string{"to", "to_entity", "target"}
	// savingKeys tell of the file, not of the item. MCP Think Tank writes them anew at each save.
	savingKeys = []string{"_type", "_savedAt"}
	// graphLists are the members of a file that is one object.
	graphLists = map[string]shape{"entities": entityShape, "relations": relationShape}
)

// isMarker knows the first line in each file of bm-graph-memory and mcp-knowledge-graph.
func isMarker(o rawjson.Object) bool {
	return slices.Contains([]string{"_bm_gm", "_aim"}, o.Get("type").Text())
}

func has(o rawjson.Object, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return o.Get(key) != "" })
}

// unwrapped turns IQ-MCP's {"type": "entity", "data": {"name": …}} into {"type": "entity", "name": …}.
func unwrapped(o rawjson.Object) rawjson.Object {
	if data := o.Get("data"); data.Kind() == rawjson.KindObject && !has(o, "name") && !has(o, fromKeys...) {
		return o.Without("data").Merge(rawjson.Object(data))
	}
	return o
}

// shapeOf goes by the keys too, since the lists of a whole graph give no "type".
func shapeOf(o rawjson.Object) shape {
	o = unwrapped(o)
	kind := strings.ToLower(strings.TrimSpace(o.Get("type").Text()))
	hasOwnType := kind != "" && has(o, "observations") // files written by hand have "type": "person"
	switch {
	case isMarker(o):
		return markerShape
	case has(o, "name") && (kind == "entity" || has(o, entityTypeKeys...) || hasOwnType):
		return entityShape
	case has(o, fromKeys...) && (kind == "relation" || has(o, relationTypeKeys...)):
		return relationShape
	case has(o, "entityName") && (kind == "observation" || has(o, "contents")):
		return observationShape
	}
	entities, relations := o.Get("entities"), o.Get("relations")
	if entities == "[]" && relations == "[]" {
		return graphShape
	}
	for _, list := range []rawjson.Value{entities, relations} {
		for item := range items(list) {
			if shapeOf(item) != unknown {
				return graphShape
			}
		}
	}
	return unknown
}

// items yields the objects of a list, or of an object that holds each under its name,
// as servers in Python save their dictionary of entities.
func items(list rawjson.Value) iter.Seq[rawjson.Object] {
	return func(yield func(rawjson.Object) bool) {
		for item := range list.Items() {
			if !yield(rawjson.Object(item)) {
				return
			}
		}
		for name, value := range rawjson.Object(list).All() {
			item := rawjson.Object(value)
			if has(item, "observations") && !has(item, "name") {
				item = item.With("name", rawjson.String(name))
			}
			if !yield(item) {
				return
			}
		}
	}
}

func length(list rawjson.Value) int {
	count := 0
	for range items(list) {
		count++
	}
	return count
}

// fields are the members of an object that have not been taken yet.
type fields struct {
	members []rawjson.Member
	err     error
}

// newFields leaves out a "type" that only says what kind of line this is.
func newFields(o rawjson.Object, kind string) *fields {
	return &fields{members: slices.DeleteFunc(o.Members(), func(m rawjson.Member) bool {
		return m.Key == "type" && strings.EqualFold(strings.TrimSpace(m.Value.Text()), kind)
	})}
}

// take removes and returns the first of the keys that is there.
func (f *fields) take(keys ...string) rawjson.Value {
	for _, key := range keys {
		if i := slices.IndexFunc(f.members, func(m rawjson.Member) bool { return m.Key == key }); i >= 0 {
			value := f.members[i].Value
			f.members = slices.Delete(f.members, i, i+1)
			return value
		}
	}
	return ""
}

func (f *fields) text(keys ...string) string {
	value := f.take(keys...)
	if kind := value.Kind(); kind == rawjson.KindList || kind == rawjson.KindObject {
		f.err = fmt.Errorf("its %q is not text", keys[0])
		return ""
	}
	return value.Text()
}

func (f *fields) rest() rawjson.Object { return rawjson.NewObject(f.members...) }

// observations returns the properties of a fact for each. Some servers store objects in place of text.
func observations(list rawjson.Value) (facts []rawjson.Object) {
	if list.Kind() != rawjson.KindList {
		list = rawjson.List(list)
	}
	for item := range list.Items() {
		f := newFields(rawjson.Object(item), "")
		text, extra := f.text("text", "content"), f.rest()
		if text == "" { // the whole item is the text
			text, extra = item.Text(), ""
		}
		if strings.TrimSpace(text) != "" {
			members := []rawjson.Member{{Key: "text", Value: rawjson.String(text)}}
			facts = append(facts, rawjson.NewObject(append(members, extra.Without("text").Members()...)...))
		}
	}
	return facts
}
