package graph

import (
	"iter"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
)

// Direction is which way a walk follows edges. The zero Direction is Outward.
type Direction string

// The directions of a walk.
const (
	Outward Direction = "out"  // from source to target
	Inward  Direction = "in"   // from target to source
	Both    Direction = "both" // either way
)

func (d Direction) validate() error {
	if d == "" || d == Outward || d == Inward || d == Both {
		return nil
	}
	return fault.Invalid(`%s is not a direction. Use "out", "in" or "both"`, fault.Quote(string(d)))
}

// Steps says which edges a walk may take.
type Steps struct {
	Direction Direction
	EdgeTypes []string        // empty: any
	Symmetric map[string]bool // types that are followed either way whatever the direction
}

// walker takes Steps through a view, and pays for each link that it looks at.
type walker struct {
	view      View
	budget    *budget
	types     []string
	symmetric map[string]bool // nil if no symmetric type can be taken
	where     filter
	out, in   bool
}

func (v View) walker(b *budget, s Steps) walker {
	w := walker{
		view: v, budget: b, types: lists.Unique(s.EdgeTypes),
		out: s.Direction != Inward, in: s.Direction == Inward || s.Direction == Both,
	}
	for name, symmetric := range s.Symmetric {
		if symmetric && w.allows(name) {
			w.symmetric = s.Symmetric
		}
	}
	return w
}

// reversed returns the walker that retraces the steps of w.
func (w walker) reversed() walker {
	w.out, w.in = w.in, w.out
	return w
}

func (w *walker) allows(edgeType string) bool {
	return len(w.types) == 0 || slices.Contains(w.types, edgeType)
}

// degree returns how many links a step from h has to look at.
func (w *walker) degree(h Handle) int {
	n := 0
	if w.out || w.symmetric != nil {
		n += len(w.view.Out(h))
	}
	if w.in || w.symmetric != nil {
		n += len(w.view.In(h))
	}
	return n
}

// links yields the links that lead from h to a wanted node, until the budget
// is spent. A self-loop may come twice.
func (w *walker) links(h Handle, wanted func(Handle) bool) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		if w.budget.spend(1) && w.scan(w.view.Out(h), w.out, wanted, yield) {
			w.scan(w.view.In(h), w.in, wanted, yield)
		}
	}
}

func (w *walker) scan(links []Link, along bool, wanted func(Handle) bool, yield func(Link) bool) bool {
	if !along && w.symmetric == nil {
		return true
	}
	for _, l := range links {
		if !w.budget.spend(1) {
			return false
		}
		// wanted comes first, as it needs neither the edge nor the node fetched.
		if !wanted(l.Other) || !w.allows(l.Edge.Type) || (!along && !w.symmetric[l.Edge.Type]) {
			continue
		}
		if w.view.Follows(l) && w.where.passesEdge(w.budget, l.Edge) && !yield(l) {
			return false
		}
	}
	return true
}

// locate returns the handle of a walk's start or end, as role names it.
func (v View) locate(role, id string) (Handle, error) {
	h, ok := v.Handle(id)
	if !ok || v.At(h) == nil {
		return 0, fault.New(fault.NotFound, "the %s node %s does not exist. Use search to find its id", role, fault.Quote(id))
	}
	if !v.Shows(v.At(h)) {
		return 0, fault.New(fault.NotFound, "the %s node %s is not valid at %s. Give another valid_at, or set include_obsolete",
			role, fault.Quote(id), v.ValidAt.Seconds())
	}
	return h, nil
}
