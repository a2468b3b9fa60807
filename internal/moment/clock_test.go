package moment

import (
	"testing"
	"time"
)

func TestClockAfterTheSystemsWentBack(t *testing.T) {
	const year = 365 * 24 * time.Hour
	for _, c := range []struct {
		name          string
		before, after time.Duration // how far the system's clock is off
		holds         bool
	}{
		{"a little", 5 * time.Minute, 0, true},
		{"from a year ahead", year, 0, false},
		{"to 1970", 0, -time.Since(time.Unix(0, 0)), true},
	} {
		var clock, other Clock
		clock.SetSkew(c.before)
		written := clock.Tick()
		clock.SetSkew(c.after)
		other.SetSkew(c.after)
		other.Observe(written)
		for _, clock := range []*Clock{&clock, &other} {
			now, first, second := clock.Now(), clock.Tick(), clock.Tick()
			if (now >= written) != c.holds || (first > written) != c.holds || second <= first || clock.Now() < second {
				t.Errorf("%s: after %s it is %s, and the ticks are %s and %s", c.name, written, now, first, second)
			}
		}
	}
}
