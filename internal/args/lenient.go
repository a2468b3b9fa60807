package args

import (
	"reflect"
	"slices"
	"strings"

	"loregraph/internal/rawjson"
)

// hostArguments are those that a host adds to a call, or to a tool's schema,
// for its own use. They are ignored. Any other unknown argument is refused,
// since it may be a real one misspelt.
var hostArguments = []string{
	"wait_for_previous", // Gemini CLI
	"task_progress",     // Cline
	"random_string",     // Cursor, for a tool with no arguments
	"toolCallId",        // n8n
}

// aliases maps what models often write to the argument that they mean. An
// alias counts only where the tool has no argument of that name.
var aliases = map[string]string{"content": "text", "tags": "labels", "question": "query", "query": "question"}

// textArguments hold free text, in which a word such as "null" is only a word.
// Any other argument can ask for the same with the tag arg:"literal".
var textArguments = []string{"text", "query", "question", "description", "reason"}

// MeansAbsent reports whether text is how some language prints a missing value.
// Models and their frameworks send these for arguments that they mean to leave out.
func MeansAbsent(text string) bool {
	text = strings.TrimSpace(text)
	return text == "null" || text == "None" || text == "undefined"
}

func isAbsent(v rawjson.Value) bool {
	return v.Kind() == rawjson.KindNull || (v.Kind() == rawjson.KindString && MeansAbsent(v.Text()))
}

// meant returns the value that a caller gave the field, or nothing if it meant to give none.
func (f field) meant(v rawjson.Value) rawjson.Value {
	switch {
	case v.Kind() == rawjson.KindNull:
		return ""
	case f.required:
		return v
	case v == `""` && f.typ.Kind() != reflect.Pointer: // where "" has a meaning, the field is a pointer
		return ""
	case f.literal:
		return v
	case isAbsent(v):
		return ""
	case !f.takesNames():
		return v
	}
	list, err := asList("", v)
	if err != nil || list.Kind() != rawjson.KindList {
		return v
	}
	items := slices.Collect(list.Items())
	kept := slices.DeleteFunc(items, isAbsent)
	if len(kept) == 0 && len(items) > 0 {
		return ""
	}
	return rawjson.List(kept...)
}

// takesNames reports whether the field may be a list of ids or other names. A
// struct that reads itself may hold one.
func (f field) takesNames() bool {
	if f.typ.Kind() == reflect.Struct {
		return reflect.PointerTo(f.typ).Implements(reflect.TypeFor[Reader]())
	}
	return f.typ.Kind() == reflect.Slice && f.typ.Elem().Kind() == reflect.String
}

// asList turns a string that holds a list, in JSON or as Python prints one,
// into that list. It returns any other value as it is.
func asList(path string, v rawjson.Value) (rawjson.Value, error) {
	if v.Kind() != rawjson.KindString {
		return v, nil
	}
	text := strings.TrimSpace(v.Text())
	if strings.HasPrefix(text, "[") {
		return parseEmbedded("the items of "+path, text)
	}
	for _, ends := range [][2]string{{"('", ")"}, {"{'", "}"}} { // a tuple or a set of strings
		if strings.HasPrefix(text, ends[0]) && strings.HasSuffix(text, ends[1]) {
			if list, err := parseEmbedded(path, "["+text[1:len(text)-1]+"]"); err == nil {
				return list, nil
			}
		}
	}
	return v, nil
}

// parseEmbedded reads a list or an object that was sent inside a string.
func parseEmbedded(what, text string) (rawjson.Value, error) {
	value, err := parseJSON(what, []byte(text))
	if err == nil {
		return value, nil
	}
	if converted, ok := pythonToJSON(text); ok {
		if value, err := parseJSON(what, converted); err == nil {
			return value, nil
		}
	}
	return "", err
}
