package activity

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/caller"
	"loregraph/internal/display"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/planning"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// Words is one part of a sentence. The page links a node or a change, and writes a client or a time in its own way.
type Words struct {
	Text   string      `json:"text,omitempty"`
	Client string      `json:"client,omitempty" doc:"A program, as the journal names it"`
	Node   *PastRef    `json:"node,omitempty"`
	Change int64       `json:"change,omitempty" doc:"The change to which the text refers"`
	Time   moment.Time `json:"time,omitzero"`
	Day    string      `json:"day,omitempty" doc:"A date with no time"`
}

func plainWords(text string) []Words { return []Words{{Text: text}} }

// ActorOf names the client that made a change.
func ActorOf(change datastore.Header) Words { return Words{Client: cmp.Or(change.Client, "unknown")} }

// name names a node as the change left it.
func (d Describer) name(id string) []Words {
	if item := d.byNode[id]; item != nil && item.Node.Latest() != nil {
		return d.names.of(item.Node.Latest())
	}
	return d.names.later(datastore.NodeAfter{ID: id, Seq: d.record.Seq})
}

// mostNamed is how many items a sentence names. With more, it only counts them.
const mostNamed = 3

// sentence tells who did what.
func (d Describer) sentence(groups []itemGroup) []Words {
	words := []Words{ActorOf(d.record.Header), {Text: " "}}
	if len(groups) == 0 {
		return append(words, Words{Text: d.withoutItems()})
	}
	if d.record.Purged > 0 && !slices.ContainsFunc(groups, itemGroup.isDeliberate) {
		words = append(words, Words{Text: d.erasedCause() + ", which "})
	}
	var clauses [][]Words
	lastVerb := ""
	for i, g := range groups {
		verb, object := d.verb(g.action, g.noun), plainWords(wording.GroupedCount(g.count, g.noun))
		isNamed := g.only != nil && len(groups) <= mostNamed
		if isNamed {
			verb, object = d.clause(g.only)
		}
		if verb != lastVerb { // "imported 3 notes and 2 facts"
			object = append(plainWords(verb+" "), object...)
		}
		lastVerb = verb
		if isNamed && len(g.only.replaced) > 0 && i < len(groups)-1 { // what follows must not seem to be replaced too
			lastVerb = ""
		}
		clauses = append(clauses, object)
	}
	return append(words, joinWords(clauses)...)
}

// erasedCause tells of a change of which only the effects on other items are left.
func (d Describer) erasedCause() string {
	switch {
	case d.record.Op == "remember":
		return "remembered something that was later erased for good"
	case strings.HasPrefix(d.record.Op, "delete"):
		return "deleted something that is now erased for good"
	}
	return "made a change that was later partly erased for good"
}

// withoutItems tells of a change for which the journal has no items.
func (d Describer) withoutItems() string {
	switch {
	case d.record.Op == memory.PurgeOp:
		return "erased something for good"
	case d.record.Op == memory.RestoreOp:
		return "restored the memory from a backup"
	case d.record.Purged > 0:
		return "made a change that was later erased for good"
	case d.record.SchemaAfter != "":
		return "changed the schema"
	}
	return "tidied the memory's records"
}

func (d Describer) verb(action Action, noun string) string {
	switch {
	case action == Added && d.record.Undoes != 0, action == Reopened:
		return "brought back"
	case action == Added && d.record.Op == memory.ImportOp:
		return "imported"
	case action == Added && d.record.Op == memory.CaptureOp:
		return "saved"
	case action == Added && noun == string(display.FactClass):
		return "remembered"
	case action == Updated:
		return "changed"
	case action == Superseded:
		return "replaced"
	}
	return string(action)
}

// clause tells of one item, as a verb and the words after it.
func (d Describer) clause(item *Item) (verb string, object []Words) {
	verb = d.verb(item.action, item.noun)
	switch {
	case item.typeEdit != nil:
		return item.typeEdit.clause(verb)
	case item.Edge.Latest() != nil:
		return d.linkClause(verb, item.Edge.Latest())
	case item.heir != nil:
		return verb, slices.Concat(d.name(item.ID), plainWords(" into "), d.name(item.heir.ID))
	case item.action == Superseded && item.successor != nil:
		return verb, slices.Concat(d.name(item.ID), plainWords(" with "), d.name(item.successor.ID))
	case item.action == Added && item.isOfType(stepType):
		return "used", plainWords("the skill " + wording.QuotedName(item.Node.After.Text("skill")))
	case item.action == Updated:
		return d.updateClause(item)
	}
	n := item.Node.Latest()
	if n.Kind() == graph.Task {
		verb = cmp.Or(map[string]string{"remembered": "added", "brought back": "reopened"}[verb], verb)
	}
	object = d.described(n)
	if len(item.replaced) == 1 {
		object = slices.Concat(object, plainWords(", which replaced "), d.name(item.replaced[0].ID))
	} else if len(item.replaced) > 1 {
		object = append(object, Words{Text: ", which replaced " + wording.GroupedCount(len(item.replaced), item.noun)})
	}
	return verb, object
}

func (d Describer) linkClause(verb string, e *graph.Edge) (string, []Words) {
	meaning := plainWords(" (" + wording.Name(e.Type) + ")")
	ends := slices.Concat(d.name(e.SourceID), plainWords(" to "), d.name(e.TargetID), meaning)
	if verb == string(Added) {
		return "linked", ends
	}
	return verb, append(plainWords("the link from "), ends...)
}

// updateClause says which values of a node have changed.
func (d Describer) updateClause(item *Item) (verb string, object []Words) {
	before, after := item.Node.Before, item.Node.After
	if after != nil && planningNouns[after.Type].name != "" {
		return "changed", d.described(after)
	}
	// A Names of its own keeps the nodes in these values from being looked up.
	labels := lists.Map(Describer{d.Change, d.zone, new(Names)}.values(item), func(v ValueChange) string { return strings.ToLower(v.Label) })
	labels = lists.Map(labels, func(label string) string { return cmp.Or(valueNouns[label], label) })
	switch {
	case len(labels) == 0 || len(labels) > mostNamed:
		return "changed", d.name(item.ID)
	case after == nil || len(labels) > 1:
	case before.Name() != after.Name() && before.Name() != "" && after.Name() != "":
		return "renamed", slices.Concat(d.names.of(before), plainWords(" to "), d.names.of(after))
	case after.Type == graph.Fact && before.Text("text") != after.Text("text"):
		return "reworded", slices.Concat(d.names.of(before), plainWords(" as "), d.names.of(after))
	case !before.HasLabel(graph.Pinned) && after.HasLabel(graph.Pinned):
		return "pinned", d.name(item.ID)
	case before.HasLabel(graph.Pinned) && !after.HasLabel(graph.Pinned):
		return "unpinned", d.name(item.ID)
	case after.Type == graph.Fact && labels[0] == "confidence" && after.Text("confidence") == "1":
		return "confirmed", d.name(item.ID)
	case after.Type == graph.Fact && labels[0] == "source" && after.Text("source") == "the user" && d.record.Client == caller.Page:
		return "vouched for", d.name(item.ID)
	}
	return "changed", slices.Concat(plainWords("the "), joinWords(lists.Map(labels, plainWords)), plainWords(" of "), d.name(item.ID))
}

// valueNouns has the labels of values that do not fit in "changed the … of".
var valueNouns = map[string]string{
	"about": "subjects", "replaces": "predecessors", "contradicts": "contradictions", "links to": "links", "part of": "note", "from": "start", "until": "end", "due": "due date",
}

const worldType, stepType = "_world", "_step"

// planningNouns say what the nodes of planning are. One with a name here has no other worth showing.
var planningNouns = map[string]struct{ noun, name string }{
	worldType:     {"state", "the state of the world"},
	stepType:      {"step", "a step of a plan"},
	"_skill":      {"skill", ""},
	"_constraint": {"rule", ""},
}

// described names a node, and says what it is unless it is a plain fact.
func (d Describer) described(n *graph.Node) []Words {
	noun := countedAs(n.Type)
	switch {
	case n.ID == graph.BootstrapID:
		return plainWords("the instructions for agents")
	case planningNouns[n.Type].name != "":
		return plainWords(planningNouns[n.Type].name)
	case planning.Owns(n) && n.Name() != "":
		name := d.names.of(n)
		name[0].Node.Name = wording.Name(n.Name()) // its usual name repeats the noun
		return append(plainWords("the "+noun+" "), name...)
	case n.Kind() == graph.Task:
		noun = graph.Task
	case n.Type == graph.Fact:
		return d.names.of(n)
	case n.Type == schema.OwnPerson && graph.IsUser(n):
		return plainWords("an entry for you")
	case noun == string(display.ThingClass):
		noun = wording.Name(n.Type)
	}
	return append(plainWords("the "+noun+" "), d.names.of(n)...)
}

// countedAs returns the noun under which nodes of a type are counted.
func countedAs(nodeType string) string {
	return cmp.Or(planningNouns[nodeType].noun, string(display.ClassOf(&graph.Node{Type: nodeType})))
}

// joinWords lists phrases with commas and "and".
func joinWords(phrases [][]Words) (joined []Words) {
	for i, phrase := range phrases {
		if i > 0 && i == len(phrases)-1 {
			joined = append(joined, Words{Text: " and "})
		} else if i > 0 {
			joined = append(joined, Words{Text: ", "})
		}
		joined = append(joined, phrase...)
	}
	return joined
}
