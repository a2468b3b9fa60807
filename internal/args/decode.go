// Package args reads the arguments that a model wrote into a request struct,
// and describes such structs as JSON Schema. Both go by the struct's tags.
package args

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/wording"
)

// MaxBytes is the size of the largest request.
const MaxBytes = 16 << 20

// maxDepth leaves room for the levels that a batch puts around properties.
const maxDepth = memory.MaxNesting + 8

// Parse checks that arguments are JSON within the limits. None at all give the absent Value.
func Parse(raw []byte) (rawjson.Value, error) {
	if len(raw) > MaxBytes {
		return "", fault.ForPerson(fault.New(fault.TooLarge, "the arguments take %d bytes; the limit is 16 MiB. Send them in several calls", len(raw)),
			"That is too much to save at once.")
	}
	if len(bytes.TrimSpace(raw)) == 0 {
		return "", nil
	}
	return parseJSON("the arguments", raw)
}

func parseJSON(what string, raw []byte) (rawjson.Value, error) {
	if depth := rawjson.Depth(raw); depth > maxDepth {
		return "", fault.New(fault.TooLarge, "%s nest %d deep; the limit is %d. Flatten them", what, depth, memory.MaxNesting)
	}
	value, err := rawjson.Clean(raw)
	if err != nil {
		return "", fault.Invalid("%s are not valid JSON: %v", what, err)
	}
	return value, nil
}

// DecodeAt reads arguments into a request. It is lenient about the slips that
// models make, and strict about what would otherwise be lost. now is the
// caller's present, in whose zone dates and words such as "yesterday" are read.
func DecodeAt[Request any](arguments rawjson.Value, now time.Time) (Request, error) {
	if arguments.Kind() == rawjson.KindNull {
		arguments = rawjson.Value(rawjson.Empty)
	}
	var request Request
	err := decoder{now}.decodeValue("", arguments, reflect.ValueOf(&request).Elem())
	return request, err
}

// Decode is DecodeAt in UTC, for a request that holds no time.
func Decode[Request any](arguments rawjson.Value) (Request, error) {
	return DecodeAt[Request](arguments, time.Now().UTC())
}

type decoder struct{ now time.Time }

// Reader is a type that takes forms of its own, such as one id or a list of them.
type Reader interface {
	// ReadArgument reads v. path names the argument, for errors.
	ReadArgument(path string, v rawjson.Value) error
}

// Read decodes one argument. A command uses it for a flag, so it reads a time in this
// process's zone. A Reader uses it for its parts, which must hold no time.
func Read[T any](path string, v rawjson.Value, into *T) error {
	d := decoder{time.Now().In(caller.LocalZone())}
	return d.decodeValue(path, v, reflect.ValueOf(into).Elem())
}

func (d decoder) decodeValue(path string, v rawjson.Value, into reflect.Value) error {
	if self, ok := into.Addr().Interface().(Reader); ok {
		return self.ReadArgument(path, v)
	}
	if into.Type() == reflect.TypeFor[moment.Range]() {
		return d.decodeScalar(path, v, into)
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.decodeValue(path, v, into.Elem())
	case reflect.Struct:
		return d.decodeStruct(path, v, into)
	case reflect.Slice:
		return d.decodeList(path, v, into)
	case reflect.Map:
		return d.decodeMap(path, v, into)
	default:
		return d.decodeScalar(path, v, into)
	}
}

func (d decoder) decodeStruct(path string, v rawjson.Value, into reflect.Value) error {
	object, err := AsObject(path, v)
	if err != nil {
		return err
	}
	fields := fieldsOf(into.Type())
	given, err := d.match(path, object, fields)
	if err != nil {
		return err
	}
	for i, f := range fields {
		value, target := given[i], into.FieldByIndex(f.index)
		if value == "" {
			if f.required {
				return fault.InField(fault.Invalid("%s is required%s", join(path, f.name), explanation(f)),
					join(path, f.name), "The %s is missing.", wording.Name(f.name))
			}
			if f.fallback == "" {
				continue
			}
			value = rawjson.String(f.fallback)
		}
		if err := d.decodeValue(join(path, f.name), value, target); err != nil {
			return err
		}
		if err := f.check(join(path, f.name), reflect.Indirect(target)); err != nil {
			return err
		}
	}
	return nil
}

// match returns the value that the object gives each field, by its name or an alias.
func (d decoder) match(path string, object rawjson.Object, fields []field) ([]rawjson.Value, error) {
	place := func(name string) int { return slices.IndexFunc(fields, func(f field) bool { return f.name == name }) }
	given := make([]rawjson.Value, len(fields))
	var aliased []rawjson.Member
	for name, value := range object.All() {
		switch i := place(name); {
		case i >= 0:
			given[i] = fields[i].meant(value)
		case place(aliases[name]) >= 0:
			aliased = append(aliased, rawjson.Member{Key: name, Value: value})
		case !slices.Contains(hostArguments, name):
			return nil, unknownArgument(path, name, fields)
		}
	}
	for _, alias := range aliased {
		i := place(aliases[alias.Key])
		switch value := fields[i].meant(alias.Value); {
		case value == "":
		case given[i] == "" || given[i] == `""`:
			given[i] = value
		case value != `""` && !d.readsAlike(fields[i], given[i], value):
			return nil, fault.Invalid("%s is another name for %s, and the two differ. Give only %[2]s", join(path, alias.Key), fields[i].name)
		}
	}
	return given, nil
}

// readsAlike reports whether two values mean the same for the field, as "a,b" and ["a", "b"] do for labels.
func (d decoder) readsAlike(f field, a, b rawjson.Value) bool {
	first, second := reflect.New(f.typ), reflect.New(f.typ)
	return d.decodeValue("", a, first.Elem()) == nil && d.decodeValue("", b, second.Elem()) == nil &&
		reflect.DeepEqual(first.Interface(), second.Interface())
}

func (d decoder) decodeList(path string, v rawjson.Value, into reflect.Value) (err error) {
	// An id may start with a bracket too, so text that is no list stays one string.
	if list, err := asList(path, v); err == nil {
		v = list
	} else if into.Type().Elem().Kind() != reflect.String {
		return err
	}
	items := []rawjson.Value{v}
	if v.Kind() == rawjson.KindList {
		items = slices.Collect(v.Items())
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i := 0; i < len(items) && err == nil; i++ {
		err = d.decodeValue(path+"["+strconv.Itoa(i)+"]", items[i], into.Index(i))
	}
	return err
}

func (d decoder) decodeMap(path string, v rawjson.Value, into reflect.Value) error {
	object, err := AsObject(path, v)
	if err != nil {
		return err
	}
	into.Set(reflect.MakeMap(into.Type()))
	for key, value := range object.All() {
		item := reflect.New(into.Type().Elem()).Elem()
		if err := d.decodeValue(join(path, key), value, item); err != nil {
			return err
		}
		into.SetMapIndex(reflect.ValueOf(key).Convert(into.Type().Key()), item)
	}
	return nil
}

// AsObject takes an object, or a string that holds one.
func AsObject(path string, v rawjson.Value) (object rawjson.Object, err error) {
	if path == "" {
		path = "the arguments"
	}
	if v.Kind() == rawjson.KindString {
		if text := strings.TrimSpace(v.Text()); strings.HasPrefix(text, "{") {
			v, err = parseEmbedded("the contents of "+path, text)
			if err != nil {
				return "", err
			}
		}
	}
	if v.Kind() != rawjson.KindObject {
		return "", mistyped(path, `an object, such as {"name": "Ana"}`, v)
	}
	return rawjson.Object(v), nil
}

func unknownArgument(path, name string, fields []field) error {
	if len(fields) == 0 {
		return fault.Invalid("unknown argument %s: this tool takes none", fault.Quote(name))
	}
	names := lists.Map(fields, func(f field) string { return f.name })
	return fault.Invalid("unknown argument %s.%s Known: %s", fault.Quote(join(path, name)), fault.SuggestClose(name, names), strings.Join(names, ", "))
}

func mistyped(path, want string, got rawjson.Value) error {
	if got.Kind() == rawjson.KindNull {
		return fault.Invalid("%s must be %s; got null", path, want)
	}
	return fault.Invalid("%s must be %s; got the %s %s", path, want, got.Kind(), fault.Quote(got.Text()))
}

func explanation(f field) string {
	if f.doc == "" {
		return ""
	}
	return fmt.Sprintf(" (%s)", f.doc)
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
