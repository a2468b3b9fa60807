package schema

import (
	"fmt"
	"strings"
	"testing"
)

func TestPreviewNamesEveryEffect(t *testing.T) {
	for patch, want := range map[string]string{
		`nodes: {person: {description: Someone}}`: ``,
		`migrations: [rename_node: {from: technology, to: tool}, rename_property: {type: person, from: role, to: title}]`: `
			renamed The type “technology” becomes “tool”, on 1 thing.
			renamed The value “role” of the type “person” becomes “title”, on 2 things.`,
		`migrations: [merge_node: {from: technology, to: article}, remove_edge: {type: covers}, remove_property: {type: person, name: note}]`: `
			renamed The type “technology” is merged into “article”, on 1 thing.
			lost The type “technology”, with its description and its rules.
			lost The link “covers”, which nothing uses.
			lost The value “note” of the type “person”, which nothing uses.
			added Other names of the type “article”: “technology”.
			added The value “version” of the type “article”, which holds text.`,
		`nodes: {person: {description: A human, aliases: [friend], means: [], properties: {name: {required: false}, role: {enum: [CTO]}}}}`: `
			lost Other names of the type “person”: “contact”.
			lost Meanings of the type “person”: “Facts about them hold in every project”.
			changed The type “person” is described as “A human”, instead of “Someone”.
			changed The value “name” of the type “person” is no longer required.
			added Other names of the type “person”: “friend”.
			added Choices for the value “role” of the type “person”: “CTO”.
			misfit The value “role” of the type “person” must be one of “CTO” [bo]`,
		`edges: {uses: {to: [article], single: true, properties: {since: integer}}, likes: {description: Is fond of, symmetric: true}}`: `
			changed The link “uses” ends at “article”, instead of at “technology”.
			changed A thing may have the link “uses” only once at a time.
			changed The value “since” of the link “uses” holds a whole number, instead of a date.
			changed The link “likes” holds both ways.
			added The link “likes”: Is fond of
			misfit The link “uses” must end at “article” [e1]
			misfit The value “since” of the link “uses” must be a whole number [e1]`,
		`{strict: true, nodes: {person: {properties: {born: {type: date, required: true}}}}}`: `
			changed What does not fit the schema is refused from now on.
			changed The value “born” of the type “person” is required.
			added The value “born” of the type “person”, which holds a date.
			misfit The type “human” is not in the schema [cy]
			misfit The type “person” needs the value “born” [ana bo]`,
	} {
		preview, err := mustParse(t, sample).Preview(patch, stored)
		if err != nil {
			t.Fatalf("%s: %v", patch, err)
		}
		var got strings.Builder
		tell := func(sort string, sentences ...string) {
			for _, sentence := range sentences {
				fmt.Fprintf(&got, "\n\t\t\t%s %s", sort, sentence)
			}
		}
		tell("renamed", preview.Effects.Renamed...)
		tell("lost", preview.Effects.Lost...)
		tell("changed", preview.Effects.Changed...)
		tell("added", preview.Effects.Added...)
		for _, misfit := range preview.Misfits {
			tell("misfit", fmt.Sprint(misfit.Rule, " ", misfit.IDs))
		}
		if got.String() != want {
			t.Errorf("%s:%s", patch, got.String())
		}
	}
}
