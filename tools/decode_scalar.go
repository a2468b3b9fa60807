package tools

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// decodeScalar copies what it keeps, or one small node would pin a whole request in RAM.
func decodeScalar(path string, v rawjson.Value, into reflect.Value) error {
	switch target := into.Addr().Interface().(type) {
	case *rawjson.Value:
		*target = v
		return nil
	case *rawjson.Object:
		object, err := asObject(path, v)
		*target = rawjson.Object(strings.Clone(string(object)))
		return err
	case *moment.Time:
		if err := target.UnmarshalJSON([]byte(v)); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return nil
	}
	text := strings.TrimSpace(v.Text())
	switch into.Kind() {
	case reflect.String:
		if v.Kind() != rawjson.KindString && v.Kind() != rawjson.KindNumber {
			return mistyped(path, "a string", v)
		}
		into.SetString(strings.Clone(v.Text()))
	case reflect.Bool:
		if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
			return mistyped(path, "true or false", v)
		}
		into.SetBool(strings.EqualFold(text, "true"))
	case reflect.Float64:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return mistyped(path, "a number", v)
		}
		into.SetFloat(number)
	default:
		const largest = 1 << 40 // leaves room to add a limit to an offset
		number, err := strconv.ParseFloat(text, 64)
		if err != nil || number != math.Trunc(number) || math.Abs(number) > largest {
			return mistyped(path, "a whole number of ordinary size", v)
		}
		into.SetInt(int64(number))
	}
	return nil
}

// check holds a decoded value to the field's range or choices.
func (f field) check(path string, v reflect.Value) error {
	var number float64
	switch {
	case v.Kind() == reflect.Slice && f.enum != nil:
		for i := range v.Len() {
			if err := f.check(path, v.Index(i)); err != nil {
				return err
			}
		}
		return nil
	case f.enum != nil:
		if v.SetString(strings.ToLower(strings.TrimSpace(v.String()))); !slices.Contains(f.enum, v.String()) {
			return fault.Invalid("%s can't be %s.%s Choose from %s", path, fault.Quote(v.String()), fault.SuggestClose(v.String(), f.enum), strings.Join(f.enum, ", "))
		}
		return nil
	case v.CanInt():
		number = float64(v.Int())
	case v.CanFloat():
		number = v.Float()
	}
	if f.min != nil && number < *f.min {
		return fault.Invalid("%s must be at least %v; got %v", path, *f.min, v)
	}
	if f.max != nil && number > *f.max {
		return fault.Invalid("%s must be at most %v; got %v", path, *f.max, v)
	}
	return nil
}

// labels is a comma-separated string, which may be given as a list.
type labels string

func (l *labels) read(path string, v rawjson.Value) error {
	var list []string
	err := decodeValue(path, v, reflect.ValueOf(&list).Elem())
	text := strings.Join(list, ",")
	if found := bareList.FindStringSubmatch(text); found != nil && v.Kind() == rawjson.KindString {
		text = strings.Join(graph.SplitLabels(found[1]), ",")
	}
	*l = labels(text)
	return err
}

// bareList matches a list whose items lack their quotes, as in "[work, urgent]".
var bareList = regexp.MustCompile(`^\s*\[([^\[\]]*,[^\[\]]*)\]\s*$`)
