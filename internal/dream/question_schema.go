package dream

import (
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
	"loregraph/internal/wording"
	"loregraph/schema"
)

var plurals = map[schema.Kind]string{schema.Node: "things", schema.Edge: "links"}

// askOfType words the findings about a whole type.
func (s *checker) askOfType(f *Finding) (q Question) {
	name, other, items := wording.QuotedName(f.topic.name), wording.QuotedName(f.topic.other), plurals[f.topic.kind]
	inUse := fmt.Sprintf("Stored %s of the type %s: %d.", items, name, s.typeCounts(f.topic.kind)[f.topic.name])
	leave := leaving("Leave it", "Left the schema as it is.")
	switch f.Kind {
	case SimilarTypes:
		// In words, "works_on" and "works on" would look the same.
		name, other = wording.Quote(f.topic.name), wording.Quote(f.topic.other)
		leave.Label = "They are different"
		q = ask(fmt.Sprintf("Is %s another spelling of %s?", name, other), inUse+" Merging gives them all the other type.",
			ending("merge", "Merge the types", fmt.Sprintf("Merged the type %s into %s.", name, other), f.Fix), leave)
	case UndeclaredType:
		q = ask(fmt.Sprintf("Add the type %s to the schema?", name), inUse+" The schema lacks that type, so agents are not told of it.",
			mending("add", "Add it", fmt.Sprintf("Added the type %s to the schema.", name), f.Fix), leave)
	default:
		q = ask(fmt.Sprintf("Add the property %s to the type %s?", other, name), fmt.Sprintf("Many such %s have it, but the schema does not tell agents of it.", items),
			mending("add", "Add it", fmt.Sprintf("Added the property %s to the type %s.", other, name), f.Fix), leave)
	}
	q.Examples = true
	return q
}

func (s *checker) askOfViolation(f *Finding) Question {
	var kind schema.Kind
	var row schema.Row
	if len(f.edges) > 0 {
		kind, row = schema.Edge, s.edgeRow(f.edges[0])
	} else {
		kind, row = schema.Node, nodeRow(f.nodes[0])
	}
	var mend Choice
	var how string
	switch f.Fix.Tool {
	case "batch":
		how = "It would fit if it pointed the other way."
		mend = ending("turn", "Turn it round", "Turned the link round.", f.Fix)
	case "apply_schema":
		how = "You can change the item, or loosen the schema so that it allows this."
		mend = mending("allow", "Allow it", fmt.Sprintf("Loosened the type %s.", wording.QuotedName(row.Type)), f.Fix)
	default:
		var changes []string
		for key, value := range rawjson.Object(f.Fix.Args.Get("properties")).All() {
			changes = append(changes, fmt.Sprintf("%s is set to %s", wording.QuotedName(key), valueInWords(value)))
		}
		if len(changes) > 0 {
			how = "If you mend it, " + strings.Join(changes, ", and ") + "."
		}
		mend = mending("mend", "Mend it", "Mended a value that did not fit its type.", f.Fix)
	}
	detail := strings.TrimSpace(strings.Join(append(s.misfits(kind, row), how), " "))
	return ask(fmt.Sprintf("Make this fit the type %s?", wording.QuotedName(row.Type)), detail, mend, leaving("Leave it", "Left it as it is."))
}

// misfits says in sentences how a row differs from its type.
func (s *checker) misfits(kind schema.Kind, row schema.Row) (sentences []string) {
	t := s.state.Schema.Type(kind, row.Type)
	for _, p := range t.Properties {
		switch value := row.Properties.Get(p.Name); {
		case value.Kind() == rawjson.KindNull:
			if p.Required {
				sentences = append(sentences, fmt.Sprintf("It lacks %s.", wording.QuotedName(p.Name)))
			}
		case s.fits(kind, row.Type, p.Name, value):
		case len(p.Enum) > 0:
			sentences = append(sentences, fmt.Sprintf("Its %s is %s, which is not among the choices.", wording.QuotedName(p.Name), valueInWords(value)))
		default:
			sentences = append(sentences, fmt.Sprintf("Its %s is %s, which is not the sort of value that belongs there.", wording.QuotedName(p.Name), valueInWords(value)))
		}
	}
	end := func(verb string, allowed []string, has string) {
		if len(allowed) > 0 && has != "" && !slices.Contains(allowed, has) {
			sentences = append(sentences, fmt.Sprintf("It should %s at %s, not at %s.", verb, strings.Join(lists.Map(allowed, wording.QuotedName), " or "), wording.QuotedName(has)))
		}
	}
	end("start", t.From, row.SourceType)
	end("end", t.To, row.TargetType)
	return sentences
}

func valueInWords(v rawjson.Value) string {
	const longest = 100
	switch v.Kind() {
	case rawjson.KindString:
		return "the text “" + shrink.Text(v.Text(), longest) + "”"
	case rawjson.KindNumber, rawjson.KindBoolean:
		return string(v)
	case rawjson.KindList:
		return "a list"
	}
	return "a group of values"
}
