package planning

import (
	"cmp"
	"fmt"
	"maps"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// Replayed is a recorded step, judged by today's skills and constraints.
type Replayed struct {
	Step
	Differs string `json:"differs,omitempty"` // how, if it does
}

// Replay goes through an episode again. Episode 0 is the latest that has steps.
// Each step starts from its recorded state, so one difference does not hide the next.
func (b *Book) Replay(s *memory.State, number int) ([]Replayed, error) {
	latest := b.World.Episode
	if b.World.Steps == 0 {
		latest--
	}
	steps, err := loadEpisode(s, cmp.Or(number, latest))
	if err != nil {
		return nil, err
	}
	if len(steps) == 0 {
		return nil, fault.New(fault.NotFound, "that episode has no steps. The current one is %d, and apply_action records a step", max(b.World.Episode, 1))
	}
	replayed := make([]Replayed, len(steps))
	for i, step := range steps {
		replayed[i].Step = step
		switch outcome, err := b.Try(step.Skill, step.Before); {
		case i > 0 && differences(steps[i-1].After, step.Before) != "":
			replayed[i].Differs = "the world was changed before this step: " + differences(steps[i-1].After, step.Before)
		case err != nil:
			replayed[i].Differs = "it can't be applied now: " + err.Error()
		case differences(step.After, outcome.State) != "":
			replayed[i].Differs = "the skill has other effects now: " + differences(step.After, outcome.State)
		case step.failed():
			replayed[i].Differs = "it was reported as failed"
		}
	}
	return replayed, nil
}

func differences(was, is rawjson.Object) string {
	var found []string
	before, after := maps.Collect(was.All()), maps.Collect(is.All())
	for _, key := range lists.SortedSet(append(was.Keys(), is.Keys()...)) {
		if !rawjson.Equal(before[key], after[key]) {
			found = append(found, fmt.Sprintf("%s is %s, not %s", key, cmp.Or(after[key], "missing"), cmp.Or(before[key], "missing")))
		}
	}
	return strings.Join(found, "; ")
}
