// Package rawjson keeps users' JSON as compact text. Text loses no digit and
// no key order, and takes a fraction of the memory of decoded maps.
package rawjson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// Value is one valid, compact JSON value. The zero Value means absent.
type Value string

// Kind is the JSON type of a Value.
type Kind string

// The kinds of Value. An absent Value is KindNull.
const (
	KindNull    Kind = "null"
	KindBoolean Kind = "boolean"
	KindNumber  Kind = "number"
	KindString  Kind = "string"
	KindList    Kind = "list"
	KindObject  Kind = "object"
)

// String returns text as a JSON string.
func String(text string) Value { return Value(AppendString(make([]byte, 0, len(text)+2), text)) }

// List returns the values as a JSON list.
func List(values ...Value) Value {
	parts := make([]string, len(values))
	for i, v := range values {
		parts[i] = string(v)
	}
	return Value("[" + strings.Join(parts, ",") + "]")
}

// Marshal is json.Marshal without the escaping of <, > and &.
func Marshal[T any](v T) (Value, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return "", err
	}
	return Value(out.Bytes()[:out.Len()-1]), nil
}

// Kind returns the JSON type of v.
func (v Value) Kind() Kind {
	if v == "" {
		return KindNull
	}
	switch v[0] {
	case 'n':
		return KindNull
	case 't', 'f':
		return KindBoolean
	case '"':
		return KindString
	case '[':
		return KindList
	case '{':
		return KindObject
	}
	return KindNumber
}

// Text returns a string's content, nothing for null, and JSON for the rest.
func (v Value) Text() string {
	switch v.Kind() {
	case KindString:
		return gjson.Parse(string(v)).Str
	case KindNull:
		return ""
	default:
		return string(v)
	}
}

// Items yields the elements of a list, and nothing for any other kind.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.Kind() == KindList {
			gjson.Parse(string(v)).ForEach(func(_, item gjson.Result) bool { return yield(Value(item.Raw)) })
		}
	}
}

// mapItems returns the list v with each element changed.
func (v Value) mapItems(change func(Value) Value) Value {
	var items []Value
	for item := range v.Items() {
		items = append(items, change(item))
	}
	return List(items...)
}

// Leaves yields every string, number and boolean inside v, and never a key.
func (v Value) Leaves() iter.Seq[Value] {
	return func(yield func(Value) bool) { v.walk(yield) }
}

func (v Value) walk(yield func(Value) bool) bool {
	switch v.Kind() {
	case KindNull:
		return true
	case KindList, KindObject:
		for _, item := range gjson.Parse(string(v)).ForEach {
			if !Value(item.Raw).walk(yield) {
				return false
			}
		}
		return true
	default:
		return yield(v)
	}
}

// MarshalJSON returns the text as it is, and null for the absent Value.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(v, "null")), nil }

// UnmarshalJSON stores the cleaned form of data.
func (v *Value) UnmarshalJSON(data []byte) (err error) {
	*v, err = Clean(data)
	return err
}
