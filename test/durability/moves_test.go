//go:build unix

package durability

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// draw picks a write and does it to w. code is the error that it must meet.
func (x *machine) draw(t *rapid.T, w world) (tool, arguments, code string) {
	x.serial++
	k := key{id: anyID.Draw(t, "id")}
	k.edge = len(w) > 1 && rapid.Bool().Draw(t, "edge")
	noun := map[bool]string{false: "node", true: "edge"}[k.edge]
	common := fmt.Sprintf(`"id":%q,"properties":{"value":%d}`, k.id, x.serial)
	it, exists := w[k]
	add := !exists
	if rapid.IntRange(0, 19).Draw(t, "slip") == 10 {
		add, code = exists, map[bool]string{true: "conflict", false: "not_found"}[exists]
	}
	switch {
	case add && k.edge:
		it = item{Type: "relates_to", Source: anyID.Draw(t, "source"), Target: anyID.Draw(t, "target"), Value: x.serial, stamp: x.serial}
		if exists {
			it.Source, it.Target = w[k].Source, w[k].Target
		} else if w[key{id: it.Source}] == (item{}) || w[key{id: it.Target}] == (item{}) {
			code = "not_found"
		}
		tool, arguments = "add_edge", fmt.Sprintf(`{%s,"type":%q,"source_id":%q,"target_id":%q}`, common, it.Type, it.Source, it.Target)
	case add:
		it = item{Type: rapid.SampledFrom([]string{kindName(x.kind), "note"}).Draw(t, "type"), Value: x.serial, stamp: x.serial}
		tool, arguments = "add_node", fmt.Sprintf(`{%s,"type":%q}`, common, it.Type)
	case rapid.IntRange(0, 2).Draw(t, "verb") < 2:
		it.Value = x.serial
		if !k.edge {
			it.stamp = x.serial
		}
		tool, arguments = "update_"+noun, "{"+common+"}"
	default:
		it = (item{})
		if !k.edge && code == "" {
			w.deleteNode(k.id)
		}
		tool, arguments = "delete_"+noun, fmt.Sprintf(`{"id":%q}`, k.id)
	}
	if code == "" {
		w.set(k, it)
	}
	return tool, arguments, code
}

func (x *machine) send(t *rapid.T, tool, arguments, code string, next world, kind int) {
	connection, seq := anyConnection.Draw(t, "connection"), 0
	if code == "" {
		seq = x.commit(change{connection: connection}, next, kind)
	}
	x.expect(t, connection, tool, arguments, seq, code)
}

func (x *machine) write(t *rapid.T) {
	next := maps.Clone(x.items)
	tool, arguments, code := x.draw(t, next)
	x.send(t, tool, arguments, code, next, x.kind)
}

func (x *machine) batch(t *rapid.T) {
	next, firstCode := maps.Clone(x.items), ""
	ops := make([]string, rapid.IntRange(2, 6).Draw(t, "operations"))
	for i := range ops {
		tool, arguments, code := x.draw(t, next)
		ops[i], firstCode = fmt.Sprintf(`{"tool":%q,"args":%s}`, tool, arguments), cmp.Or(firstCode, code)
	}
	x.send(t, "batch", `{"ops":[`+strings.Join(ops, ",")+`]}`, firstCode, next, x.kind)
}

func (x *machine) migrate(t *rapid.T) {
	x.serial++
	next := maps.Clone(x.items)
	for k, it := range next {
		if it.Type == kindName(x.kind) {
			it.Type, it.stamp = kindName(x.serial), x.serial
			next[k] = it
		}
	}
	yaml := fmt.Sprintf(`{"yaml":"migrations: [{rename_node: {from: %s, to: %s}}]"}`, kindName(x.kind), kindName(x.serial))
	x.send(t, "apply_schema", yaml, "", next, x.serial)
}

func failsWith(code string, seq int) string {
	if seq != 0 {
		return ""
	}
	return code
}

func (x *machine) purgeNode(t *rapid.T) {
	id := anyID.Draw(t, "id")
	seq := x.purge(id)
	x.expect(t, "", "purge", fmt.Sprintf(`{"id":%q}`, id), seq, failsWith("not_found", seq))
}

func (x *machine) undoOneOf(t *rapid.T, wanted func(change) bool) {
	var numbers []int
	for i, c := range slices.Backward(x.changes) {
		if i > 0 && wanted(c) { // change 1 declares the type
			numbers = append(numbers, i+1)
		}
	}
	if len(numbers) == 0 {
		t.Skip("nothing to undo")
	}
	connection, target := anyConnection.Draw(t, "connection"), rapid.SampledFrom(numbers).Draw(t, "change")
	seq := x.undo(connection, target)
	x.expect(t, connection, "undo", fmt.Sprintf(`{"change":%d}`, target), seq, failsWith("conflict", seq))
}

func (x *machine) undoNamed(t *rapid.T) { x.undoOneOf(t, func(change) bool { return true }) }

func (x *machine) redo(t *rapid.T) { x.undoOneOf(t, func(c change) bool { return c.undoes != 0 }) }

func (x *machine) undoOwn(t *rapid.T) {
	connection, seq, code := anyConnection.Draw(t, "connection"), 0, "not_found"
	if target := x.latest(connection); target != 0 {
		seq, code = x.undo(connection, target), "conflict"
	}
	x.expect(t, connection, "undo", `{}`, seq, failsWith(code, seq))
}
