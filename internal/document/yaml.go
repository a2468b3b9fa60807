package document

import (
	"encoding/json"
	"strings"

	"gopkg.in/yaml.v3"

	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// The JSON may be this many times longer than its YAML, with aliases and without.
const aliasGrowth, plainGrowth = 50, 4

// parseYAML reads a mapping as JSON of about room bytes at most. Numbers and dates stay as they were written.
func parseYAML(text string, room int) (properties rawjson.Object, ok bool) {
	var root yaml.Node
	if yaml.Unmarshal([]byte(text), &root) != nil {
		return "", false
	}
	if len(root.Content) == 0 {
		return rawjson.Empty, true
	}
	c := converter{room: room}
	value := c.convert(root.Content[0], 1)
	return rawjson.Object(value), !c.failed && value.Kind() == rawjson.KindObject
}

type converter struct {
	room   int // bytes left, since aliases can expand without bound
	failed bool
}

func (c *converter) convert(n *yaml.Node, depth int) rawjson.Value {
	c.room -= len(n.Value) + len(`"",`)
	if c.failed || c.room < 0 || depth > memory.MaxNesting {
		c.failed = true
		return "null"
	}
	switch n.Kind {
	case yaml.AliasNode:
		return c.convert(n.Alias, depth)
	case yaml.MappingNode:
		return c.mapping(n, depth)
	case yaml.SequenceNode:
		if target, ok := bareWikilink(n); ok {
			return rawjson.String("[[" + c.convert(target, depth).Text() + "]]")
		}
		items := lists.Map(n.Content, func(item *yaml.Node) rawjson.Value { return c.convert(item, depth+1) })
		return rawjson.List(items...)
	}
	return scalar(n)
}

func (c *converter) mapping(n *yaml.Node, depth int) rawjson.Value {
	var members []rawjson.Member
	for i := 0; i+1 < len(n.Content); i += 2 {
		key, value := n.Content[i], n.Content[i+1]
		c.room -= len(key.Value)
		// To YAML a template's {{date}} is a mapping whose key is a mapping.
		c.failed = c.failed || key.Kind != yaml.ScalarNode
		member := rawjson.Member{Key: key.Value, Value: c.convert(value, depth+1)}
		// To YAML "tags: #a #b" is a comment.
		comment := key.LineComment + value.LineComment
		if member.Value == "null" && strings.EqualFold(key.Value, "tags") && tagStart.MatchString(comment) {
			member.Value = rawjson.String(comment)
		}
		members = append(members, member)
	}
	return rawjson.Value(object(members))
}

// bareWikilink recognises [[Note]] with no quotes, which to YAML is a list in a list.
func bareWikilink(n *yaml.Node) (target *yaml.Node, ok bool) {
	for range 2 {
		if n.Kind != yaml.SequenceNode || n.Style&yaml.FlowStyle == 0 || len(n.Content) != 1 {
			return nil, false
		}
		n = n.Content[0]
	}
	return n, n.Kind == yaml.ScalarNode
}

func scalar(n *yaml.Node) rawjson.Value {
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return "null"
	case tag == "!!bool" && (strings.EqualFold(n.Value, "true") || strings.EqualFold(n.Value, "false")):
		return rawjson.Value(strings.ToLower(n.Value))
	case n.Style == 0 && rawjson.Value(n.Value).Kind() == rawjson.KindNumber && json.Valid([]byte(n.Value)):
		return rawjson.Value(n.Value)
	}
	return rawjson.String(n.Value)
}

// object joins members, and keeps the last value of a repeated key.
func object(members []rawjson.Member) rawjson.Object {
	return rawjson.Empty.Merge(rawjson.NewObject(members...))
}
