package args

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"loregraph/internal/fault"
	"loregraph/internal/wording"
)

// Check holds a request to the ranges and choices of its tags, as Decode does.
// It is for a request that was built in Go, such as from a command's flags, whose
// text may also be in another encoding than UTF-8. It fills in no defaults.
func Check[Request any](request *Request) error {
	value := reflect.ValueOf(request).Elem()
	for _, f := range fieldsOf(value.Type()) {
		v := value.FieldByIndex(f.index)
		if v.Kind() == reflect.String && !utf8.ValidString(v.String()) {
			if f.path {
				return fault.Invalid("the path %s is not UTF-8. Rename the file or its folder", fault.Quote(v.String()))
			}
			v.SetString(strings.ToValidUTF8(v.String(), "\uFFFD"))
		}
		if v.IsZero() && f.fallback == "" { // it was left out
			continue
		}
		if err := f.check(f.name, reflect.Indirect(v)); err != nil {
			return err
		}
	}
	return nil
}

// check holds a value to the field's range or choices.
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
		choice := strings.ToLower(strings.TrimSpace(v.String()))
		if !slices.Contains(f.enum, choice) {
			return fault.InField(fault.Invalid("%s can't be %s.%s Choose from %s", path, fault.Quote(choice), fault.SuggestClose(choice, f.enum), strings.Join(f.enum, ", ")),
				path, "%s is not a choice for the %s.", wording.Quote(choice), wording.Name(f.name))
		}
		v.SetString(choice)
		return nil
	case v.CanInt():
		number = float64(v.Int())
	case v.CanFloat():
		number = v.Float()
	}
	if f.min != nil && number < *f.min {
		return fault.InField(fault.Invalid("%s must be at least %v; got %v", path, *f.min, v),
			path, "The %s must be at least %v.", wording.Name(f.name), *f.min)
	}
	if f.max != nil && number > *f.max {
		return fault.InField(fault.Invalid("%s must be at most %v; got %v", path, *f.max, v),
			path, "The %s must be at most %v.", wording.Name(f.name), *f.max)
	}
	return nil
}
