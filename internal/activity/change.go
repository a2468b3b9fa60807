package activity

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/display"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/succession"
)

// Item is what a change did to one item, as a person counts items: a fact with
// its edges to its subjects is one, and so is a note with its passages.
type Item struct {
	ID     string
	action Action
	noun   string // what several are counted as
	// At most one of these three is set. None is for a node of which only links have changed.
	Node     graph.Pair[graph.Node]
	Edge     graph.Pair[graph.Edge]
	typeEdit *typeEdit

	partEdges []graph.Pair[graph.Edge]
	passages  []graph.Pair[graph.Node]
	replaced  []*Item // the facts whose place it took
	heir      *Item   // what it was merged into
	successor *Item   // the fact that took its place, if that was there before
	// follows says that it only follows from another item, so the sentence leaves it out.
	follows bool
}

const linkNoun, typeNoun = "link", "type"

// Change has the items of one change, the most important first.
type Change struct {
	Items  []*Item
	record *datastore.Record
	byNode map[string]*Item
}

// Read sorts the nodes, edges and types of a record into items.
func Read(record *datastore.Record) *Change {
	c := &Change{record: record, byNode: map[string]*Item{}}
	for i, action := range NodeActions(record) {
		c.addNode(record.Nodes[i], action)
	}
	c.foldPassages()
	c.findHeirs()
	for _, p := range record.Edges {
		c.addEdge(p)
	}
	c.foldSideEffects()
	c.Items = append(c.Items, schemaItems(record)...)
	slices.SortStableFunc(c.Items, func(a, b *Item) int { return cmp.Compare(a.rank(), b.rank()) })
	return c
}

func (c *Change) addNode(p graph.Pair[graph.Node], action Action) {
	n := p.Latest()
	item := &Item{action: action, noun: countedAs(n.Type), ID: n.ID, Node: p}
	isLaterPart := n.Type == graph.Fact && succession.WholeID(n.ID, n.Properties) != n.ID
	item.follows = isLaterPart || c.isMigration(action)
	c.byNode[n.ID] = item
	c.Items = append(c.Items, item)
}

// isMigration reports whether an item was only brought in line with a new schema.
func (c *Change) isMigration(action Action) bool {
	return c.record.SchemaAfter != "" && action == Updated && c.record.Op != memory.ImportOp
}

// foldPassages makes the passages of a note that is in the change a part of it.
func (c *Change) foldPassages() {
	c.Items = slices.DeleteFunc(c.Items, func(item *Item) bool {
		if item.Node.Latest().Type != graph.Passage {
			return false
		}
		note := c.byNode[item.ID[:max(0, strings.LastIndex(item.ID, "#"))]]
		if note == nil {
			return false
		}
		note.passages = append(note.passages, item.Node)
		c.byNode[item.ID] = note
		return true
	})
}

func (c *Change) findHeirs() {
	for _, heir := range c.Items {
		if heir.Node.After == nil {
			continue
		}
		for _, id := range edit.FormerIDs(heir.Node.After) {
			if merged := c.byNode[id]; merged != nil && merged.action == Merged {
				merged.heir, heir.follows = heir, true
			}
		}
	}
}

func (c *Change) addEdge(p graph.Pair[graph.Edge]) {
	e := p.Latest()
	lostEnd := p.Before != nil && (c.isRemoved(p.Before.SourceID) || c.isRemoved(p.Before.TargetID))
	kind, isPart := display.PartEdges[e.Type]
	if !isPart {
		action := EdgeAction(p)
		c.Items = append(c.Items, &Item{action: action, noun: linkNoun, ID: e.ID, Edge: p, follows: lostEnd || c.isMigration(action)})
		return
	}
	source, target := c.byNode[e.SourceID], c.byNode[e.TargetID]
	if source == nil {
		source = &Item{action: Updated, noun: string(kind.Source), ID: e.SourceID, follows: lostEnd || target != nil && target.action == Added}
		c.byNode[e.SourceID] = source
		c.Items = append(c.Items, source)
	}
	if source != target {
		source.partEdges = append(source.partEdges, p)
	}
	if e.Type == graph.Supersedes && p.Before == nil && target != nil && target.Node.Before != nil {
		source.takePlaceOf(target)
	}
}

func (item *Item) takePlaceOf(old *Item) {
	if item.action != Added {
		old.successor = item
		return
	}
	item.replaced = append(item.replaced, old)
	old.follows = true
}

// foldSideEffects marks what the sentence tells through another item: the state of the world after
// a step, and a fact that has only come to replace another, as when a merge makes the two rivals.
func (c *Change) foldSideEffects() {
	hasStep := slices.ContainsFunc(c.Items, func(item *Item) bool { return item.action == Added && item.isOfType(stepType) })
	hasMerge := slices.ContainsFunc(c.Items, func(item *Item) bool { return item.action == Merged })
	for _, item := range c.Items {
		if hasStep && item.isOfType(worldType) {
			item.follows = true
		}
		if next := item.successor; next != nil && next.action == Updated && (hasMerge || next.Node.After == nil) {
			next.follows = true
		}
	}
}

func (item *Item) isOfType(nodeType string) bool {
	return item.Node.After != nil && item.Node.After.Type == nodeType
}

func (c *Change) isRemoved(id string) bool {
	item := c.byNode[id]
	return item != nil && (item.action == Deleted || item.action == Merged)
}

// nounOrder is the order in which a sentence tells of items. Any other noun comes first.
var nounOrder = []string{"note", "chat", "fact", "thing", linkNoun, "message", "passage", typeNoun}

func (item *Item) rank() int {
	switch {
	case item.follows:
		return len(nounOrder) + 1 + slices.Index(nounOrder, item.noun)
	case item.action == Merged:
		return -1
	}
	return slices.Index(nounOrder, item.noun)
}

// alteredNode returns the id of the node that shows best what the memory held before the change, if any does. item may be nil.
func (item *Item) alteredNode() string {
	switch {
	case item == nil:
		return ""
	case len(item.replaced) > 0:
		return item.replaced[0].ID
	case item.Node.Before != nil:
		return item.ID
	case item.Edge.Before != nil:
		return item.Edge.Before.SourceID
	}
	return ""
}
