package dream

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// UpkeepState says whether the memory mends itself in the background.
type UpkeepState string

// The states of upkeep.
const (
	Off     UpkeepState = "off"
	Running UpkeepState = "running"
	Paused  UpkeepState = "paused"
)

var upkeeper = caller.Caller{Client: "upkeep", Connection: "upkeep"}

// Round is what one run of upkeep did.
type Round struct {
	At      moment.Time `json:"at"`
	Mended  int         `json:"mended"`
	Changes []int64     `json:"changes" doc:"The first few, for undo; history {client: \"upkeep\"} lists all"`
	Problem string      `json:"problem,omitempty"`
}

type upkeep struct {
	lock *semaphore.Weighted
	wake chan struct{}
	last *atomic.Pointer[Round]
}

func newUpkeep() upkeep {
	return upkeep{semaphore.NewWeighted(1), make(chan struct{}, 1), &atomic.Pointer[Round]{}}
}

// Wake has background upkeep look at its state now.
func (d *Dreamer) Wake() {
	select {
	case d.upkeep.wake <- struct{}{}:
	default:
	}
}

// Upkeep returns the state of upkeep, and the latest round of this process that did something, or else its first.
func (d *Dreamer) Upkeep() (UpkeepState, *Round) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.settings.Upkeep, d.upkeep.last.Load()
}

// SetUpkeep changes the state. With onlyIfOn, upkeep that is off is an error.
func (d *Dreamer) SetUpkeep(ctx context.Context, state UpkeepState, onlyIfOn bool) error {
	err := d.changeSettings(ctx, func(s *settings) error {
		if onlyIfOn && s.Upkeep == Off {
			return fault.New(fault.Conflict, `upkeep is off, so it can't be paused or resumed. Turn it on with the action "start"`)
		}
		s.Upkeep = state
		return nil
	})
	d.Wake()
	return err
}

func (d *Dreamer) running() bool {
	state, _ := d.Upkeep()
	return state == Running
}

// keepUp runs a round after changes, and rests long enough to stay a small part of the load.
func (d *Dreamer) keepUp(ctx context.Context) {
	const leastRest, restPerWork = 2 * time.Second, 20
	select {
	case <-d.upkeep.wake:
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		var changed <-chan struct{}
		started := time.Now()
		var rested <-chan time.Time
		if d.running() && d.memory.Leads() {
			changed = d.memory.Changed()
			if _, err := d.round(ctx, d.running); err != nil && ctx.Err() == nil {
				d.memory.Log().Warn("upkeep failed", "error", err)
			}
		} else if d.memory.Shared() { // another server may start upkeep, or give up the lead
			rested = time.After(leastRest)
		}
		rest := max(leastRest, restPerWork*time.Since(started))
		for waiting := true; waiting; {
			select {
			case <-changed:
				changed, rested = nil, time.After(rest)
				continue
			case <-rested:
			case <-d.upkeep.wake:
			case <-ctx.Done():
			}
			waiting = false
		}
	}
}

// RunUpkeep mends now all that is certain, whatever the state.
func (d *Dreamer) RunUpkeep(ctx context.Context) (Round, error) {
	return d.round(ctx, func() bool { return true })
}

func (d *Dreamer) round(ctx context.Context, goOn func() bool) (r Round, err error) {
	if err := d.upkeep.lock.Acquire(ctx, 1); err != nil {
		return r, err
	}
	defer d.upkeep.lock.Release(1)
	r = Round{At: d.memory.Now().Seconds(), Changes: []int64{}}
	for before := -1; err == nil && r.Mended > before && goOn(); { // one mend can make another certain
		before = r.Mended
		err = d.sweep(ctx, &r, goOn)
	}
	if d.upkeep.last.Load() == nil || r.Mended > 0 || r.Problem != "" {
		d.upkeep.last.Store(new(r))
	}
	return r, err
}

func (d *Dreamer) sweep(ctx context.Context, r *Round, goOn func() bool) error {
	const listed = 20
	sc, err := d.newScan(ctx, 0)
	if err != nil {
		return err
	}
	sc.exactRepeats()
	sc.edges()
	slices.SortFunc(sc.leads, compareLeads)
	for _, l := range sc.leads {
		if f := sc.examine(l); f == nil || f.certain == nil {
			continue
		}
		if ctx.Err() != nil || !goOn() {
			break
		}
		switch seq, err := d.mend(ctx, l); {
		case err != nil: // one refusal must not keep the others from their mends
			r.Problem = err.Error()
		case seq != 0:
			r.Mended, r.Changes = r.Mended+1, append(r.Changes, seq)[:min(r.Mended+1, listed)]
		}
	}
	return ctx.Err()
}

// mend judges a lead again inside the change, where nothing can move under it.
func (d *Dreamer) mend(ctx context.Context, l lead) (seq int64, err error) {
	gauge, op := d.Gauge(), "delete_edge"
	if l.kind == Duplicate {
		op = "merge_nodes"
	}
	err = d.update(ctx, upkeeper, op, func(c *memory.Change) error {
		gauge.now = c.Now()
		f := newScene(c.Base(), gauge).examine(l)
		if f == nil || f.certain == nil || d.dismissal(l) != "" { // once doubted, it is never certain again
			return nil
		}
		// What an undo has brought back, somebody wants.
		undos, err := d.memory.HeadersInUpdate(ctx, memory.Filter{ItemID: f.certain.removes, ExactItem: true, OnlyUndos: true, Limit: 1})
		if err != nil || len(undos) > 0 {
			return err
		}
		err = f.certain.apply(c)
		seq = c.Seq()
		return err
	})
	return seq, err
}
