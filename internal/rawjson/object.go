package rawjson

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"github.com/tidwall/gjson"
)

// Object is one valid, compact JSON object. The zero Object reads as empty.
type Object string

// Empty is the object with no members.
const Empty Object = "{}"

// Member is one key of an object with its value.
type Member struct {
	Key   string
	Value Value
}

// NewObject joins members, in order. Absent values are left out.
func NewObject(members ...Member) Object {
	out := []byte{'{'}
	for _, m := range members {
		if m.Value == "" {
			continue
		}
		if len(out) > 1 {
			out = append(out, ',')
		}
		out = append(AppendString(out, m.Key), ':')
		out = append(out, m.Value...)
	}
	return Object(append(out, '}'))
}

// All yields the members in order.
func (o Object) All() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if Value(o).Kind() == KindObject {
			gjson.Parse(string(o)).ForEach(func(key, value gjson.Result) bool { return yield(key.Str, Value(value.Raw)) })
		}
	}
}

// Members returns the members in order.
func (o Object) Members() []Member {
	var members []Member
	for key, value := range o.All() {
		members = append(members, Member{key, value})
	}
	return members
}

// Keys returns the keys in order.
func (o Object) Keys() []string {
	var keys []string
	for key := range o.All() {
		keys = append(keys, key)
	}
	return keys
}

// Get returns the value of key, or the absent Value.
func (o Object) Get(key string) Value {
	for k, value := range o.All() {
		if k == key {
			return value
		}
	}
	return ""
}

// IsEmpty reports whether o has no members.
func (o Object) IsEmpty() bool { return o == "" || o == Empty }

// With returns o with key set. An absent value removes the key.
func (o Object) With(key string, value Value) Object {
	return NewObject(set(o.Members(), []Member{{key, value}})...)
}

// Merge returns o with the members of patch set. Keys keep their places.
func (o Object) Merge(patch Object) Object {
	return NewObject(set(o.Members(), patch.Members())...)
}

// Without returns o less the keys.
func (o Object) Without(keys ...string) Object {
	drop := make(map[string]bool, len(keys))
	for _, key := range keys {
		drop[key] = true
	}
	return NewObject(slices.DeleteFunc(o.Members(), func(m Member) bool { return drop[m.Key] })...)
}

// set appends patch to members. A key that is there already keeps its place, and takes the new value.
func set(members, patch []Member) []Member {
	place := make(map[string]int, len(members)+len(patch))
	for i, m := range members {
		place[m.Key] = i
	}
	for _, m := range patch {
		if i, ok := place[m.Key]; ok {
			members[i] = m
			continue
		}
		place[m.Key] = len(members)
		members = append(members, m)
	}
	return members
}

// MarshalJSON returns the text as it is, and {} for the zero Object.
func (o Object) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(o, Empty)), nil }

// UnmarshalJSON stores the cleaned form of data, which must be an object or null.
func (o *Object) UnmarshalJSON(data []byte) error {
	value, err := Clean(data)
	switch {
	case err != nil:
		return err
	case value.Kind() == KindNull:
		*o = ""
	case value.Kind() == KindObject:
		*o = Object(value)
	default:
		return errors.New("expected a JSON object, got a " + string(value.Kind()))
	}
	return nil
}
