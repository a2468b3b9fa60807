// Package dream finds what may be wrong in a memory, such as duplicates and
// contradictions, and proposes a fix for each finding. Upkeep applies the fixes
// that are certain.
//
// A scan goes through a snapshot, so that it holds up no other call, and leaves a
// queue of candidates. Each is checked again on the live memory before it is shown
// or fixed, so what was put right in the meantime does not appear.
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
	scope  *memory.Scope // saves the settings and the dismissals
	update memory.UpdateFunc
	use    *usage.Counts

	// Unlike a mutex, a semaphore lets a caller give up waiting.
	scanLock   *semaphore.Weighted // held during a scan; guards queues
	queues     []*queue            // the one used last comes last
	upkeepLock *semaphore.Weighted // held during a round of upkeep
	wake       chan struct{}

	// changingSettings is held while new settings are saved. mu must not be: a save
	// may wait for the memory's writer, and a fix of upkeep takes mu as that writer.
	changingSettings sync.Mutex

	mu        sync.Mutex
	settings  settings
	dismissed map[string]string // a finding's fingerprint, by its id
	lastRound *Round
}

// Start loads a memory's settings and dismissals. Upkeep stores its fixes through
// update, and runs in the background from the first call of Wake or SetUpkeep.
func Start(scope *memory.Scope, use *usage.Counts, update memory.UpdateFunc) (*Dreamer, error) {
	d := &Dreamer{
		memory: scope.Memory, scope: scope, update: update, use: use, settings: settings{Off, defaultDecay}, dismissed: map[string]string{},
		scanLock: semaphore.NewWeighted(1), upkeepLock: semaphore.NewWeighted(1), wake: make(chan struct{}, 1),
	}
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
		clear(d.dismissed) // another server may have taken one back
		for _, e := range entries {
			d.dismissed[e.Key] = string(e.Value)
		}
	})
	if err != nil {
		return nil, err
	}
	scope.Go(d.upkeepLoop)
	return d, nil
}

// Strengths returns the strengths of nodes at present. Don't call it inside Read or Update.
func (d *Dreamer) Strengths() Strengths {
	strengths := Strengths{use: d.use, now: d.memory.Now()}
	_ = d.memory.Read(func(s *memory.State) error { // fails only if the memory has closed, and then no node is asked about
		strengths.schema = s.Schema
		return nil
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	strengths.Decay = d.settings.Decay
	return strengths
}

// SetDecay replaces some rates, and the threshold if one is given.
func (d *Dreamer) SetDecay(ctx context.Context, rates map[string]float64, coldBelow *float64) error {
	return d.changeSettings(ctx, func(s *settings) (err error) {
		s.Decay, err = s.Decay.with(rates, coldBelow)
		return err
	})
}

func (d *Dreamer) changeSettings(ctx context.Context, change func(*settings) error) error {
	d.changingSettings.Lock()
	defer d.changingSettings.Unlock()
	d.mu.Lock()
	next := d.settings
	d.mu.Unlock()
	if err := change(&next); err != nil {
		return err
	}
	value, _ := json.Marshal(next) // strings and finite numbers
	if err := d.scope.SaveExtras(ctx, memory.Extra{Space: settingsSpace, Key: "settings", Value: value}); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.settings = next
	return nil
}
