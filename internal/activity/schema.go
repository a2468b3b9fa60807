package activity

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/lists"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// typeEdit is what a change did to one type of the schema. A side on which there was no such type is nil.
type typeEdit struct {
	kind          schema.Kind
	before, after *schema.Type
}

// schemaItems returns an item for each type that was added, changed, renamed or deleted.
func schemaItems(record *datastore.Record) (found []*Item) {
	if record.SchemaAfter == "" {
		return nil
	}
	before, beforeErr := schema.Parse(record.SchemaBefore)
	after, afterErr := schema.Parse(record.SchemaAfter)
	if beforeErr != nil || afterErr != nil { // a purge may have cut into the text
		return nil
	}
	add := func(action Action, edit typeEdit) {
		var differences valueChanges
		edit.addValues(&differences)
		if action != Updated || len(differences) > 0 {
			found = append(found, &Item{action: action, noun: typeNoun, typeEdit: &edit})
		}
	}
	for _, kind := range []schema.Kind{schema.Node, schema.Edge} {
		lost := slices.DeleteFunc(before.Types(kind), func(t *schema.Type) bool { return after.Type(kind, t.Name) != nil })
		for _, t := range after.Types(kind) {
			was := before.Type(kind, t.Name)
			renamed := slices.IndexFunc(lost, func(old *schema.Type) bool {
				return slices.Contains(t.Formerly, old.Name) || slices.Contains(old.Formerly, t.Name)
			})
			if was == nil && renamed >= 0 {
				was = lost[renamed]
				lost = slices.Delete(lost, renamed, renamed+1)
			}
			if was == nil {
				add(Added, typeEdit{kind, nil, t})
			} else {
				add(Updated, typeEdit{kind, was, t})
			}
		}
		for _, t := range lost {
			add(Deleted, typeEdit{kind, t, nil})
		}
	}
	return found
}

func (e typeEdit) clause(verb string) (string, []Words) {
	noun := "the type "
	if e.kind == schema.Edge {
		noun = "the type of link "
	}
	quoted := func(t *schema.Type) string { return wording.QuotedName(t.Name) }
	if e.before != nil && e.after != nil && e.before.Name != e.after.Name {
		return "renamed", plainWords(noun + quoted(e.before) + " to " + quoted(e.after))
	}
	return verb, plainWords(noun + quoted(cmp.Or(e.after, e.before)))
}

func (e typeEdit) addValues(list *valueChanges) {
	before, after := cmp.Or(e.before, &schema.Type{}), cmp.Or(e.after, &schema.Type{})
	names := func(list []string) string { return strings.Join(lists.Map(list, wording.Name), ", ") }
	meanings := func(t *schema.Type) string {
		return names(lists.Map(t.Means, func(m schema.Meaning) string { return string(m) }))
	}
	yes := map[bool]string{true: "yes"}
	list.addText("Name", wording.Name(before.Name), wording.Name(after.Name))
	list.addText("Description", before.Description, after.Description)
	list.addText("Other names", names(before.Aliases), names(after.Aliases))
	list.addText("Stands for", meanings(before), meanings(after))
	list.addText("From", names(before.From), names(after.From))
	list.addText("To", names(before.To), names(after.To))
	list.addText("One at a time", yes[before.Single], yes[after.Single])
	list.addText("Holds both ways", yes[before.Symmetric], yes[after.Symmetric])
	properties := lists.Map(slices.Concat(after.Properties, before.Properties), func(p schema.Property) string { return p.Name })
	for _, name := range lists.Unique(properties) {
		list.addText("Field "+wording.QuotedName(name), propertyInWords(before.Property(name)), propertyInWords(after.Property(name)))
	}
}

func propertyInWords(p *schema.Property) string {
	if p == nil {
		return ""
	}
	text := p.Holds()
	if p.Required {
		text += ", required"
	}
	if len(p.Enum) > 0 {
		text += ", one of " + strings.Join(lists.Map(p.Enum, wording.Value), ", ")
	}
	if p.Description != "" {
		text += " (" + p.Description + ")"
	}
	return text
}
