package planning

import (
	"cmp"
	"slices"
	"strings"

	"loregraph/internal/memory"
)

// Proposal is a run of steps that has worked often enough to deserve a name.
type Proposal struct {
	Name         string       `json:"name"`
	Steps        []string     `json:"steps"`
	Times        int          `json:"times"`
	Cost         float64      `json:"cost"`
	Precondition []Condition  `json:"precondition"` // of its first step; each later one is checked in turn
	Effect       []Effect     `json:"effect"`
	Constraints  []Constraint `json:"constraints"` // inherited from its steps
}

const (
	longestRun = 6
	separator  = "\x00"
)

// Extract proposes the runs that occurred at least so many times with no
// failure reported, those that would save most steps first. It stores nothing.
func (b *Book) Extract(s *memory.State, leastTimes int) ([]Proposal, error) {
	steps, err := load[Step](s, stepType)
	if err != nil {
		return nil, err
	}
	times := countRuns(steps)
	// A run that only ever occurs within a longer one adds nothing to it.
	within := map[string]bool{}
	for run, n := range times {
		if names := strings.Split(run, separator); len(names) > 2 {
			for _, part := range []string{strings.Join(names[1:], separator), strings.Join(names[:len(names)-1], separator)} {
				within[part] = within[part] || times[part] == n
			}
		}
	}
	proposals := []Proposal{}
	for run, n := range times {
		if n < leastTimes || within[run] {
			continue
		}
		if p, ok := b.propose(strings.Split(run, separator), n); ok {
			proposals = append(proposals, p)
		}
	}
	slices.SortFunc(proposals, func(x, y Proposal) int {
		return cmp.Or(y.Times*(len(y.Steps)-1)-x.Times*(len(x.Steps)-1), cmp.Compare(x.Name, y.Name))
	})
	return proposals, nil
}

// countRuns counts the occurrences of each run that do not overlap.
func countRuns(steps []Step) map[string]int {
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Or(a.Episode-b.Episode, a.Number-b.Number) })
	times := map[string]int{}
	freeFrom := map[string]int{} // the step after the run's last counted occurrence
	for start := range steps {
		var names []string
		for i, step := range steps[start:min(start+longestRun, len(steps))] {
			if step.Episode != steps[start].Episode || step.failed() {
				break
			}
			names = append(names, step.Skill)
			if run := strings.Join(names, separator); i > 0 && freeFrom[run] <= start {
				times[run]++
				freeFrom[run] = start + i + 1
			}
		}
	}
	return times
}

func (b *Book) propose(steps []string, times int) (Proposal, bool) {
	name := strings.Join(steps, joiner)
	parts, err := b.expand(&Skill{Name: name, Steps: steps})
	if err != nil || slices.ContainsFunc(b.Skills, func(s *Skill) bool { return slices.Equal(s.Steps, steps) }) {
		return Proposal{}, false
	}
	return Proposal{
		Name: name, Steps: steps, Times: times, Cost: b.totalCost(steps),
		Precondition: parts[1].Precondition, Effect: effectsOf(parts), Constraints: append([]Constraint{}, b.constraintsOn(parts)...),
	}, true
}
