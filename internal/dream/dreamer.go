// Package dream finds what is amiss in a memory and what it holds at large:
// findings with their mends, the strength of each node, and communities. Its
// long work runs on snapshots, so that it holds up no other call.
package dream

import (
	"context"
	"encoding/json"
	"sync"

	"golang.org/x/sync/semaphore"

	"loregraph/internal/memory"
	"loregraph/internal/usage"
)

const (
	settingsSpace  = "dream"
	dismissedSpace = "dismissed"
)

// settings are kept with the memory, outside its journal.
type settings struct {
	Upkeep UpkeepState `json:"upkeep"`
	Decay  Decay       `json:"decay"`
}

// Dreamer is the queue of findings of one memory, with its settings and its upkeep.
type Dreamer struct {
	memory *memory.Memory
	update memory.UpdateFunc
	use    *usage.Counts
	passes passes
	upkeep upkeep

	mu        sync.Mutex
	settings  settings
	dismissed map[string]string // a finding's stamp, by its id
}

// Start loads a memory's settings and dismissals. Upkeep stores its mends through
// update, and runs in the background from the first call of Wake or SetUpkeep.
func Start(scope *memory.Scope, use *usage.Counts, update memory.UpdateFunc) (*Dreamer, error) {
	d := &Dreamer{memory: scope.Memory, update: update, use: use, passes: passes{lock: semaphore.NewWeighted(1)}, upkeep: newUpkeep(), dismissed: map[string]string{}}
	d.settings = settings{Off, defaultDecay}
	err := scope.Track(settingsSpace, &d.mu, func(entries []memory.Extra) {
		var stored settings
		if len(entries) > 0 && json.Unmarshal(entries[0].Value, &stored) == nil {
			d.settings = stored
		}
	})
	if err != nil {
		return nil, err
	}
	err = scope.Track(dismissedSpace, &d.mu, func(entries []memory.Extra) {
		for _, e := range entries {
			d.dismissed[e.Key] = string(e.Value)
		}
	})
	if err != nil {
		return nil, err
	}
	scope.Go(d.keepUp)
	return d, nil
}

// Gauge returns what reads strengths at present. Don't call it inside Read or Update.
func (d *Dreamer) Gauge() Gauge {
	gauge := Gauge{use: d.use, now: d.memory.Now()}
	_ = d.memory.Read(func(s *memory.State) error { // a memory that has closed has no nodes to gauge
		gauge.schema = s.Schema
		return nil
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	gauge.Decay = d.settings.Decay
	return gauge
}

// SetDecay replaces some rates, and the threshold if one is given.
func (d *Dreamer) SetDecay(ctx context.Context, rates map[string]float64, coldBelow *float64) error {
	return d.changeSettings(ctx, func(s *settings) (err error) {
		s.Decay, err = s.Decay.with(rates, coldBelow)
		return err
	})
}

func (d *Dreamer) changeSettings(ctx context.Context, change func(*settings) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	next := d.settings
	if err := change(&next); err != nil {
		return err
	}
	value, err := json.Marshal(next)
	if err == nil {
		err = d.memory.SaveExtras(ctx, memory.Extra{Space: settingsSpace, Key: "settings", Value: value})
	}
	if err == nil {
		d.settings = next
	}
	return err
}
