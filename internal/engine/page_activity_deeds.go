package engine

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"loregraph/datastore"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
)

// deed is what a change did to one item, as a person counts items: a fact with
// its edges to its subjects is one, and so is a note with its passages.
type deed struct {
	action Action
	noun   string // what several are counted as
	id     string
	// At most one of these three is set. None is for a node of which only links have changed.
	node     graph.Pair[graph.Node]
	edge     graph.Pair[graph.Edge]
	typeEdit *typeEdit

	ownEdges []graph.Pair[graph.Edge]
	passages []graph.Pair[graph.Node]
	replaced []*deed // the facts whose place it took
	heir     *deed   // what it was merged into
	// follows says that it only follows from another deed, so the sentence leaves it out.
	follows bool
}

// ownEdgeKinds describes the edges that are told as values of the node that they leave.
var ownEdgeKinds = map[string]struct {
	label  string
	source Class
}{
	graph.About:       {"About", FactClass},
	graph.StoredIn:    {"Project", FactClass},
	graph.Supersedes:  {"Replaces", FactClass},
	graph.Contradicts: {"Contradicts", FactClass},
	graph.LinksTo:     {"Links to", NoteClass},
	graph.PassageOf:   {"Part of", PassageClass},
	graph.Mentions:    {"Mentions", PassageClass},
	graph.HeldIn:      {"Project", ChatClass},
	graph.MessageOf:   {"Chat", MessageClass},
}

const linkNoun, typeNoun = "link", "type"

// deedList has the deeds of one change, the most telling first.
type deedList struct {
	record *datastore.Record
	deeds  []*deed
	byNode map[string]*deed
}

// teller puts one change into words.
type teller struct {
	*deedList
	zone  *time.Location
	names *pastNames
}

func newTeller(record *datastore.Record, zone *time.Location, names *pastNames) teller {
	return teller{deedsOf(record), zone, names}
}

func deedsOf(record *datastore.Record) *deedList {
	all := &deedList{record: record, byNode: map[string]*deed{}}
	for i, action := range nodeActions(record) {
		all.addNode(record.Nodes[i], action)
	}
	all.foldPassages()
	all.findHeirs()
	for _, p := range record.Edges {
		all.addEdge(p)
	}
	all.deeds = append(all.deeds, schemaDeeds(record)...)
	slices.SortStableFunc(all.deeds, func(a, b *deed) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

func (all *deedList) addNode(p graph.Pair[graph.Node], action Action) {
	n := p.Latest()
	d := &deed{action: action, noun: countedAs(n.Type), id: n.ID, node: p}
	isLaterPart := n.Type == graph.Fact && succession.WholeID(n.ID, n.Properties) != n.ID
	d.follows = isLaterPart || all.isMigration(action)
	all.byNode[n.ID] = d
	all.deeds = append(all.deeds, d)
}

// isMigration reports whether an item was only brought in line with a new schema.
func (all *deedList) isMigration(action Action) bool {
	return all.record.SchemaAfter != "" && action == itemUpdated && all.record.Op != Import.Name
}

// foldPassages makes the passages of a note that is in the change a part of it.
func (all *deedList) foldPassages() {
	all.deeds = slices.DeleteFunc(all.deeds, func(d *deed) bool {
		if d.node.Latest().Type != graph.Passage {
			return false
		}
		note := all.byNode[d.id[:max(0, strings.LastIndex(d.id, "#"))]]
		if note == nil {
			return false
		}
		note.passages = append(note.passages, d.node)
		all.byNode[d.id] = note
		return true
	})
}

func (all *deedList) findHeirs() {
	for _, heir := range all.deeds {
		if heir.node.After == nil {
			continue
		}
		for _, id := range edit.FormerIDs(heir.node.After) {
			if merged := all.byNode[id]; merged != nil && merged.action == itemMerged {
				merged.heir, heir.follows = heir, true
			}
		}
	}
}

func (all *deedList) addEdge(p graph.Pair[graph.Edge]) {
	e := p.Latest()
	lostEnd := p.Before != nil && (all.isRemoved(p.Before.SourceID) || all.isRemoved(p.Before.TargetID))
	kind, isOwn := ownEdgeKinds[e.Type]
	if !isOwn {
		action := edgeAction(p)
		all.deeds = append(all.deeds, &deed{action: action, noun: linkNoun, id: e.ID, edge: p, follows: lostEnd || all.isMigration(action)})
		return
	}
	source, target := all.byNode[e.SourceID], all.byNode[e.TargetID]
	if source == nil {
		source = &deed{action: itemUpdated, noun: string(kind.source), id: e.SourceID, follows: lostEnd || target != nil && target.action == itemAdded}
		all.byNode[e.SourceID] = source
		all.deeds = append(all.deeds, source)
	}
	if source != target {
		source.ownEdges = append(source.ownEdges, p)
	}
	if e.Type == graph.Supersedes && p.Before == nil && source.action == itemAdded && target != nil && target.node.Before != nil {
		source.replaced = append(source.replaced, target)
		target.follows = true
	}
}

func (all *deedList) isRemoved(id string) bool {
	d := all.byNode[id]
	return d != nil && (d.action == itemDeleted || d.action == itemMerged)
}

// count returns the number of items, by the counts of a large change if there are any.
func (all *deedList) count(counts []datastore.ItemCount) (items int) {
	if counts == nil {
		return len(all.deeds)
	}
	for _, g := range countedGroups(counts) {
		items += g.count
	}
	return items
}

// nounOrder is the order in which a sentence tells of items. Any other noun comes first.
var nounOrder = []string{string(NoteClass), string(ChatClass), string(FactClass), string(ThingClass), linkNoun, string(MessageClass), string(PassageClass), typeNoun}

func (d *deed) rank() int {
	switch {
	case d.follows:
		return len(nounOrder) + 1 + slices.Index(nounOrder, d.noun)
	case d.action == itemMerged:
		return -1
	}
	return slices.Index(nounOrder, d.noun)
}

// alteredNode returns the id of the node that shows best what the memory held before the deed, if any does. d may be nil.
func (d *deed) alteredNode() string {
	switch {
	case d == nil:
		return ""
	case len(d.replaced) > 0:
		return d.replaced[0].id
	case d.node.Before != nil:
		return d.id
	case d.edge.Before != nil:
		return d.edge.Before.SourceID
	}
	return ""
}

// deedGroup is the deeds of one action on one kind of item.
type deedGroup struct {
	action Action
	noun   string
	count  int
	only   *deed // if it has just one, and that was read
}

// groups returns what the sentence tells of. For a large change, counts stand in for the items that were not read.
func (all *deedList) groups(counts []datastore.ItemCount) (groups []deedGroup) {
	unread := -len(all.record.Nodes)
	for _, c := range counts {
		if !c.IsEdge {
			unread += c.Count
		}
	}
	if unread > 0 {
		groups = countedGroups(counts)
	}
	hasMain := slices.ContainsFunc(all.deeds, func(d *deed) bool { return !d.follows })
	for _, d := range all.deeds {
		isCounted := d.typeEdit == nil && (unread > 0 || counts != nil && d.noun == linkNoun)
		if !isCounted && (!d.follows || !hasMain) {
			groups = addToGroup(groups, deedGroup{d.action, d.noun, 1, d})
		}
	}
	if unread <= 0 {
		groups = append(groups, slices.DeleteFunc(countedGroups(counts), func(g deedGroup) bool { return g.noun != linkNoun })...)
	}
	return groups
}

func countedGroups(counts []datastore.ItemCount) (groups []deedGroup) {
	hasNotes := slices.ContainsFunc(counts, func(c datastore.ItemCount) bool { return c.Type == graph.Document })
	for _, c := range counts {
		if _, isOwn := ownEdgeKinds[c.Type]; isOwn || c.Type == graph.Passage && hasNotes {
			continue
		}
		g := deedGroup{action: itemUpdated, noun: countedAs(c.Type), count: c.Count}
		if c.IsEdge {
			g.noun = linkNoun
		}
		if c.Added {
			g.action = itemAdded
		} else if c.Deleted {
			g.action = itemDeleted
		}
		groups = addToGroup(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b deedGroup) int { return slices.Index(nounOrder, a.noun) - slices.Index(nounOrder, b.noun) })
	return groups
}

func addToGroup(groups []deedGroup, more deedGroup) []deedGroup {
	i := slices.IndexFunc(groups, func(g deedGroup) bool { return g.action == more.action && g.noun == more.noun })
	if i < 0 {
		return append(groups, more)
	}
	groups[i].count += more.count
	groups[i].only = nil
	return groups
}
