package dream

import (
	"context"
	"slices"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/facts"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// UpkeepState says whether the memory fixes itself in the background.
type UpkeepState string

// The states of upkeep.
const (
	Off     UpkeepState = "off"
	Running UpkeepState = "running"
	Paused  UpkeepState = "paused"
)

var upkeepCaller = caller.Caller{Client: "upkeep", Connection: "upkeep"}

// Round is what one run of upkeep did.
type Round struct {
	At      moment.Time `json:"at"`
	Mended  int         `json:"mended"`
	Changes []int64     `json:"changes" doc:"The first few, for undo; history {client: \"upkeep\"} lists all"`
	Problem string      `json:"problem,omitempty"`
}

// Wake makes the background loop look at once whether upkeep is running.
func (d *Dreamer) Wake() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// Upkeep returns the state of upkeep, and the latest round of this process that did something, or else its first.
func (d *Dreamer) Upkeep() (UpkeepState, *Round) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.settings.Upkeep, d.lastRound
}

// SetUpkeep changes the state. With onlyIfOn, upkeep that is off is an error.
func (d *Dreamer) SetUpkeep(ctx context.Context, state UpkeepState, onlyIfOn bool) error {
	err := d.changeSettings(ctx, func(s *settings) error {
		if onlyIfOn && s.Upkeep == Off {
			return fault.ForPerson(fault.New(fault.Conflict, `upkeep is off, so it can't be paused or resumed. Turn it on with the action "start"`),
				"Upkeep is off, so it can't be paused or resumed. Turn it on first.")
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

// upkeepLoop runs a round after changes. Between rounds it rests 20 times as long
// as the last one took, to stay a small part of the load.
func (d *Dreamer) upkeepLoop(ctx context.Context) {
	const leastRest, restPerWork = 2 * time.Second, 20
	var never chan struct{}
	waitFor(ctx, d.wake, never)
	for ctx.Err() == nil {
		switch {
		case d.running() && d.memory.Leads():
			changed, started := d.memory.Changed(), time.Now()
			if _, err := d.round(ctx, d.running); err != nil && ctx.Err() == nil {
				d.memory.Log().Warn("upkeep failed", "error", err)
			}
			rest := max(leastRest, restPerWork*time.Since(started))
			if waitFor(ctx, d.wake, changed) {
				waitFor(ctx, d.wake, time.After(rest))
			}
		case d.memory.Shared(): // another server may start upkeep, or stop being the leader
			waitFor(ctx, d.wake, time.After(leastRest))
		default:
			waitFor(ctx, d.wake, never)
		}
	}
}

// waitFor waits for an event. It returns false if wake or the context ended the wait.
func waitFor[T any](ctx context.Context, wake <-chan struct{}, event <-chan T) bool {
	select {
	case <-event:
		return true
	case <-wake:
	case <-ctx.Done():
	}
	return false
}

// RunUpkeep applies now all fixes that are certain, whatever the state.
func (d *Dreamer) RunUpkeep(ctx context.Context) (Round, error) {
	return d.round(ctx, func() bool { return true })
}

func (d *Dreamer) round(ctx context.Context, wanted func() bool) (r Round, err error) {
	if err := d.upkeepLock.Acquire(ctx, 1); err != nil {
		return r, err
	}
	defer d.upkeepLock.Release(1)
	r = Round{At: d.memory.Now().Seconds(), Changes: []int64{}}
	for before := -1; err == nil && r.Mended > before && wanted(); { // one fix can make another certain
		before = r.Mended
		err = d.fixAll(ctx, &r, wanted)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.lastRound == nil || r.Mended > 0 || r.Problem != "" {
		d.lastRound = new(r)
	}
	return r, err
}

func (d *Dreamer) fixAll(ctx context.Context, r *Round, wanted func() bool) error {
	const listed = 20
	sc, err := d.newScan(ctx, 0)
	if err != nil {
		return err
	}
	sc.findExactRepeats()
	sc.checkEdges()
	slices.SortFunc(sc.candidates, compareCandidates)
	for _, c := range sc.candidates {
		if f := sc.check(c); f == nil || f.surplus == "" {
			continue
		}
		if ctx.Err() != nil || !wanted() {
			break
		}
		switch seq, err := d.applyFix(ctx, c); {
		case err != nil: // one refused fix must not stop the others
			r.Problem = d.memory.Location().Explain(err)
		case seq != 0:
			r.Mended++
			if len(r.Changes) < listed {
				r.Changes = append(r.Changes, seq)
			}
		}
	}
	return ctx.Err()
}

// applyFix checks a candidate again inside a change, where no other write can
// interfere, and applies its fix. It returns 0 if it has changed nothing.
func (d *Dreamer) applyFix(ctx context.Context, c candidate) (seq int64, err error) {
	op := "delete_edge"
	if c.kind == Duplicate {
		op = "merge_nodes"
	}
	strengths := d.Strengths()
	err = d.update(ctx, upkeepCaller, op, func(change *memory.Change) error {
		f := newChecker(change.Base(), change.Now(), strengths).check(c)
		// A finding that was ever dismissed is left alone, even if its nodes have changed since.
		if f == nil || f.surplus == "" || d.dismissal(c) != "" {
			return nil
		}
		// So is an item that an undo has brought back: somebody wants it.
		undos, err := d.memory.HeadersInUpdate(ctx, memory.Filter{ItemID: f.surplus, ExactItem: true, OnlyUndos: true, Limit: 1})
		if err != nil || len(undos) > 0 {
			return err
		}
		if c.kind == Duplicate {
			_, err = facts.Merge(change, f.NodeIDs[0], []string{f.surplus})
		} else {
			change.DeleteEdge(f.surplus)
		}
		seq = change.Seq()
		return err
	})
	return seq, err
}
