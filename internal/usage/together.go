package usage

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

const (
	pairSpace    = "used together"
	mostPaired   = 6  // of the nodes of one read
	mostPartners = 12 // of one node
)

// pair counts the reads that had two nodes in them. It is stored as two halves
// that share a random key, so that purging one node leaves no trace of it in the other's.
type pair struct {
	key  string
	ends [2]string
	counter
	unsaved int // the part of count that is not stored yet
}

func (p *pair) other(id string) string {
	if p.ends[0] == id {
		return p.ends[1]
	}
	return p.ends[0]
}

// pairCounts is the part of Counts that knows pairs.
type pairCounts struct {
	pairs   map[string][]*pair // by either end
	changed map[*pair]bool
}

func (c *pairCounts) loadPairs(m *memory.Memory) error {
	c.pairs, c.changed = map[string][]*pair{}, map[*pair]bool{}
	halves := map[string]*pair{}
	err := m.Extras(context.Background(), pairSpace, func(e memory.Extra) {
		key, side, _ := strings.Cut(e.Key, "/")
		p := halves[key]
		if p == nil {
			p = &pair{key: key, counter: decodeCounter(e.Value)}
			halves[key] = p
		}
		p.ends[max(0, slices.Index(sides[:], side))] = e.NodeID
	})
	for _, p := range halves {
		if p.ends[0] == "" || p.ends[1] == "" { // the other half went with a purged node
			c.markDeleted(p)
		} else {
			c.link(p)
		}
	}
	return err
}

var sides = [2]string{"a", "b"}

func (c *pairCounts) recordPairs(ids []string, now moment.Time) {
	ids = ids[:min(len(ids), mostPaired)]
	for i, a := range ids {
		for _, b := range ids[:i] {
			if a == b {
				continue
			}
			var p *pair
			if at := slices.IndexFunc(c.pairs[a], func(p *pair) bool { return p.other(a) == b }); at >= 0 {
				p = c.pairs[a][at]
			} else {
				p = &pair{key: rand.Text()[:16], ends: [2]string{a, b}}
				c.link(p)
			}
			p.counter = counter{p.count + 1, now}
			c.changed[p] = true
			p.unsaved++
		}
	}
}

// link adds a pair. If a node has mostPartners already, its rarest and oldest pair is dropped.
func (c *pairCounts) link(p *pair) {
	for _, id := range p.ends {
		if len(c.pairs[id]) >= mostPartners {
			c.unlink(slices.MinFunc(c.pairs[id], func(a, b *pair) int {
				return cmp.Or(cmp.Compare(a.count, b.count), cmp.Compare(a.last, b.last))
			}))
		}
		c.pairs[id] = append(c.pairs[id], p)
	}
}

func (c *pairCounts) unlink(p *pair) {
	for _, id := range p.ends {
		c.pairs[id] = slices.DeleteFunc(c.pairs[id], func(q *pair) bool { return q == p })
	}
	c.markDeleted(p)
}

// markDeleted has the next save delete a pair's stored halves.
func (c *pairCounts) markDeleted(p *pair) {
	p.count = 0
	c.changed[p] = true
}

func (c *pairCounts) takeUnsavedPairs(g *graph.Graph) (entries []memory.Extra) {
	for p := range c.changed {
		var value []byte
		var merge func([]byte) []byte
		if p.count > 0 && g.Node(p.ends[0]) != nil && g.Node(p.ends[1]) != nil {
			value = p.encode()
			merge = counter{p.unsaved, p.last}.addTo
		}
		p.unsaved = 0
		for i, side := range sides {
			entries = append(entries, memory.Extra{Space: pairSpace, Key: p.key + "/" + side, NodeID: p.ends[i], Value: value, Merge: merge})
		}
	}
	clear(c.changed)
	return entries
}

// Together returns the nodes that were read along with one, and how often.
func (c *Counts) Together(id string) map[string]int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	partners := map[string]int{}
	for _, p := range c.pairs[id] {
		partners[p.other(id)] += p.count // two servers may each have begun the pair
	}
	return partners
}
