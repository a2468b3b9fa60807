package purge

import (
	"maps"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// merge is a node that took in others.
type merge struct {
	before, after *graph.Node
	ids           []string // that have come to lead to it
	// parties are the nodes that the change deleted for it. One that the same
	// batch had added is in ids alone.
	parties []*graph.Node
}

func mergesIn(c *datastore.Change) []merge {
	var merges []merge
	deleted := map[string]*graph.Node{}
	for _, p := range c.Nodes {
		if p.After == nil {
			deleted[p.Before.ID] = p.Before
		} else if ids := gainedIDs(p); len(ids) > 0 {
			merges = append(merges, merge{before: p.Before, after: p.After, ids: ids})
		}
	}
	for i, m := range merges {
		for _, id := range m.ids {
			if party := deleted[id]; party != nil {
				merges[i].parties = append(merges[i].parties, party)
			}
		}
	}
	return merges
}

// formerIDs returns the ids that were merged into a node, here or in a memory whose export was imported.
func formerIDs(n *graph.Node) []string {
	if !strings.Contains(string(n.Properties), edit.MergedIDs) {
		return nil
	}
	var ids []string
	for key, list := range n.Properties.All() {
		if edit.OriginalKey(key) == edit.MergedIDs {
			for id := range list.Items() {
				ids = append(ids, id.Text())
			}
		}
	}
	return ids
}

func gainedIDs(p graph.Pair[graph.Node]) []string {
	ids := formerIDs(p.After)
	if len(ids) == 0 || p.Before == nil {
		return ids
	}
	had := map[string]bool{}
	for _, id := range formerIDs(p.Before) {
		had[id] = true
	}
	return slices.DeleteFunc(ids, func(id string) bool { return had[id] })
}

// copies follows the values that merges took from the erased lives: into the
// kept node, through its later edits, and on through further merges. A value
// that the kept node or another party had as well is theirs, and stays.
type copies struct {
	lives map[life]bool
	// unrecorded is an id to erase that no node of the records has had.
	unrecorded string

	erased values // of every version of the lives so far
	inside map[version]values
	heirs  map[string]bool
	// lost are the nodes that came in already merged with unrecorded.
	lost map[life]bool
}

// version is a node between two of its edits.
type version struct {
	life
	updated moment.Time
}

func versionOf(n *graph.Node) version { return version{lifeOf(n), n.UpdatedAt} }

func newCopies(lives map[life]bool) *copies {
	return &copies{lives: lives, erased: values{}, inside: map[version]values{}, heirs: map[string]bool{}, lost: map[life]bool{}}
}

func (t *copies) of(n *graph.Node) values {
	if n == nil {
		return nil
	}
	return t.inside[versionOf(n)]
}

// without returns a version of a node less its copies.
func (t *copies) without(n *graph.Node) *graph.Node {
	if copied := t.of(n); copied != nil {
		return copied.removeFrom(n)
	}
	return n
}

// mark notes that a version may hold the copies. One that holds none of them is
// left unmarked, so that the trail ends at the undo of a merge.
func (t *copies) mark(n *graph.Node, copied values) {
	if len(copied) == 0 || t.lives[lifeOf(n)] || copied.removeFrom(n) == n {
		return
	}
	if earlier := t.of(n); earlier != nil {
		copied = maps.Clone(copied)
		maps.Copy(copied, earlier)
	}
	t.inside[versionOf(n)] = copied
	t.heirs[n.ID] = true
}

// follow takes in the next change. It returns the ids that the change merged
// away, of the nodes that are erased or hold copies.
func (t *copies) follow(c *datastore.Change) (merged map[string]bool) {
	for _, p := range c.Nodes {
		for _, n := range sides(p) {
			if t.lives[lifeOf(n)] {
				t.erased.add(n)
				t.erased.addFormerID(n.ID)
			}
		}
		if p.After != nil {
			t.mark(p.After, t.of(p.Before))
		}
	}
	t.followRenames(c)
	merged = map[string]bool{}
	for _, m := range mergesIn(c) {
		for _, id := range t.followMerge(m) {
			merged[id] = true
		}
	}
	return merged
}

func (t *copies) followRenames(c *datastore.Change) {
	if len(t.inside) == 0 {
		return
	}
	renames := renamesIn(c)
	if len(renames) == 0 {
		return
	}
	nodes := map[life]*graph.Node{}
	for _, p := range c.Nodes {
		nodes[lifeOf(p.Latest())] = p.Latest()
	}
	for _, r := range renames {
		t.mark(nodes[r.to], t.of(nodes[r.from]))
	}
}

// followMerge marks the kept node, and returns the ids from which it got copies.
//
// Say that ana {city: Oslo} takes in dup {city: Oslo, pin: 1234} and bo {role: lead},
// and dup is to be erased. The city and the role are innocent, since ana and bo
// had them. All else that ana has after the merge, here the pin, is a copy.
func (t *copies) followMerge(m merge) (sources []string) {
	inherited := t.of(m.after)
	// A version that comes back, as by the undo of a deletion, is marked already.
	if t.lives[lifeOf(m.after)] || (m.before == nil && inherited != nil) {
		return nil
	}
	innocent := values{}
	if m.before != nil {
		innocent.add(t.without(m.before))
	}
	for _, party := range m.parties {
		if t.lives[lifeOf(party)] || t.of(party) != nil {
			sources = append(sources, party.ID)
		}
		if !t.lives[lifeOf(party)] {
			innocent.add(t.without(party))
			innocent.addFormerID(party.ID)
		}
	}
	if len(sources) == 0 && inherited == nil && t.unrecorded != "" && slices.Contains(m.ids, t.unrecorded) {
		if m.before == nil {
			t.lost[lifeOf(m.after)] = true
			return nil
		}
		sources = append(sources, t.unrecorded)
	}
	// With no source, an erased id arrives by the import of an export that was made after the merge.
	if len(sources) == 0 && inherited == nil && !slices.ContainsFunc(m.ids, t.erased.hasFormerID) {
		return nil
	}
	// A later import may bring the kept node any value that an erased one once had.
	copied := maps.Clone(t.erased)
	maps.Copy(copied, inherited)
	if len(sources) > 0 {
		copied.add(m.after)
	}
	maps.DeleteFunc(copied, func(v value, _ bool) bool { return innocent[v] })
	delete(t.inside, versionOf(m.after))
	t.mark(m.after, copied)
	return sources
}

// err refuses a purge that could not be complete.
func (t *copies) err() error {
	if len(t.lost) == 0 {
		return nil
	}
	var ids []string
	for l := range t.lost {
		ids = append(ids, l.id)
	}
	return fault.New(fault.Conflict, "the node was merged into %s before that was stored here, so its values can't be told from that node's own. "+
		"Purge that node instead, or the secret itself with --text", fault.Quote(slices.Min(ids)))
}
