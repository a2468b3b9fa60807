package moment

import (
	"sync/atomic"
	"time"
)

// longestStepBack is how far the system's clock may go back before a Clock follows it.
// It covers the hour by which a wrong change to winter time sets a clock back.
const longestStepBack = 90 * time.Minute

// earliest is before any time at which this program can run. A system that
// gives an earlier one has not set its clock yet.
var earliest = Of(time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC))

// Clock hands out times that rise and never repeat, even when the system's
// clock is set back a little. That orders items by creation, and makes what was
// just written hold now.
//
// A time that is far ahead of the system's clock came from a wrong clock. The
// Clock drops it, or else its present would stay in the future.
type Clock struct {
	last atomic.Int64
	skew atomic.Int64
}

// SetSkew makes the clock run ahead of the system's by d, so that several machines agree.
func (c *Clock) SetSkew(d time.Duration) { c.skew.Store(int64(d)) }

func (c *Clock) system() Time { return Now().Add(time.Duration(c.skew.Load())) }

// IsFarAheadOf reports whether t is so much later than now that one of them must come from a wrong clock.
func (t Time) IsFarAheadOf(now Time) bool { return t > now.Add(longestStepBack) }

// credible returns t, or the zero Time if t is too far ahead of now.
func credible(t, now Time) Time {
	if now >= earliest && t.IsFarAheadOf(now) {
		return 0
	}
	return t
}

// Tick returns a time later than any credible one that the clock has given or seen.
func (c *Clock) Tick() Time {
	for {
		last := c.last.Load()
		now := c.system()
		next := max(now, credible(Time(last), now)+1)
		if c.last.CompareAndSwap(last, int64(next)) {
			return next
		}
	}
}

// Now returns the present, which is not before the last credible Tick.
func (c *Clock) Now() Time {
	last := Time(c.last.Load())
	now := c.system()
	return max(now, credible(last, now))
}

// Observe makes later ticks come after t, if that is credible.
func (c *Clock) Observe(t Time) {
	for {
		last := c.last.Load()
		now := c.system()
		latest := max(credible(Time(last), now), credible(t, now))
		if c.last.CompareAndSwap(last, int64(latest)) {
			return
		}
	}
}
