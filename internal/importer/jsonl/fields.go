package jsonl

import (
	"fmt"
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
	graphShape
)

func isMarker(o rawjson.Object) bool { return o.Get("type").Text() == marker }

// shapeOf goes by the keys too, since the lists of a whole graph give no "type".
func shapeOf(o rawjson.Object) shape {
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return o.Get(key) != "" })
	}
	switch kind := strings.ToLower(strings.TrimSpace(o.Get("type").Text())); {
	case kind == marker:
		return markerShape
	case has("name") && (kind == "entity" || has(entityTypeKeys...)):
		return entityShape
	case has("from", "source") && (kind == "relation" || has(relationTypeKeys...)):
		return relationShape
	}
	entities, relations := o.Get("entities"), o.Get("relations")
	if entities == "[]" && relations == "[]" {
		return graphShape
	}
	for _, list := range []rawjson.Value{entities, relations} {
		for item := range list.Items() {
			if shapeOf(rawjson.Object(item)) != unknown {
				return graphShape
			}
		}
	}
	return unknown
}

var (
	entityTypeKeys   = []string{entity.TypeKey, "entity_type"}
	relationTypeKeys = []string{entity.RelationTypeKey, "relation_type"}
)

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
