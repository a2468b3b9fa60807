//go:build unix

package durability

import (
	"fmt"
	"maps"
	"slices"
)

// model is what a memory should hold, in plain maps.
type model struct {
	items   world
	kind    int      // the one type that migrations rename is kind<kind>
	changes []change // change n is at n-1
}

// key names a node or an edge. They draw their ids from one pool.
type key struct {
	edge bool
	id   string
}

// item is a node or an edge. The zero item is an absent one.
type item struct {
	Type, Source, Target string
	Value                int
	stamp                int // stands for its times
}

type world map[key]item

func (w world) set(k key, it item) {
	w[k] = it
	if it == (item{}) {
		delete(w, k)
	}
}

func (it item) joins(id string) bool { return it.Source == id || it.Target == id }

func (w world) deleteNode(id string) {
	maps.DeleteFunc(w, func(k key, it item) bool { return k == key{id: id} || it.joins(id) })
}

type change struct {
	connection string
	sides      map[key][2]item // before and after
	kinds      [2]int
	undoes     int
}

func kindName(n int) string { return fmt.Sprint("kind", n) }

// commit makes next the present, and returns the change's number: 0 if nothing differs.
func (m *model) commit(c change, next world, kind int) int {
	c.sides, c.kinds = map[key][2]item{}, [2]int{m.kind, kind}
	for _, side := range []world{m.items, next} {
		for k := range side {
			if m.items[k] != next[k] {
				c.sides[k] = [2]item{m.items[k], next[k]}
			}
		}
	}
	if len(c.sides) == 0 && kind == m.kind {
		return 0
	}
	m.items, m.kind, m.changes = next, kind, append(m.changes, c)
	return len(m.changes)
}

func (m *model) isUndone(seq int) bool {
	for i := seq; i < len(m.changes); i++ {
		if m.changes[i].undoes == seq && !m.isUndone(i+1) {
			return true
		}
	}
	return false
}

// latest returns what an undo with no number takes back, or 0.
func (m *model) latest(connection string) int {
	for i, c := range slices.Backward(m.changes) {
		if c.connection == connection && c.undoes == 0 && !m.isUndone(i+1) {
			return i + 1
		}
	}
	return 0
}

// undo returns the undo's number, or 0 if it must be refused.
func (m *model) undo(connection string, seq int) int {
	old, next, kind := m.changes[seq-1], maps.Clone(m.items), m.kind
	if m.isUndone(seq) {
		return 0
	}
	for k, sides := range old.sides {
		if next[k] != sides[1] {
			return 0
		}
		next.set(k, sides[0])
	}
	if old.kinds[0] != old.kinds[1] {
		kind = old.kinds[0]
		if m.kind != old.kinds[1] {
			return 0
		}
	}
	for k, it := range next {
		if k.edge && (next[key{id: it.Source}] == item{} || next[key{id: it.Target}] == item{}) {
			return 0
		}
		_, reversed := old.sides[k]
		touchedLater := slices.ContainsFunc(m.changes[seq:], func(c change) bool { return c.sides[k] != [2]item{} })
		if kind != m.kind && it.Type == kindName(m.kind) && !reversed && touchedLater {
			return 0
		}
	}
	return m.commit(change{connection: connection, undoes: seq}, next, kind)
}

// purge returns the purge's number, or 0 if no node or edge has had the id.
func (m *model) purge(id string) int {
	existed := func(k key) bool {
		return slices.ContainsFunc(m.changes, func(c change) bool { return c.sides[k] != [2]item{} })
	}
	target := key{id: id, edge: !existed(key{id: id})}
	if !existed(target) {
		return 0
	}
	for _, c := range m.changes {
		for k, sides := range c.sides {
			for i, it := range sides {
				if k == target || (!target.edge && it.joins(id)) {
					sides[i] = item{}
				}
			}
			c.sides[k] = sides
			if sides == [2]item{} {
				delete(c.sides, k)
			}
		}
	}
	if target.edge {
		delete(m.items, target)
	} else {
		m.items.deleteNode(id)
	}
	m.changes = append(m.changes, change{kinds: [2]int{m.kind, m.kind}})
	return len(m.changes)
}
