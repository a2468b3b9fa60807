package schema

import (
	"fmt"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// maxName keeps a name, even escaped, within YAML's 1,024 characters for a key.
const maxName = 200

// nameFlaw says what is wrong with the name of a property, or nothing.
func nameFlaw(name string) string {
	switch {
	case strings.TrimSpace(name) == "":
		return "is blank. Give it a name"
	case len(name) > maxName:
		return fmt.Sprintf("is longer than %d bytes. Shorten it", maxName)
	}
	return ""
}

// typeNameFlaw says what is wrong with the name of a type or alias, or nothing.
func typeNameFlaw(name string) string {
	if reserved(name) {
		return `starts with "_", which marks Loregraph's own types. Choose another name`
	}
	return nameFlaw(name)
}

// overlay sets on a draft what the document says, and leaves the rest.
func (d *document) overlay(s *Schema) {
	setFlag(&s.Strict, d.root.get("strict"))
	for _, kind := range kinds {
		for _, definition := range entries(d.root.get(kind.key())) {
			if flaw := typeNameFlaw(definition.key); flaw != "" {
				d.refuse(definition.line, "the %s type %s %s", kind, fault.Quote(definition.key), flaw)
				continue
			}
			if s.Type(kind, definition.key) == nil {
				s.section(kind).add(&Type{Name: definition.key})
			}
			d.overlayType(kind, s.Type(kind, definition.key), definition)
		}
	}
}

// entries returns the members of a mapping. An adopted file may have a list
// in its place, of bare names or of small mappings.
func entries(it *item) []*item {
	if it == nil || it.kind != rawjson.KindList {
		return it.members()
	}
	var all []*item
	for _, child := range it.children {
		if name := child.get("name"); name != nil && len(child.children) > 1 {
			named := *child
			named.key = name.text
			all = append(all, &named)
		} else if child.value != "" {
			all = append(all, &item{key: child.text, line: child.line, kind: rawjson.KindNull})
		} else {
			all = append(all, child.members()...)
		}
	}
	return all
}

func (d *document) overlayType(kind Kind, t *Type, definition *item) {
	t.keepComment("", definition.comment)
	if definition.text != "" {
		t.Description = definition.text
	}
	for _, member := range definition.members() {
		t.keepComment(member.key, member.comment)
	}
	if description := definition.get("description"); description != nil {
		t.Description = description.text
	}
	setNames(&t.Aliases, definition.get("aliases"))
	setNames(&t.Formerly, definition.get("formerly"))
	d.setMeanings(kind, t, definition.get("means"))
	if kind == Edge {
		setNames(&t.From, definition.get("from"))
		setNames(&t.To, definition.get("to"))
		setFlag(&t.Single, definition.get("single"))
		setFlag(&t.Symmetric, definition.get("symmetric"))
	}
	for _, property := range entries(definition.get("properties")) {
		if flaw := nameFlaw(property.key); flaw != "" {
			d.refuse(property.line, "the property %s %s", fault.Quote(property.key), flaw)
			continue
		}
		if t.Property(property.key) == nil {
			t.addProperty(Property{Name: property.key, Type: anyType})
		}
		d.overlayProperty(t.Property(property.key), property)
	}
}

func (d *document) overlayProperty(p *Property, definition *item) {
	if c := definition.allComments(); !c.isEmpty() {
		p.comment = c
	}
	written := definition.get("type")
	if definition.text != "" {
		written = definition
	}
	if name, ok := propertyType(written.string()); ok {
		p.Type = name
	} else if written != nil {
		p.Description = written.text
		unknown := fmt.Sprintf("%s is not a property type", fault.Quote(written.text))
		if written == definition {
			d.warnings = append(d.warnings, fmt.Sprintf("line %d: %s, so it is the description of %s, whose type is %s. The types are %s",
				written.line, unknown, fault.Quote(p.Name), p.Type, strings.Join(propertyTypes, ", ")))
		} else {
			d.refuse(written.line, "%s.%s The types are %s", unknown, fault.SuggestClose(written.text, propertyTypes), strings.Join(propertyTypes, ", "))
		}
	}
	if description := definition.get("description"); description != nil {
		p.Description = description.text
	}
	setFlag(&p.Required, definition.get("required"))
	if enum := definition.get("enum"); enum != nil {
		p.Enum = nil
		for _, choice := range enum.scalars() {
			if p.Type == "string" || p.Type == "date" || p.Type == "datetime" {
				p.Enum = append(p.Enum, rawjson.String(choice.text)) // versions such as 1.10 need no quotes
			} else {
				p.Enum = append(p.Enum, choice.value)
			}
		}
	}
}

func (t *Type) keepComment(key string, c comment) {
	if c.isEmpty() {
		return
	}
	if t.comments == nil {
		t.comments = map[string]comment{}
	}
	t.comments[key] = c
}

func setFlag(flag *bool, it *item) {
	if it != nil {
		*flag = it.isTrue()
	}
}

func setNames(names *[]string, it *item) {
	if it != nil {
		*names = lists.Map(it.scalars(), (*item).string)
	}
}
