package search

import (
	"cmp"
	"hash/maphash"
	"math"

	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
)

// traits are the yes-or-no facts about a node that ranking uses.
type traits uint32

const (
	exists traits = 1 << iota
	isFact
	isStatement // a fact, a passage or a message
	hasKind
	isEvent
	isTask
	isPreference
	isHandoff
	hasDue  // a task with a due date and no end
	hasDone // a task with the time at which it was finished
	inSession
	archived
	manySubjects // profile.subjects is incomplete, so the edges must be read
	tellsTime
	asks
	saidByUser
	isOrder // a prompt that starts as "Fix the tests" does
	isBrief // a message of one word, such as "Done."
	spoken  // it sounds like talk: it asks, exclaims or says "you"
)

// noNode fills an unused place in profile.subjects.
const noNode graph.Handle = math.MaxUint32

// profile is what ranking reads about every match. It is small and free of
// pointers, so that a pass over all nodes stays in the processor's cache.
type profile struct {
	created  moment.Time
	lifetime graph.Validity
	// start is when a task is due or was done, and else when the node began or was stored.
	// end is the same, except for an event.
	start, end moment.Time
	fresh      moment.Time // what recency counts from
	subjects   [2]graph.Handle
	handle     graph.Handle // its own
	storedIn   graph.Handle // a fact's project, or a message's chat
	typeHash   uint32
	kindHash   uint32
	length     uint16
	traits     traits
}

func hashWord(word string) uint32 { return uint32(maphash.String(hashSeed, word)) }

func newProfile(n *graph.Node) profile {
	kind, start := n.Kind(), cmp.Or(n.ValidFrom, n.CreatedAt)
	p := profile{
		created: n.CreatedAt, lifetime: n.Lifetime(), start: start, end: start, fresh: n.UpdatedAt,
		typeHash: hashWord(n.Type), kindHash: hashWord(kind), traits: exists,
	}
	if kind != "" {
		p.traits |= hasKind
	}
	switch kind {
	case graph.Event:
		p.traits |= isEvent | tellsTime
		p.start = cmp.Or(n.ValidFrom, n.ValidTo, n.CreatedAt)
		p.end = max(p.start, n.ValidTo)
	case graph.Preference:
		p.traits |= isPreference
	case graph.Task:
		p.traits |= isTask
		if done := n.DoneAt(); done != 0 {
			p.traits |= hasDone
			p.start, p.end = done, done
		} else if due := n.Due(); due != 0 {
			p.traits |= hasDue | tellsTime
			p.start, p.end = due, due
		}
	}
	if n.IsStatement() {
		p.traits |= isStatement
	}
	if n.Type == graph.Fact {
		p.traits |= isFact
		p.fresh = p.end
	}
	if n.IsChatOrMessage() {
		p.fresh = start
	} else if succession.Key(n) == graph.HandoffKey {
		p.traits |= isHandoff
	}
	if n.HasLabel(graph.Archived) {
		p.traits |= archived
	}
	return p
}

// noteSubjects records whom the node at h is about, and in which project it was stored.
func (p *profile) noteSubjects(g *graph.Graph, h graph.Handle) {
	p.subjects, p.storedIn = [2]graph.Handle{noNode, noNode}, noNode
	p.traits &^= manySubjects
	if p.traits&isFact == 0 {
		return
	}
	found := 0
	for _, l := range g.Out(h) {
		switch {
		case l.Edge.Type == graph.StoredIn:
			p.storedIn = l.Other
		case l.Edge.Type != graph.About:
		case found == len(p.subjects) || l.Edge.Validity != (graph.Validity{}):
			p.traits |= manySubjects
		default:
			p.subjects[found] = l.Other
			found++
		}
	}
}
