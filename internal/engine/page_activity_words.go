package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/planning"
	"loregraph/internal/wording"
	"loregraph/schema"
)

// Words is one stretch of a sentence. The page links a node or a change, and writes a client or a time in its own way.
type Words struct {
	Text   string      `json:"text,omitempty"`
	Client string      `json:"client,omitempty" doc:"A program, as the journal names it"`
	Node   *PastRef    `json:"node,omitempty"`
	Change int64       `json:"change,omitempty" doc:"The change to which the text refers"`
	Time   moment.Time `json:"time,omitzero"`
	Day    string      `json:"day,omitempty" doc:"A date with no time"`
}

// PastRef is a node under the name that it had at the time.
type PastRef struct {
	Ref
	Gone bool `json:"gone" doc:"The memory holds it no longer"`
}

func plainWords(text string) []Words { return []Words{{Text: text}} }

func actorOf(change datastore.Header) Words { return Words{Client: cmp.Or(change.Client, "unknown")} }

// pastNames gathers the nodes that sentences name, so that one query finds what they were all called.
type pastNames struct {
	refs    []*PastRef
	unnamed map[datastore.NodeAfter]*PastRef
}

func (names *pastNames) of(n *graph.Node) []Words {
	ref := &PastRef{Ref: refOf(n)}
	names.refs = append(names.refs, ref)
	return []Words{{Node: ref}}
}

func (names *pastNames) later(wanted datastore.NodeAfter) []Words {
	if names.unnamed == nil {
		names.unnamed = map[datastore.NodeAfter]*PastRef{}
	}
	if names.unnamed[wanted] == nil {
		ref := &PastRef{Ref: Ref{ID: wanted.ID, Class: ThingClass, Name: wanted.ID}}
		if graph.IsRandomID(wanted.ID) {
			ref.Name = "something that is not in the memory"
		}
		names.refs = append(names.refs, ref)
		names.unnamed[wanted] = ref
	}
	return []Words{{Node: names.unnamed[wanted]}}
}

// fill completes every PastRef that was given out.
func (names *pastNames) fill(c *call) error {
	nodes, err := c.memory.NodesAfter(c.ctx, slices.Collect(maps.Keys(names.unnamed)))
	if err != nil {
		return err
	}
	for wanted, n := range nodes {
		if n != nil {
			names.unnamed[wanted].Ref = refOf(n)
		}
	}
	return c.memory.Read(func(s *memory.State) error {
		for _, ref := range names.refs {
			ref.Gone = s.Graph.Node(ref.ID) == nil
		}
		return nil
	})
}

// name names a node as the change left it.
func (t teller) name(id string) []Words {
	if d := t.byNode[id]; d != nil && d.node.Latest() != nil {
		return t.names.of(d.node.Latest())
	}
	return t.names.later(datastore.NodeAfter{ID: id, Seq: t.record.Seq})
}

// mostNamed is how many items a sentence names. With more, it only counts them.
const mostNamed = 3

// sentence tells who did what.
func (t teller) sentence(groups []deedGroup) []Words {
	words := []Words{actorOf(t.record.Header), {Text: " "}}
	if len(groups) == 0 {
		return append(words, Words{Text: t.withoutItems()})
	}
	var clauses [][]Words
	lastVerb := ""
	for i, g := range groups {
		verb, object := t.verb(g.action, g.noun), plainWords(wording.GroupedCount(g.count, g.noun))
		isNamed := g.only != nil && len(groups) <= mostNamed
		if isNamed {
			verb, object = t.clause(g.only)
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

// withoutItems tells of a change for which the journal has no items.
func (t teller) withoutItems() string {
	switch {
	case t.record.Op == Purge.Name:
		return "erased something for good"
	case t.record.Op == Restore.Name:
		return "restored the memory from a backup"
	case t.record.Purged > 0:
		return "made a change that was later erased for good"
	case t.record.SchemaAfter != "":
		return "changed the schema"
	}
	return "tidied the memory's records"
}

func (t teller) verb(action Action, noun string) string {
	switch {
	case action == itemAdded && t.record.Undoes != 0, action == itemReopened:
		return "brought back"
	case action == itemAdded && t.record.Op == Import.Name:
		return "imported"
	case action == itemAdded && t.record.Op == memory.CaptureOp:
		return "saved"
	case action == itemAdded && noun == string(FactClass):
		return "remembered"
	case action == itemUpdated:
		return "changed"
	case action == itemSuperseded:
		return "replaced"
	}
	return string(action)
}

// clause tells of one deed, as a verb and the words after it.
func (t teller) clause(d *deed) (verb string, object []Words) {
	verb = t.verb(d.action, d.noun)
	switch {
	case d.typeEdit != nil:
		return d.typeEdit.clause(verb)
	case d.edge.Latest() != nil:
		return t.linkClause(verb, d.edge.Latest())
	case d.heir != nil:
		return verb, slices.Concat(t.name(d.id), plainWords(" into "), t.name(d.heir.id))
	case d.action == itemUpdated:
		return t.updateClause(d)
	}
	n := d.node.Latest()
	if n.Kind() == graph.Task {
		verb = cmp.Or(map[string]string{"remembered": "added", "brought back": "reopened"}[verb], verb)
	}
	object = t.described(n)
	if len(d.replaced) == 1 {
		object = slices.Concat(object, plainWords(", which replaced "), t.name(d.replaced[0].id))
	} else if len(d.replaced) > 1 {
		object = append(object, Words{Text: ", which replaced " + wording.GroupedCount(len(d.replaced), d.noun)})
	}
	return verb, object
}

func (t teller) linkClause(verb string, e *graph.Edge) (string, []Words) {
	meaning := plainWords(" (" + wording.Name(e.Type) + ")")
	ends := slices.Concat(t.name(e.SourceID), plainWords(" to "), t.name(e.TargetID), meaning)
	if verb == string(itemAdded) {
		return "linked", ends
	}
	return verb, append(plainWords("the link from "), ends...)
}

// updateClause says which values of a node have changed.
func (t teller) updateClause(d *deed) (verb string, object []Words) {
	before, after := d.node.Before, d.node.After
	if after != nil && planningNouns[after.Type].name != "" {
		return "changed", t.described(after)
	}
	// A pastNames of its own keeps the nodes in these values from being looked up.
	labels := each(teller{t.deedList, t.zone, new(pastNames)}.values(d), func(v ValueChange) string { return strings.ToLower(v.Label) })
	labels = each(labels, func(label string) string { return cmp.Or(valueNouns[label], label) })
	switch {
	case len(labels) == 0 || len(labels) > mostNamed:
		return "changed", t.name(d.id)
	case after == nil || len(labels) > 1:
	case before.Name() != after.Name() && before.Name() != "" && after.Name() != "":
		return "renamed", slices.Concat(t.names.of(before), plainWords(" to "), t.names.of(after))
	case after.Type == graph.Fact && before.Text("text") != after.Text("text"):
		return "reworded", slices.Concat(t.names.of(before), plainWords(" as "), t.names.of(after))
	case !before.HasLabel(graph.Pinned) && after.HasLabel(graph.Pinned):
		return "pinned", t.name(d.id)
	case before.HasLabel(graph.Pinned) && !after.HasLabel(graph.Pinned):
		return "unpinned", t.name(d.id)
	}
	return "changed", slices.Concat(plainWords("the "), joinWords(each(labels, plainWords)), plainWords(" of "), t.name(d.id))
}

// valueNouns has the labels of values that do not fit in "changed the … of".
var valueNouns = map[string]string{
	"about": "subjects", "replaces": "history", "contradicts": "contradictions", "links to": "links", "part of": "note", "from": "start", "until": "end", "due": "due date",
}

// planningNouns say what the nodes of planning are. One with a name here has no other worth showing.
var planningNouns = map[string]struct{ noun, name string }{
	"_world":      {"state", "the state of the world"},
	"_step":       {"step", "a step of a plan"},
	"_skill":      {"skill", ""},
	"_constraint": {"rule", ""},
}

// described names a node, and says what it is unless it is a plain fact.
func (t teller) described(n *graph.Node) []Words {
	noun := countedAs(n.Type)
	switch {
	case n.ID == graph.BootstrapID:
		return plainWords("the instructions for agents")
	case planningNouns[n.Type].name != "":
		return plainWords(planningNouns[n.Type].name)
	case planning.Owns(n) && n.Name() != "":
		name := t.names.of(n)
		name[0].Node.Name = wording.Name(n.Name()) // its usual name repeats the noun
		return append(plainWords("the "+noun+" "), name...)
	case n.Kind() == graph.Task:
		noun = graph.Task
	case n.Type == graph.Fact:
		return t.names.of(n)
	case n.Type == schema.OwnPerson && graph.IsUser(n):
		return plainWords("an entry for you")
	case noun == string(ThingClass):
		noun = wording.Name(n.Type)
	}
	return append(plainWords("the "+noun+" "), t.names.of(n)...)
}

// countedAs returns the noun under which nodes of a type are counted.
func countedAs(nodeType string) string {
	return cmp.Or(planningNouns[nodeType].noun, string(classOf(&graph.Node{Type: nodeType})))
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
