package endpoint

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// Retries says how often a request is tried, and how long the pauses between are.
type Retries struct {
	Tries int
	// FirstPause doubles after each try, up to 20 seconds.
	FirstPause time.Duration
	// LongestRetryAfter is the longest pause that a server may ask for. One that asks for more is not tried again.
	LongestRetryAfter time.Duration
}

// TemporaryError marks a failure that another try may get past.
type TemporaryError struct {
	error
	RetryAfter time.Duration
	// Progressed says that the try did a part of the work, so the tries are counted anew.
	Progressed bool
}

// Temporary returns err marked for another try, no sooner than retryAfter.
func Temporary(err error, retryAfter time.Duration) *TemporaryError {
	return &TemporaryError{error: err, RetryAfter: retryAfter}
}

func (e *TemporaryError) Unwrap() error { return e.error }

// Do calls try again while it returns a TemporaryError, and returns its last
// error. It starts no pause that would last beyond the deadline of ctx.
func (r Retries) Do(ctx context.Context, try func() error) error {
	policy := &retryPolicy{Retries: r, ExponentialBackOff: backoff.ExponentialBackOff{
		InitialInterval: r.FirstPause, Multiplier: 2, RandomizationFactor: 0.2, MaxInterval: 20 * time.Second,
	}}
	var timeLeft time.Duration // zero is no limit
	if deadline, ok := ctx.Deadline(); ok {
		timeLeft = time.Until(deadline)
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		policy.last = try()
		return struct{}{}, policy.last
	}, backoff.WithBackOff(policy), backoff.WithMaxElapsedTime(timeLeft))
	return err
}

// retryPolicy tells backoff.Retry how long to pause after the last error, or to stop.
type retryPolicy struct {
	Retries
	backoff.ExponentialBackOff
	last     error
	failures int
}

func (p *retryPolicy) NextBackOff() time.Duration {
	failure, temporary := errors.AsType[*TemporaryError](p.last)
	if temporary && failure.Progressed {
		p.failures = 0
		p.Reset()
	}
	p.failures++
	if !temporary || p.failures >= p.Tries || failure.RetryAfter > p.LongestRetryAfter {
		return backoff.Stop
	}
	return max(failure.RetryAfter, p.ExponentialBackOff.NextBackOff())
}

// BrokeOff reports whether a connection was cut. That leaves out a server that
// is not there, which another try would only wait for again.
func BrokeOff(err error) bool {
	op, _ := errors.AsType[*net.OpError](err)
	return err != nil && !errors.Is(err, ErrLongReply) && (op == nil || op.Op != "dial")
}

// RetryAfter returns how long a server asks to be left alone. It gives a date
// or seconds, and some servers give those with a fraction.
func RetryAfter(header http.Header) time.Duration {
	const day = 24 * 60 * 60
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, day) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
