package schema

import (
	"cmp"
	"fmt"
	"slices"

	"loregraph/internal/lists"
	"loregraph/internal/wording"
)

// Effects are sentences that together name every difference between two schemas.
type Effects struct {
	Renamed []string `json:"renamed,omitempty"`
	Lost    []string `json:"lost,omitempty"`
	Changed []string `json:"changed,omitempty"`
	Added   []string `json:"added,omitempty"`
}

func say(sentences *[]string, format string, args ...any) {
	*sentences = append(*sentences, fmt.Sprintf(format, args...))
}

func (p *planner) effects() Effects {
	var e Effects
	if p.Next.Strict != p.old.Strict {
		say(&e.Changed, "What does not fit the schema is %s from now on.", either(p.Next.Strict, "refused", "stored with a warning"))
	}
	for _, m := range p.migrations {
		p.tellMigration(&e, m)
	}
	for _, kind := range kinds {
		renamedFrom := map[string]*Type{}
		for _, m := range p.migrations {
			if m.kind == kind && m.owner == "" && m.verb == rename {
				renamedFrom[m.to] = p.old.Type(kind, m.from)
			}
		}
		for _, t := range p.Next.section(kind).types {
			key := typeKey{kind, t.Name}
			was := cmp.Or(p.old.Type(kind, t.Name), renamedFrom[t.Name])
			if was == nil {
				say(&e.Added, "The %s: %s", key.inWords(), t.Description)
				was = &Type{Name: t.Name, Description: t.Description}
			}
			p.tellType(&e, key, was, t)
		}
	}
	return e
}

func (p *planner) tellMigration(e *Effects, m migration) {
	source, owner := typeKey{m.kind, m.from}, typeKey{m.kind, m.owner}
	subject, rows := source.inWords(), p.usesOfType(source)
	if m.owner != "" {
		subject, rows = owner.valueInWords(m.from), p.usesOfProperty(owner, m.from)
	}
	used := wording.Count(rows, m.kind.noun())
	switch m.verb {
	case rename:
		say(&e.Renamed, "The %s becomes %s, on %s.", subject, quoted(m.to), used)
	case merge:
		say(&e.Renamed, "The %s is merged into %s, on %s.", subject, quoted(m.to), used)
		say(&e.Lost, "The %s, with its description and its rules.", subject)
	default:
		say(&e.Lost, "The %s, which nothing uses.", subject)
	}
}

func (p *planner) tellType(e *Effects, key typeKey, was, now *Type) {
	subject := key.inWords()
	e.tellDescription(subject, was.Description, now.Description)
	e.tellList("Other names of the "+subject, was.Aliases, now.Aliases)
	e.tellList("Former names of the "+subject, was.Formerly, lists.Filter(now.Formerly, func(name string) bool { return name != was.Name }))
	e.tellList("Meanings of the "+subject, lists.Map(was.resolvedMeanings, Meaning.Effect), lists.Map(now.resolvedMeanings, Meaning.Effect))
	p.tellEnds(e, "The "+subject+" starts", was.From, now.From)
	p.tellEnds(e, "The "+subject+" ends", was.To, now.To)
	if was.Single != now.Single {
		say(&e.Changed, "A thing may have the %s %s.", subject, either(now.Single, "only once at a time", "many times at once"))
	}
	if was.Symmetric != now.Symmetric {
		say(&e.Changed, "The %s holds %s.", subject, either(now.Symmetric, "both ways", "one way only"))
	}
	renamedFrom := map[string]*Property{}
	for _, m := range p.propertyMoves[key] {
		renamedFrom[m.to] = was.Property(m.from)
	}
	for _, property := range now.Properties {
		e.tellProperty(key.valueInWords(property.Name), cmp.Or(was.Property(property.Name), renamedFrom[property.Name]), &property)
	}
}

// tellEnds is silent about an end that only follows the rename of a node type.
func (p *planner) tellEnds(e *Effects, subject string, was, now []string) {
	was = lists.Map(was, func(name string) string { return p.newName(Node, name) })
	if !slices.Equal(lists.SortedSet(was), lists.SortedSet(now)) {
		say(&e.Changed, "%s at %s, instead of at %s.", subject, endsInWords(now), endsInWords(was))
	}
}

func (e *Effects) tellProperty(subject string, was, now *Property) {
	if was == nil {
		say(&e.Added, "The %s, which holds %s.", subject, now.Holds())
		was = &Property{Type: now.Type, Description: now.Description}
	}
	if was.Type != now.Type {
		say(&e.Changed, "The %s holds %s, instead of %s.", subject, now.Holds(), was.Holds())
	}
	if was.Required != now.Required {
		say(&e.Changed, "The %s is %s.", subject, either(now.Required, "required", "no longer required"))
	}
	e.tellDescription(subject, was.Description, now.Description)
	e.tellList("Choices for the "+subject, was.Choices(), now.Choices())
}

func (e *Effects) tellDescription(subject, was, now string) {
	switch was {
	case now:
	case "":
		say(&e.Added, "A description of the %s: %s", subject, now)
	default:
		say(&e.Changed, "The %s is described as %s, instead of %s.", subject, quoted(now), quoted(was))
	}
}

// tellList matters because a patch replaces a list whole, which easily drops an entry.
func (e *Effects) tellList(subject string, was, now []string) {
	if lost := without(was, now); len(lost) > 0 {
		say(&e.Lost, "%s: %s.", subject, join(lost, quoted))
	}
	if added := without(now, was); len(added) > 0 {
		say(&e.Added, "%s: %s.", subject, join(added, quoted))
	}
}

func without(all, unwanted []string) []string {
	skip := map[string]bool{}
	for _, text := range unwanted {
		skip[text] = true
	}
	return lists.Filter(all, func(text string) bool { return !skip[text] })
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
