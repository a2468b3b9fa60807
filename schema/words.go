package schema

import (
	"strings"

	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// Holds tells a person what type of value the property takes.
func (p *Property) Holds() string {
	switch p.Type {
	case "string":
		return "text"
	case "integer":
		return "a whole number"
	case "boolean":
		return "yes or no"
	case "datetime":
		return "a date and time"
	case "object":
		return "a group of values"
	case anyType:
		return "anything"
	}
	return withArticle(p.Type)
}

// Choices returns the Enum as a person reads it.
func (p *Property) Choices() []string {
	return lists.Map(p.Enum, func(v rawjson.Value) string {
		if v.Kind() == rawjson.KindString {
			return v.Text()
		}
		return string(v)
	})
}

// Effect tells a person what follows for the rows of a type with the meaning.
func (m Meaning) Effect() string {
	switch m {
	case Person:
		return "Facts about them hold in every project"
	case Project:
		return "Each is a project, with a briefing of its own"
	case Thing:
		return "Given to imported things that have no type"
	case StandIn:
		return "Stands in for something of which only the name is known"
	case Containment:
		return "Puts one thing inside another"
	case Identity:
		return "Says that both ends are the same thing"
	case Link:
		return "Given to imported links that have no type"
	}
	return "Fades at the rate that is set for " + quoted(string(m))
}

// noun is what a person calls a row of the kind.
func (k Kind) noun() string {
	if k == Edge {
		return "link"
	}
	return "thing"
}

func (t typeKey) inWords() string {
	if t.kind == Edge {
		return "link " + quoted(t.name)
	}
	return "type " + quoted(t.name)
}

func (t typeKey) valueInWords(property string) string {
	return "value " + quoted(property) + " of the " + t.inWords()
}

func endsInWords(ends []string) string {
	if len(ends) == 0 {
		return "anything"
	}
	return strings.Join(lists.Map(ends, quoted), " or ")
}

// quoted keeps a name's exact spelling, since a patch may change nothing else.
func quoted(name string) string { return "“" + name + "”" }
