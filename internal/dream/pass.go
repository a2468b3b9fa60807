package dream

import (
	"context"
	"reflect"
	"slices"
	"time"

	"golang.org/x/sync/semaphore"

	"loregraph/internal/dream/match"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/planning"
	"loregraph/internal/snapshot"
)

// Meaning is the vectors of a memory. The zero Meaning has none.
type Meaning struct {
	Vectors match.Vectors
	Count   int // tells when more have come
}

// pass is the queue as it stood at one time. A cursor stays within its pass,
// so that mending neither reorders the pages nor costs a new scan.
type pass struct {
	at      moment.Time
	leads   []lead
	expiry  snapshot.Expiry
	decay   Decay
	vectors int
}

type passes struct {
	lock   *semaphore.Weighted
	recent []*pass // the last is the one last used
}

// pass returns the pass of a time, or with zero one that is true now. A pass
// that has been dropped is made again from the journal.
func (d *Dreamer) pass(ctx context.Context, at moment.Time, meaning Meaning) (*pass, error) {
	const kept = 3
	if err := d.passes.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer d.passes.lock.Release(1)
	gauge, recent := d.Gauge(), d.passes.recent
	if i := slices.IndexFunc(recent, func(p *pass) bool {
		return p.at == at || (at == 0 && p.vectors == meaning.Count && reflect.DeepEqual(p.decay, gauge.Decay) && p.expiry.Fresh(d.memory))
	}); i >= 0 {
		p := recent[i]
		d.passes.recent = append(slices.Delete(recent, i, i+1), p)
		return p, nil
	}
	started := time.Now()
	sc, err := d.newScan(ctx, at)
	if err != nil {
		return nil, err
	}
	distinct, edges := sc.exactRepeats(), sc.edges()
	if err := sc.likelyDuplicates(ctx, distinct, meaning.Vectors); err != nil {
		return nil, err
	}
	sc.statements(distinct, meaning.Vectors)
	sc.rivalEdges(edges)
	sc.schemaFaults(edges)
	sc.singleNodes()
	slices.SortFunc(sc.leads, compareLeads)
	p := &pass{sc.ValidAt, sc.leads, snapshot.ExpiryOf(sc.state, sc.ValidAt), sc.gauge.Decay, meaning.Count}
	// In a large memory something is always about to turn cold, which is not worth a scan each time.
	soonest := p.at.Add(100 * time.Since(started))
	for _, n := range sc.nodes {
		if t := sc.gauge.coldFrom(n); t >= p.at {
			p.expiry.Until = min(p.expiry.Until, max(t, soonest))
		}
	}
	d.passes.recent = append(slices.Delete(recent, 0, max(0, len(recent)+1-kept)), p)
	return p, nil
}

func (d *Dreamer) newScan(ctx context.Context, at moment.Time) (sc *scan, err error) {
	gauge := d.Gauge()
	state, now, err := snapshot.Take(ctx, d.memory, at)
	if err != nil {
		return nil, err
	}
	gauge.now = now
	sc = &scan{scene: newScene(state, gauge)}
	sc.nodes = slices.DeleteFunc(sc.SortedNodes(), func(n *graph.Node) bool { return !sc.Shows(n) || n.ID == graph.BootstrapID || planning.Owns(n) })
	return sc, nil
}

// find returns a finding that still holds, dismissed or not, or nil.
func (d *Dreamer) find(ctx context.Context, id string, meaning Meaning) (f *Finding, err error) {
	if err := d.passes.lock.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	known := slices.Clone(d.passes.recent)
	d.passes.lock.Release(1)
	lookIn := func(p *pass) error {
		i := slices.IndexFunc(p.leads, func(l lead) bool { return l.id == id })
		return d.walk(ctx, p.leads[max(i, 0):i+1], func(s *scene, l lead) bool {
			f = s.examine(l)
			return false
		})
	}
	for _, p := range slices.Backward(known) {
		if err := lookIn(p); err != nil || f != nil {
			return f, err
		}
	}
	p, err := d.pass(ctx, 0, meaning)
	if err == nil {
		err = lookIn(p)
	}
	return f, err
}
