package exporter

import (
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// ownKeys are taken in front matter, so a property of that name gets a prefix.
var ownKeys = []string{"id", "type", "tags", "aliases", "created_at", "updated_at", "valid_from", "valid_to"}

func frontMatter(n *graph.Node, noteName string) (string, error) {
	var members []rawjson.Member
	add := func(key string, value rawjson.Value) {
		if value != `""` && value != "[]" {
			members = append(members, rawjson.Member{Key: key, Value: value})
		}
	}
	var tags []rawjson.Value
	for _, label := range graph.SplitLabels(n.Labels) {
		tags = append(tags, rawjson.String(strings.Join(strings.Fields(label), "-"))) // a tag can hold no space
	}
	add("id", rawjson.String(n.ID))
	add("type", rawjson.String(n.Type))
	add("tags", rawjson.List(tags...))
	properties := edit.WithoutBookkeeping(n.Properties)
	var aliases []rawjson.Value
	if own := properties.Get("aliases"); own.Kind() == rawjson.KindString {
		aliases = []rawjson.Value{own}
		properties = properties.Without("aliases")
	} else if own.Kind() == rawjson.KindList {
		aliases = slices.Collect(own.Items())
		properties = properties.Without("aliases")
	}
	if name := n.Name(); name != "" && name != noteName && !slices.Contains(aliases, rawjson.String(name)) {
		aliases = append(aliases, rawjson.String(name))
	}
	add("aliases", rawjson.List(aliases...))
	for key, value := range properties.All() {
		// The prefix is repeated while another property has the resulting name.
		for original := key; slices.Contains(ownKeys, key) || key != original && n.Properties.Get(key) != ""; {
			key = "property_" + key
		}
		members = append(members, rawjson.Member{Key: key, Value: value})
	}
	add("created_at", rawjson.String(n.CreatedAt.String()))
	add("updated_at", rawjson.String(n.UpdatedAt.String()))
	add("valid_from", rawjson.String(n.ValidFrom.String()))
	add("valid_to", rawjson.String(n.ValidTo.String()))

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(yamlOf(rawjson.Value(rawjson.NewObject(members...)))); err != nil {
		return "", err
	}
	err := encoder.Close()
	return text.String(), err
}

// yamlOf keeps the order of keys and every digit of a number.
func yamlOf(v rawjson.Value) *yaml.Node {
	switch v.Kind() {
	case rawjson.KindObject:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for key, value := range rawjson.Object(v).All() {
			node.Content = append(node.Content, yamlString(key), yamlOf(value))
		}
		return node
	case rawjson.KindList:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for item := range v.Items() {
			node.Content = append(node.Content, yamlOf(item))
		}
		return node
	case rawjson.KindString:
		return yamlString(v.Text())
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(v)}
}

var (
	plainText = regexp.MustCompile(`^\pL[\pL\d_.-]*( [\pL\d_.-]+)*$`)
	yamlWord  = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

// yamlString quotes all but plain words, so that no text can end the front matter or change its kind.
func yamlString(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
	if !plainText.MatchString(text) || yamlWord.MatchString(text) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}
