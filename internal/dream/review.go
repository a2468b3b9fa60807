package dream

import (
	"context"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

// ReviewRequest asks for a page of questions for a person.
type ReviewRequest struct {
	Kind          Kind // any if empty
	Dismissed     bool // the dismissed findings, and not the open ones
	Offset, Limit int
	Shown         []string // ids of findings that the person is looking at
	Meaning       Meaning
}

// Review is a page of questions, most pressing first.
type Review struct {
	Questions []Question
	Counts    map[Kind]int // of the open findings, or of the dismissed ones
	Shown     []Standing   // of those in the request that still hold
}

// Standing is what has become of a question.
type Standing struct {
	ID        string `json:"id"`
	Version   string `json:"version"`
	Dismissed bool   `json:"dismissed"`
}

// Review lists findings as questions. Unlike Findings, it lists and counts every chat.
func (d *Dreamer) Review(ctx context.Context, r ReviewRequest) (Review, error) {
	review := Review{Counts: map[Kind]int{}}
	q, err := d.queueAt(ctx, 0, r.Meaning)
	if err != nil {
		return review, err
	}
	dismissedChats, err := d.waitingChats(ctx, true)
	if err != nil {
		return review, err
	}
	hidden := d.chatCandidates(dismissedChats, "")
	isHiddenChat := map[string]bool{}
	for _, c := range hidden {
		isHiddenChat[c.id] = true
	}
	candidates := slices.Concat(q.candidates, d.chatCandidates(q.chats, ""), hidden)
	slices.SortFunc(candidates, compareCandidates)

	err = d.walk(ctx, candidates, func(s *checker, c candidate) bool {
		dismissed := isHiddenChat[c.id]
		// As in Tally, the queue is up to date, so few candidates need a check just to be counted.
		if c.kind == Cold || (c.kind != Undistilled && d.dismissal(c) != "") {
			if s.check(c) == nil {
				return true
			}
			dismissed = d.open(s, c) == nil
		}
		if slices.Contains(r.Shown, c.id) {
			if f := s.check(c); f != nil {
				review.Shown = append(review.Shown, Standing{c.id, s.question(f).Version, dismissed})
			}
		}
		if dismissed != r.Dismissed {
			return true
		}
		review.Counts[c.kind]++
		switch {
		case r.Kind != "" && c.kind != r.Kind:
		case r.Offset > 0:
			r.Offset--
		case len(review.Questions) < r.Limit:
			if f := s.check(c); f != nil {
				review.Questions = append(review.Questions, s.question(f))
			}
		}
		return true
	})
	return review, err
}

// Decision is a person's answer to a question as they read it.
type Decision struct {
	Choice
	dreamer   *Dreamer
	candidate candidate
	strengths Strengths
	finding   *Finding
	version   string
}

func outdatedQuestion() error {
	return fault.ForPerson(fault.New(fault.Conflict, "the finding has changed or no longer holds, so nothing was done"),
		"Nothing was done, because this has changed since you read it.")
}

// Decide picks a choice, and fails if the question no longer has the version. It stores
// nothing. It may scan the memory, so don't call it inside Read or Update.
func (d *Dreamer) Decide(ctx context.Context, id, version, choice string, meaning Meaning) (*Decision, error) {
	f, c, err := d.find(ctx, id, meaning)
	if err != nil {
		return nil, err
	}
	if f == nil {
		return nil, outdatedQuestion()
	}
	decision := &Decision{dreamer: d, candidate: c, strengths: d.Strengths(), version: version}
	var q Question
	err = d.memory.Read(func(s *memory.State) (err error) {
		q, err = decision.Check(s)
		return err
	})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(q.Choices, func(c Choice) bool { return c.Name == choice })
	if i < 0 {
		return nil, fault.Invalid("the question has no choice %s", fault.Quote(choice))
	}
	decision.Choice = q.Choices[i]
	return decision, nil
}

// Check returns the question as a state has it, and fails if that is not the one that the person read.
func (dc *Decision) Check(state *memory.State) (Question, error) {
	s := newChecker(state, dc.dreamer.memory.Now(), dc.strengths)
	dc.finding = s.check(dc.candidate)
	if dc.finding == nil {
		return Question{}, outdatedQuestion()
	}
	q := s.question(dc.finding)
	if q.Version != dc.version {
		return Question{}, outdatedQuestion()
	}
	return q, nil
}

// Finish dismisses the finding if the choice says so. Call it once the choice's fix is committed.
func (dc *Decision) Finish(ctx context.Context) error {
	if !dc.Dismisses {
		return nil
	}
	return dc.dreamer.dismiss(ctx, dc.finding)
}
