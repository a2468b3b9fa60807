package args

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

// DecodeExactly reads a request of strings, lists and objects as the clients of
// @modelcontextprotocol/server-memory expect: it converts nothing, requires
// every field, and passes over unknown members.
func DecodeExactly[Request any](arguments rawjson.Value) (Request, error) {
	var request Request
	err := decodeExactly("", cmp.Or(arguments, rawjson.Value(rawjson.Empty)), reflect.ValueOf(&request).Elem())
	return request, err
}

func decodeExactly(path string, v rawjson.Value, into reflect.Value) error {
	switch kind := into.Kind(); {
	case v == "":
		return fault.Invalid("%s is required", path)
	case kind == reflect.String && v.Kind() == rawjson.KindString:
		into.SetString(v.Text())
	case kind == reflect.String:
		return mistyped(path, "a string", v)
	case kind == reflect.Slice && v.Kind() == rawjson.KindList:
		items := slices.Collect(v.Items())
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			if err := decodeExactly(fmt.Sprintf("%s[%d]", path, i), item, into.Index(i)); err != nil {
				return err
			}
		}
	case kind == reflect.Slice:
		return mistyped(path, "a list", v)
	case v.Kind() == rawjson.KindObject:
		for _, f := range fieldsOf(into.Type()) {
			if err := decodeExactly(join(path, f.name), rawjson.Object(v).Get(f.name), into.FieldByIndex(f.index)); err != nil {
				return err
			}
		}
	default:
		return mistyped(cmp.Or(path, "the arguments"), "an object", v)
	}
	return nil
}
