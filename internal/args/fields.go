package args

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"loregraph/internal/rawjson"
)

// field is one member of a request or a reply, as its tags describe it:
//
//	Limit int `json:"limit" doc:"How many" arg:"min=1,max=200,default=50"`
//
// arg also takes "required", "literal", "path" and "enum=a|b".
type field struct {
	name, doc string
	index     []int
	typ       reflect.Type
	required  bool
	literal   bool // "null" is a value like any other
	path      bool // it names a file, so no byte of it may be replaced
	omitted   bool // left out of a reply when empty
	fallback  string
	min, max  *float64
	enum      []string
}

var fieldCache sync.Map // reflect.Type → []field

// fieldsOf returns the fields of a struct, with those of embedded structs.
func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for _, sf := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(sf.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		f := field{name: name, doc: sf.Tag.Get("doc"), index: sf.Index, typ: sf.Type, omitted: options != ""}
		f.literal = slices.Contains(textArguments, name) || sf.Type == reflect.TypeFor[rawjson.Value]()
		for option := range strings.SplitSeq(sf.Tag.Get("arg"), ",") {
			key, value, _ := strings.Cut(option, "=")
			number, _ := strconv.ParseFloat(value, 64)
			switch key {
			case "required":
				f.required = true
			case "literal":
				f.literal = true
			case "path":
				f.path = true
			case "default":
				f.fallback = value
			case "min":
				f.min = &number
			case "max":
				f.max = &number
			case "enum":
				f.enum = strings.Split(value, "|")
			}
		}
		fields = append(fields, f)
	}
	fieldCache.Store(t, fields)
	return fields
}
