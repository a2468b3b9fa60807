package endpoint

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetries(t *testing.T) {
	cause := errors.New("no luck")
	busy := Temporary(cause, 0)
	progressed := &TemporaryError{error: cause, Progressed: true}
	for name, c := range map[string]struct {
		outcomes []error // one for each try that is due
		deadline time.Duration
		waited   time.Duration // in all, before jitter
	}{
		"success ends the tries":         {outcomes: []error{busy, nil}, waited: time.Second},
		"a lasting failure is final":     {outcomes: []error{cause}},
		"pauses double":                  {outcomes: []error{busy, busy, busy}, waited: 3 * time.Second},
		"the server asks for more":       {outcomes: []error{Temporary(cause, 30*time.Second), nil}, waited: 30 * time.Second},
		"the server asks for less":       {outcomes: []error{Temporary(cause, time.Millisecond), nil}, waited: time.Second},
		"the server asks for too much":   {outcomes: []error{Temporary(cause, time.Hour)}},
		"progress starts the count anew": {outcomes: []error{busy, busy, progressed, busy, busy}, waited: 6 * time.Second},
		"no pause outlasts the deadline": {outcomes: []error{busy, busy}, deadline: 2 * time.Second, waited: time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { // its clock is simulated
				ctx, cancel := context.WithTimeout(t.Context(), cmp.Or(c.deadline, 24*time.Hour))
				defer cancel()
				started := time.Now()
				var got []error
				err := Retries{Tries: 3, FirstPause: time.Second, LongestRetryAfter: time.Minute}.Do(ctx, func() error {
					got = append(got, c.outcomes[min(len(got), len(c.outcomes)-1)])
					return got[len(got)-1]
				})
				waited := time.Since(started)
				if !slices.Equal(got, c.outcomes) || !errors.Is(err, got[len(got)-1]) || (waited-c.waited).Abs() > c.waited/4 {
					t.Errorf("got %v after %d tries and %v", err, len(got), waited)
				}
			})
		})
	}
}

func TestCancellingEndsAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		err := Retries{Tries: 2, FirstPause: 10 * time.Second}.Do(ctx, func() error { return Temporary(errors.New("busy"), 0) })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}
