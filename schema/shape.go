package schema

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// shapeJSON is the JSON Schema of a schema or patch. Each title in it
// completes the sentence "X must be …".
//
//go:embed shape.json
var shapeJSON string

var shape = sync.OnceValue(func() *jsonschema.Schema {
	return jsonschema.MustCompileString("loregraph:///shape.json", shapeJSON)
})

// checkShape returns the misshapen part that comes first in the text.
func checkShape(root *item) error {
	err := shape().Validate(instance(root))
	failure, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	first := slices.MinFunc(flaws(failure, root), func(a, b flaw) int {
		// A misspelt key is the cause of the missing key beside it.
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.keyword, b.keyword), cmp.Compare(a.name, b.name))
	})
	return first.explain()
}

// located is an item with its dotted path.
type located struct {
	*item
	name string
}

// locate follows the validator's JSON pointer.
func locate(root *item, pointer string) located {
	at := located{item: root}
	for _, token := range strings.Split(pointer, "/")[1:] {
		key, _ := url.PathUnescape(token) // the validator escaped it
		key = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
		if i, err := strconv.Atoi(key); err == nil && at.kind == rawjson.KindList {
			at = located{at.children[i], at.name + "[" + key + "]"}
		} else if child := at.member(key); child != nil {
			at = located{child, at.name + "." + key}
		}
	}
	at.name = strings.TrimPrefix(at.name, ".")
	return at
}

// instance returns it as the validator wants it.
func instance(it *item) any {
	switch it.kind {
	case rawjson.KindObject:
		members := make(map[string]any, len(it.children))
		for _, child := range it.children {
			members[child.key] = instance(child)
		}
		return members
	case rawjson.KindList:
		return lists.Map(it.children, instance)
	case rawjson.KindString:
		return it.text
	case rawjson.KindNumber:
		return json.Number("0") // no rule asks which, and the validator would work out 1e999999
	case rawjson.KindBoolean:
		return it.isTrue()
	default:
		return nil
	}
}

// flaw is one item that breaks one keyword of the rule at a path in shapeJSON.
type flaw struct {
	located
	rule, keyword string
}

func flaws(failure *jsonschema.ValidationError, root *item) []flaw {
	if len(failure.Causes) == 0 {
		_, pointer, _ := strings.Cut(failure.AbsoluteKeywordLocation, "#/")
		rule, keyword := path.Split(pointer)
		return []flaw{{locate(root, failure.InstanceLocation), strings.ReplaceAll(rule, "/", "."), keyword}}
	}
	var all []flaw
	for _, cause := range failure.Causes {
		all = append(all, flaws(cause, root)...)
	}
	return all
}

func (f flaw) explain() error {
	name := "the schema"
	if f.name != "" {
		name = fault.Quote(f.name)
	}
	title := gjson.Get(shapeJSON, f.rule+"title").Str
	switch f.keyword {
	case "additionalProperties":
		known := rawjson.Object(gjson.Get(shapeJSON, f.rule+"properties").Raw).Keys()
		for _, child := range f.children {
			if !slices.Contains(known, child.key) {
				return invalidAt(child.line, "%s has an unknown key %s.%s It takes %s",
					name, fault.Quote(child.key), fault.SuggestClose(child.key, known), strings.Join(known, ", "))
			}
		}
	case "required":
		for _, key := range gjson.Get(shapeJSON, f.rule+"required").Array() {
			if f.get(key.Str) == nil {
				return invalidAt(f.line, "%s lacks %q. It must be %s", name, key.Str, title)
			}
		}
	}
	return invalidAt(f.line, "%s must be %s", name, title)
}
