package activity

import (
	"slices"

	"loregraph/datastore"
	"loregraph/internal/display"
	"loregraph/internal/graph"
)

// itemGroup holds the items that share an action and a noun.
type itemGroup struct {
	action Action
	noun   string
	count  int
	only   *Item // if it has just one, and that was read
}

// isDeliberate reports whether the action is one that never just follows from a write to another item.
func (g itemGroup) isDeliberate() bool {
	return slices.Contains([]Action{Added, Finished, Merged, Deleted}, g.action)
}

// groups returns what the sentence tells of. For a large change, counts stand in for the items that were not read.
func (c *Change) groups(counts []datastore.ItemCount) (groups []itemGroup) {
	unread := -len(c.record.Nodes)
	for _, counted := range counts {
		if !counted.IsEdge {
			unread += counted.Count
		}
	}
	if unread > 0 {
		groups = countedGroups(counts)
	}
	hasMain := slices.ContainsFunc(c.Items, func(item *Item) bool { return !item.follows })
	for _, item := range c.Items {
		isCounted := item.typeEdit == nil && (unread > 0 || counts != nil && item.noun == linkNoun)
		if !isCounted && (!item.follows || !hasMain) {
			groups = addToGroup(groups, itemGroup{item.action, item.noun, 1, item})
		}
	}
	if unread <= 0 {
		groups = append(groups, slices.DeleteFunc(countedGroups(counts), func(g itemGroup) bool { return g.noun != linkNoun })...)
	}
	return groups
}

// count returns the number of items, by the counts of a large change if there are any.
func (c *Change) count(counts []datastore.ItemCount) (items int) {
	if counts == nil {
		return len(c.Items)
	}
	for _, g := range countedGroups(counts) {
		items += g.count
	}
	return items
}

func countedGroups(counts []datastore.ItemCount) (groups []itemGroup) {
	hasNotes := slices.ContainsFunc(counts, func(c datastore.ItemCount) bool { return c.Type == graph.Document })
	for _, c := range counts {
		if _, isPart := display.PartEdges[c.Type]; isPart || c.Type == graph.Passage && hasNotes {
			continue
		}
		g := itemGroup{action: Updated, noun: countedAs(c.Type), count: c.Count}
		if c.IsEdge {
			g.noun = linkNoun
		}
		if c.Added {
			g.action = Added
		} else if c.Deleted {
			g.action = Deleted
		}
		groups = addToGroup(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b itemGroup) int { return slices.Index(nounOrder, a.noun) - slices.Index(nounOrder, b.noun) })
	return groups
}

func addToGroup(groups []itemGroup, more itemGroup) []itemGroup {
	i := slices.IndexFunc(groups, func(g itemGroup) bool { return g.action == more.action && g.noun == more.noun })
	if i < 0 {
		return append(groups, more)
	}
	groups[i].count += more.count
	groups[i].only = nil
	return groups
}
