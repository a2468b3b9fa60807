package edit

import "loregraph/internal/rawjson"

// orderedMap is a map that keeps its keys in the order of their first use.
type orderedMap[T any] struct {
	keys    []string
	entries map[string]*T
}

// at returns the entry for a key, and adds an empty one if there is none.
func (t *orderedMap[T]) at(key string) *T {
	if t.entries == nil {
		t.entries = map[string]*T{}
	}
	if t.entries[key] == nil {
		t.entries[key] = new(T)
		t.keys = append(t.keys, key)
	}
	return t.entries[key]
}

func (t *orderedMap[T]) object(value func(*T) rawjson.Value) rawjson.Object {
	members := make([]rawjson.Member, len(t.keys))
	for i, key := range t.keys {
		members[i] = rawjson.Member{Key: key, Value: value(t.entries[key])}
	}
	return rawjson.NewObject(members...)
}

// valueSet builds a JSON list that has no value twice.
type valueSet struct {
	values []rawjson.Value
	seen   map[rawjson.Value]bool
}

func (s *valueSet) add(v rawjson.Value) {
	if s.seen == nil {
		s.seen = map[rawjson.Value]bool{}
	}
	if key := rawjson.Canonical(v); !s.seen[key] {
		s.seen[key] = true
		s.values = append(s.values, v)
	}
}

func (s *valueSet) addItems(list rawjson.Value) {
	for item := range list.Items() {
		s.add(item)
	}
}

func (s *valueSet) list() rawjson.Value { return rawjson.List(s.values...) }
