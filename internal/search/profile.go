package search

import (
	"hash/maphash"
	"math"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// traits are the yes-or-no facts about a node that ranking uses.
type traits uint16

const (
	exists traits = 1 << iota
	isFact
	inSession
	archived
	manySubjects // profile.subjects is incomplete, so the edges must be read
	tellsTime
	asks
)

// noNode fills an unused place in profile.subjects.
const noNode graph.Handle = math.MaxUint32

// profile is what ranking reads about every match. It is small and free of
// pointers, so that a pass over all nodes stays in the processor's cache.
type profile struct {
	created  moment.Time
	validity graph.Validity
	subjects [2]graph.Handle
	date     day // when it was true or, failing that, stored
	fresh    day // what recency counts from
	typeHash uint32
	length   uint16
	traits   traits
}

func hashType(name string) uint32 { return uint32(maphash.String(hashSeed, name)) }

func newProfile(n *graph.Node) profile {
	p := profile{created: n.CreatedAt, validity: n.Validity, traits: exists, typeHash: hashType(n.Type), date: dayOf(n.CreatedAt), fresh: dayOf(n.UpdatedAt)}
	if n.ValidFrom != 0 {
		p.date = dayOf(n.ValidFrom)
	}
	if n.Type == graph.Fact {
		p.traits |= isFact
		p.fresh = p.date
	}
	if n.HasLabel(graph.Archived) {
		p.traits |= archived
	}
	return p
}

// noteSubjects records whom the node at h is about.
func (p *profile) noteSubjects(g *graph.Graph, h graph.Handle) {
	p.subjects = [2]graph.Handle{noNode, noNode}
	p.traits &^= manySubjects
	if p.traits&isFact == 0 {
		return
	}
	found := 0
	for _, l := range g.Out(h) {
		if l.Edge.Type != graph.About {
			continue
		}
		if found == len(p.subjects) || l.Edge.Validity != (graph.Validity{}) {
			p.traits |= manySubjects
			return
		}
		p.subjects[found] = l.Other
		found++
	}
}

// substance is low for the small talk of a session: short remarks, and questions.
func (p *profile) substance() float64 {
	const fullLength, ofQuestion = 20, 0.5
	if p.traits&inSession == 0 {
		return 1
	}
	substance := float64(min(p.length, fullLength)) * (1.0 / fullLength)
	if p.traits&asks != 0 {
		return substance * ofQuestion
	}
	return substance
}
