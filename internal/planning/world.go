package planning

import (
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

const (
	worldName = "state"
	// maxState lets a state be shown whole in a reply, and kept twice in every step.
	maxState = 24 << 10
)

// World is the present state, and the episode that led to it.
type World struct {
	State   rawjson.Object `json:"state"`
	Episode int            `json:"episode"`
	Steps   int            `json:"steps"` // taken in this episode
}

// SetState replaces the state and begins an episode. With merge it changes
// only the keys given, within the episode. A null value removes its key.
func (b *Book) SetState(c *memory.Change, state rawjson.Object, merge bool) error {
	if merge {
		state = b.World.State.Merge(state)
	} else if b.World.Steps > 0 {
		b.World.Episode++
		b.World.Steps = 0
	}
	members := slices.DeleteFunc(state.Members(), func(m rawjson.Member) bool { return m.Value == "null" })
	for _, m := range members {
		if err := checkNumber(m.Key, m.Value); err != nil {
			return err
		}
	}
	b.World.State = rawjson.NewObject(members...)
	for _, k := range b.Constraints {
		if k.Kind == Forbidden && k.covers(b.World.State) {
			c.Warn("this state is forbidden (%s), so only an action that leaves it is allowed", k)
		}
	}
	return b.saveWorld(c)
}

func (b *Book) saveWorld(c *memory.Change) error {
	if len(b.World.State) > maxState {
		return fault.New(fault.TooLarge, "the world state would take %d bytes; the limit is %d. Keep in it only what skills test or change", len(b.World.State), maxState)
	}
	b.World.Episode = max(b.World.Episode, 1)
	return save(c, worldType, worldName, b.World)
}
