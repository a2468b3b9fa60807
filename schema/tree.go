package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

// item is a YAML value with its aliases and merge keys expanded. In a mapping
// it has its key, and the line is the key's. A nil item reads as null.
type item struct {
	key      string
	line     int
	comment  comment
	kind     rawjson.Kind
	text     string        // a scalar as written
	value    rawjson.Value // a scalar as JSON
	children []*item
	places   map[string]int // index into a mapping's children, by key
}

// member returns the member with this key, or nil.
func (it *item) member(key string) *item {
	if it != nil {
		if i, ok := it.places[key]; ok {
			return it.children[i]
		}
	}
	return nil
}

// get is member, with null counting as absent.
func (it *item) get(key string) *item {
	if child := it.member(key); child != nil && child.kind != rawjson.KindNull {
		return child
	}
	return nil
}

func (it *item) members() []*item {
	if it == nil || it.kind != rawjson.KindObject {
		return nil
	}
	return it.children
}

// scalars returns the scalars of a list, or a lone scalar as a list of one.
func (it *item) scalars() []*item {
	all := []*item{it}
	if it.kind == rawjson.KindList {
		all = slices.Clone(it.children)
	}
	return slices.DeleteFunc(all, func(child *item) bool { return child.value == "" })
}

// string returns a scalar as written, and nothing for anything else.
func (it *item) string() string {
	if it == nil {
		return ""
	}
	return it.text
}

func (it *item) isTrue() bool {
	return slices.Contains([]string{"true", "yes", "on"}, strings.ToLower(it.string()))
}

const (
	maxDepth = 32
	nodeCost = 16 // what a value counts for besides its text, so that empty ones add up
)

// expander turns YAML nodes into items within a bound.
type expander struct {
	comments map[*yaml.Node]comment
	lenient  bool // a repeated key replaces the earlier one
	spent    int  // bytes that aliases have produced
}

// expand converts n. alias is the line of the alias that led to it, or 0.
func (e *expander) expand(n *yaml.Node, depth, alias int) (*item, error) {
	if n.Kind == yaml.AliasNode {
		alias = cmp.Or(alias, n.Line)
		n = n.Alias
	}
	if alias != 0 {
		e.spent += nodeCost + len(n.Value)
		if e.spent > maxBytes || depth > maxDepth {
			return nil, invalidAt(alias, "the YAML aliases (*name) expand too far. Write the definitions out instead")
		}
	} else if depth > maxDepth {
		return nil, invalidAt(n.Line, "the YAML nests more than %d deep. A schema needs 6 levels at most", maxDepth)
	}
	switch n.Kind {
	case yaml.MappingNode:
		return e.mapping(n, depth, alias)
	case yaml.SequenceNode:
		list := &item{line: n.Line, kind: rawjson.KindList}
		for _, element := range n.Content {
			child, err := e.expand(element, depth+1, alias)
			if err != nil {
				return nil, err
			}
			list.children = append(list.children, child)
		}
		return list, nil
	default:
		return scalar(n), nil
	}
}

func (e *expander) mapping(n *yaml.Node, depth, alias int) (*item, error) {
	places, own := map[string]int{}, map[string]int{}
	mapping := &item{line: n.Line, kind: rawjson.KindObject, places: places}
	put := func(child *item, replace bool) {
		if i, ok := places[child.key]; !ok {
			places[child.key] = len(mapping.children)
			mapping.children = append(mapping.children, child)
		} else if replace {
			mapping.children[i] = child
		}
	}
	for pair := range slices.Chunk(n.Content, 2) {
		key, err := e.expand(pair[0], depth+1, alias)
		if err != nil {
			return nil, err
		}
		child, err := e.expand(pair[1], depth+1, alias)
		if err != nil {
			return nil, err
		}
		line := pair[0].Line
		if key.kind == rawjson.KindList || key.kind == rawjson.KindObject {
			return nil, invalidAt(line, "a key must be a name, not a list or a mapping")
		}
		if pair[0].ShortTag() == "!!merge" {
			sources := []*item{child}
			if child.kind == rawjson.KindList {
				sources = child.children
			}
			for _, source := range sources {
				if source.kind != rawjson.KindObject {
					return nil, invalidAt(line, "the merge key << takes a mapping or a list of mappings")
				}
				for _, member := range source.children {
					put(member, false)
				}
			}
			continue
		}
		child.key, child.line = key.text, line
		if key.kind == rawjson.KindNull && pair[0].Kind == yaml.ScalarNode {
			child.key = pair[0].Value // a property may be called null
		}
		if len(child.key) > maxName && !e.lenient { // the validator copies a key for each value below it
			return nil, invalidAt(line, "the key %s %s", fault.Quote(child.key), nameFlaw(child.key))
		}
		if first, ok := own[child.key]; ok && !e.lenient {
			return nil, invalidAt(line, "the key %s is already on line %d. Join the two, or delete one", fault.Quote(child.key), first)
		}
		own[child.key] = line
		if alias == 0 {
			child.comment = e.comments[pair[0]]
		}
		put(child, true)
	}
	return mapping, nil
}

func scalar(n *yaml.Node) *item {
	tag := n.ShortTag()
	if tag == "!!null" {
		return &item{line: n.Line, kind: rawjson.KindNull}
	}
	value := rawjson.String(n.Value)
	var number float64
	switch {
	case n.Style == 0 && json.Valid([]byte(n.Value)):
		value = rawjson.Value(n.Value) // keeps every digit
	case tag == "!!bool" && n.Style == 0:
		value = rawjson.Value(strings.ToLower(n.Value))
	case (tag == "!!int" || tag == "!!float") && n.Decode(&number) == nil:
		if finite, err := rawjson.Marshal(number); err == nil {
			value = finite
		}
	}
	return &item{line: n.Line, kind: value.Kind(), text: n.Value, value: value}
}
