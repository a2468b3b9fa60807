// Package usage counts how often and how lately each node was read, and with
// which others. Counts live outside the journal and are saved in the background,
// so that reading stays fast and leaves no history.
package usage

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

const (
	space     = "usage"
	saveEvery = 2 * time.Second
	// reloadEvery is how soon a server learns what the other servers of a memory have counted.
	reloadEvery = 30 * time.Second
)

type counter struct {
	count int
	last  moment.Time
}

func (t counter) plus(other counter) counter {
	return counter{t.count + other.count, max(t.last, other.last)}
}

// addTo returns a stored counter with this one added, since other servers count too.
func (t counter) addTo(stored []byte) []byte { return t.plus(decodeCounter(stored)).encode() }

func (t counter) encode() []byte {
	value, _ := binary.Append(nil, binary.LittleEndian, [2]int64{int64(t.count), int64(t.last)})
	return value
}

// decodeCounter reads a damaged value as no use.
func decodeCounter(value []byte) counter {
	var stored [2]int64
	_, _ = binary.Decode(value, binary.LittleEndian, &stored)
	// A use that is dated ahead was counted under a wrong clock.
	return counter{int(stored[0]), min(moment.Time(stored[1]), moment.Now())}
}

// Counts is the use of one memory's nodes.
type Counts struct {
	mu       sync.RWMutex
	counters map[string]counter
	unsaved  map[string]counter // the part of each counter that is not stored yet
	pairs    map[string][]*pair // by either end
	changed  map[*pair]bool     // the pairs that the next save must write
}

// Start loads the counts, and saves new ones in the background until the scope ends.
func Start(scope *memory.Scope) (*Counts, error) {
	c := &Counts{unsaved: map[string]counter{}, pairs: map[string][]*pair{}, changed: map[*pair]bool{}}
	if err := cmp.Or(c.load(context.Background(), scope.Memory), c.loadPairs(scope.Memory)); err != nil {
		return nil, err
	}
	scope.Go(func(ctx context.Context) {
		tick := time.Tick(saveEvery)
		loaded := time.Now()
		for {
			select {
			case <-tick:
			case <-ctx.Done():
				c.save(context.WithoutCancel(ctx), scope.Memory)
				return
			}
			c.save(context.WithoutCancel(ctx), scope.Memory)
			if scope.Shared() && time.Since(loaded) >= reloadEvery {
				_ = c.load(ctx, scope.Memory) // after a failure the counts stay as they are
				loaded = time.Now()
			}
		}
	})
	return c, nil
}

// load replaces the counters with the stored ones, and adds what is not stored yet.
func (c *Counts) load(ctx context.Context, m *memory.Memory) error {
	counters := map[string]counter{}
	if err := m.Extras(ctx, space, func(e memory.Extra) { counters[e.Key] = decodeCounter(e.Value) }); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, t := range c.unsaved {
		counters[id] = counters[id].plus(t)
	}
	c.counters = counters
	return nil
}

// Record notes that the nodes were read now, together. The most relevant come first.
func (c *Counts) Record(ids ...string) {
	now := moment.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		c.counters[id] = counter{c.counters[id].count + 1, now}
		c.unsaved[id] = counter{c.unsaved[id].count + 1, now}
	}
	c.recordPairs(ids, now)
}

// Use returns how often a node was read, and when last.
func (c *Counts) Use(id string) (count int, last moment.Time) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	t := c.counters[id]
	return t.count, t.last
}

// LastUses visits every node that was read. visit must not use the counts.
func (c *Counts) LastUses(visit func(id string, last moment.Time)) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	for id, t := range c.counters {
		visit(id, t.last)
	}
}

func (c *Counts) save(ctx context.Context, m *memory.Memory) {
	var entries []memory.Extra
	err := m.Read(func(s *memory.State) error {
		c.mu.Lock()
		defer c.mu.Unlock()
		for id, added := range c.unsaved {
			if s.Graph.Node(id) != nil { // a purged id must not come back
				entries = append(entries, memory.Extra{Space: space, Key: id, NodeID: id, Value: c.counters[id].encode(), Merge: added.addTo})
			}
		}
		clear(c.unsaved)
		entries = append(entries, c.takeUnsavedPairs(s.Graph)...)
		return nil
	})
	if err == nil && len(entries) > 0 {
		err = m.SaveExtras(ctx, entries...)
	}
	if err != nil {
		m.Log().Warn("could not save the counts of use", "error", err)
	}
}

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

func (c *Counts) loadPairs(m *memory.Memory) error {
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

func (c *Counts) recordPairs(ids []string, now moment.Time) {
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
func (c *Counts) link(p *pair) {
	for _, id := range p.ends {
		if len(c.pairs[id]) >= mostPartners {
			c.unlink(slices.MinFunc(c.pairs[id], func(a, b *pair) int {
				return cmp.Or(cmp.Compare(a.count, b.count), cmp.Compare(a.last, b.last))
			}))
		}
		c.pairs[id] = append(c.pairs[id], p)
	}
}

func (c *Counts) unlink(p *pair) {
	for _, id := range p.ends {
		c.pairs[id] = slices.DeleteFunc(c.pairs[id], func(q *pair) bool { return q == p })
	}
	c.markDeleted(p)
}

// markDeleted has the next save delete a pair's stored halves.
func (c *Counts) markDeleted(p *pair) {
	p.count = 0
	c.changed[p] = true
}

func (c *Counts) takeUnsavedPairs(g *graph.Graph) (entries []memory.Extra) {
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
