package search

import (
	"cmp"
	"hash/maphash"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// nameHash stands for a name's key. A collision among a million names has a chance of
// less than one in ten million, and only makes each of the two rank higher for the other.
type nameHash uint64

func hashName(key string) nameHash { return nameHash(maphash.String(hashSeed, key)) }

// nameEntry says that a node is known by a name.
type nameEntry struct {
	name nameHash
	node graph.Handle
}

// appendNameEntries adds an entry for each of a node's keys. It skips repeats and the empty key.
func appendNameEntries(nameEntries []nameEntry, h graph.Handle, keys []string) []nameEntry {
	for _, key := range lists.SortedSet(keys) {
		if key != "" {
			nameEntries = append(nameEntries, nameEntry{hashName(key), h})
		}
	}
	return nameEntries
}

// nameTable finds nodes by name. Most names have one node, which then needs no list.
type nameTable struct {
	lone   map[nameHash]graph.Handle
	shared groups[nameHash, graph.Handle]
}

func (t *nameTable) of(key string) []graph.Handle {
	name := hashName(key)
	if h, ok := t.lone[name]; ok {
		return []graph.Handle{h}
	}
	return t.shared[name]
}

func (t *nameTable) add(nameEntries []nameEntry) {
	if t.lone == nil {
		t.lone, t.shared = make(map[nameHash]graph.Handle, len(nameEntries)), groups[nameHash, graph.Handle]{}
	}
	batch := groups[nameHash, graph.Handle]{}
	for _, n := range nameEntries {
		if other, ok := t.lone[n.name]; ok {
			delete(t.lone, n.name)
			batch.put(n.name, other)
		}
		if batch[n.name] == nil && t.shared[n.name] == nil {
			t.lone[n.name] = n.node
		} else {
			batch.put(n.name, n.node)
		}
	}
	t.shared.add(batch, cmp.Compare)
}

func (t *nameTable) remove(nameEntries []nameEntry) {
	batch := groups[nameHash, graph.Handle]{}
	for _, n := range nameEntries {
		if _, ok := t.lone[n.name]; ok {
			delete(t.lone, n.name)
		} else {
			batch.put(n.name, n.node)
		}
	}
	t.shared.remove(batch, cmp.Compare)
}
