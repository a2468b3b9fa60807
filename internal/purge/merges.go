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
	"loregraph/internal/rawjson"
)

// merge is one merge of nodes in the journal: the kept node before and after, and what went into it.
type merge struct {
	before, after *graph.Node
	ids           []string // the ids that lead to it since this merge
	// absorbed are the nodes that the change deleted for it. One that the same
	// batch had added is in ids alone.
	absorbed []*graph.Node
}

func mergesIn(c *datastore.Record) []merge {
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
			if other := deleted[id]; other != nil {
				merges[i].absorbed = append(merges[i].absorbed, other)
			}
		}
	}
	return merges
}

func gainedIDs(p graph.Pair[graph.Node]) []string {
	ids := edit.AllFormerIDs(p.After)
	if len(ids) == 0 || p.Before == nil {
		return ids
	}
	had := map[string]bool{}
	for _, id := range edit.AllFormerIDs(p.Before) {
		had[id] = true
	}
	return slices.DeleteFunc(ids, func(id string) bool { return had[id] })
}

// copies follows the values that merges took from the erased instances: into the
// kept node, through its later edits, and on through further merges. A value
// that the kept node or another merged node had as well is theirs, and stays.
type copies struct {
	instances map[instance]bool
	// unrecorded is an id to erase that no node of the records has had.
	unrecorded string

	erased    values             // of every version of the instances so far
	byVersion map[version]values // the copies that each version holds
	holders   map[string]bool    // the ids of the nodes that have held copies
	// untraceable are the nodes that came in already merged with unrecorded.
	untraceable []string
}

// version is a node between two of its edits.
type version struct {
	instance
	updated moment.Time
}

func versionOf(n *graph.Node) version { return version{instanceOf(n), n.UpdatedAt} }

func newCopies(instances map[instance]bool) *copies {
	return &copies{instances: instances, erased: values{}, byVersion: map[version]values{}, holders: map[string]bool{}}
}

func (cs *copies) of(n *graph.Node) values {
	if n == nil {
		return nil
	}
	return cs.byVersion[versionOf(n)]
}

// without returns a version of a node less its copies.
func (cs *copies) without(n *graph.Node) *graph.Node {
	if copied := cs.of(n); copied != nil {
		return copied.removeFrom(n)
	}
	return n
}

// mark notes that a version may hold the copies. One that holds none of them is
// left unmarked, so that nothing is erased from the versions after the undo of a merge.
func (cs *copies) mark(n *graph.Node, copied values) {
	if len(copied) == 0 || cs.instances[instanceOf(n)] || copied.removeFrom(n) == n {
		return
	}
	if earlier := cs.of(n); earlier != nil {
		copied = maps.Clone(copied)
		maps.Copy(copied, earlier)
	}
	cs.byVersion[versionOf(n)] = copied
	cs.holders[n.ID] = true
}

// follow takes in the next change. It returns the ids that the change merged
// away, of the nodes that are erased or hold copies.
func (cs *copies) follow(c *datastore.Record) (merged map[string]bool) {
	for _, p := range c.Nodes {
		for _, n := range versions(p) {
			if cs.instances[instanceOf(n)] {
				cs.erased.add(n)
				cs.erased.addFormerID(n.ID)
			}
		}
		if p.After != nil {
			cs.mark(p.After, cs.of(p.Before))
		}
	}
	if len(cs.byVersion) > 0 { // spares the search for renames while there are no copies
		for _, r := range renamesAmong(notesIn(c.Reverse()), notesIn(c.Delta)) {
			cs.mark(r.to, cs.of(r.from))
		}
	}
	merged = map[string]bool{}
	for _, m := range mergesIn(c) {
		for _, id := range cs.followMerge(m) {
			merged[id] = true
		}
	}
	return merged
}

// followMerge marks the kept node, and returns the ids from which it got copies.
//
// Say that ana {city: Oslo} takes in dup {city: Oslo, pin: 1234} and bo {role: lead},
// and dup is to be erased. The city and the role stay, since ana and bo
// had them. All else that ana has after the merge, here the pin, is a copy.
func (cs *copies) followMerge(m merge) (sources []string) {
	inherited := cs.of(m.after)
	// A version that comes back, as by the undo of a deletion, is marked already.
	if cs.instances[instanceOf(m.after)] || (m.before == nil && inherited != nil) {
		return nil
	}
	own := values{}
	if m.before != nil {
		own.add(cs.without(m.before))
	}
	for _, other := range m.absorbed {
		if cs.instances[instanceOf(other)] || cs.of(other) != nil {
			sources = append(sources, other.ID)
		}
		if !cs.instances[instanceOf(other)] {
			own.add(cs.without(other))
			own.addFormerID(other.ID)
		}
	}
	if len(sources) == 0 && inherited == nil && cs.unrecorded != "" && slices.Contains(m.ids, cs.unrecorded) {
		if m.before == nil {
			cs.untraceable = append(cs.untraceable, m.after.ID)
			return nil
		}
		sources = append(sources, cs.unrecorded)
	}
	// With no source, an erased id arrives by the import of an export that was made after the merge.
	if len(sources) == 0 && inherited == nil && !slices.ContainsFunc(m.ids, cs.erased.hasFormerID) {
		return nil
	}
	// A later import may bring the kept node any value that an erased one once had.
	copied := maps.Clone(cs.erased)
	maps.Copy(copied, inherited)
	if len(sources) > 0 {
		copied.add(m.after)
	}
	maps.DeleteFunc(copied, func(v value, _ bool) bool { return own[v] })
	delete(cs.byVersion, versionOf(m.after))
	cs.mark(m.after, copied)
	return sources
}

// err refuses a purge that could not be complete.
func (cs *copies) err() error {
	if len(cs.untraceable) == 0 {
		return nil
	}
	return fault.ForPerson(fault.New(fault.Conflict, "the node was merged into %s before that was stored here, so its values can't be told from that node's own. "+
		"Purge that node instead, or the secret itself with --text", fault.Quote(slices.Min(cs.untraceable))),
		"It was merged into another thing before that was stored here, so their values can't be told apart. Erase that thing, or the text itself.")
}

// value is the smallest thing that a merge copies: a label, a property, an
// item of a list of text, or a value that was set aside.
type value struct {
	key  string
	json rawjson.Value
}

// Keys that stand for something other than one property. The NUL keeps them apart from users' keys.
const (
	labelKey = "\x00label"
	anyKey   = "\x00any"
)

// values is a set. Text and structures are in it under anyKey too, so that they
// are still known after their property has been renamed. A number or a
// boolean says too little by itself.
type values map[value]bool

func spellings(key string, json rawjson.Value) []value {
	json = rawjson.Canonical(json)
	own := value{key, json}
	kind := json.Kind()
	if key == labelKey || key == edit.MergedIDs || kind == rawjson.KindNumber || kind == rawjson.KindBoolean || kind == rawjson.KindNull {
		return []value{own}
	}
	return []value{own, {anyKey, json}}
}

func (set values) add(n *graph.Node) {
	filterValues(n, func(key string, json rawjson.Value) bool {
		for _, v := range spellings(key, json) {
			set[v] = true
		}
		return true
	})
}

func (set values) addFormerID(id string) { set[value{edit.MergedIDs, rawjson.String(id)}] = true }

func (set values) hasFormerID(id string) bool { return set[value{edit.MergedIDs, rawjson.String(id)}] }

// removeFrom returns the node less the values, which is n itself if it has none of them.
func (set values) removeFrom(n *graph.Node) *graph.Node {
	return filterValues(n, func(key string, json rawjson.Value) bool {
		return !slices.ContainsFunc(spellings(key, json), func(v value) bool { return set[v] })
	})
}

type keepFunc func(key string, json rawjson.Value) bool

// filterValues returns the node with only the values that pass keep, which is n itself if all do.
func filterValues(n *graph.Node, keep keepFunc) *graph.Node {
	dropped := false
	counted := func(key string, json rawjson.Value) bool {
		kept := keep(key, json)
		dropped = dropped || !kept
		return kept
	}
	labels := slices.DeleteFunc(graph.SplitLabels(n.Labels), func(label string) bool { return !counted(labelKey, rawjson.String(label)) })
	members := n.Properties.Members()
	for i, m := range members {
		key := edit.OriginalKey(m.Key)
		if key == edit.MergedValues && m.Value.Kind() == rawjson.KindObject {
			members[i].Value = filterSetAside(rawjson.Object(m.Value), counted)
		} else {
			members[i].Value = filterProperty(key, m.Value, counted)
		}
	}
	if !dropped {
		return n
	}
	left := *n
	left.Labels, left.Properties = strings.Join(labels, ","), rawjson.NewObject(members...)
	return &left
}

// filterProperty returns what passes keep of one value, or the absent value.
func filterProperty(key string, json rawjson.Value, keep keepFunc) rawjson.Value {
	if json != "[]" && edit.IsTextList(json) {
		return filterList(json, func(item rawjson.Value) rawjson.Value { return filterProperty(key, item, keep) })
	}
	if keep(key, json) {
		return json
	}
	return ""
}

// filterSetAside is filterProperty for the values that merges have set aside, which are lists by key.
func filterSetAside(setAside rawjson.Object, keep keepFunc) rawjson.Value {
	members := setAside.Members()
	for i, m := range members {
		members[i].Value = filterList(m.Value, func(item rawjson.Value) rawjson.Value { return filterProperty(edit.OriginalKey(m.Key), item, keep) })
	}
	if left := rawjson.NewObject(members...); !left.IsEmpty() {
		return rawjson.Value(left)
	}
	return ""
}

// filterList returns the list of what is left of each item, or the absent value if nothing is.
func filterList(list rawjson.Value, filter func(rawjson.Value) rawjson.Value) rawjson.Value {
	var items []rawjson.Value
	for item := range list.Items() {
		if left := filter(item); left != "" {
			items = append(items, left)
		}
	}
	if len(items) == 0 {
		return ""
	}
	return rawjson.List(items...)
}
