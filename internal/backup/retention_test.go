package backup

import (
	"slices"
	"testing"
	"time"

	"loregraph/internal/moment"
)

// TestDailyBackupsUnderAWrongClock changes a memory three times a day, while
// the clock is off for a spell. The latest week of backups must always be there.
func TestDailyBackupsUnderAWrongClock(t *testing.T) {
	const day = 24 * time.Hour
	for _, off := range []time.Duration{0, 365 * day, -365 * day, 40 * day, -40 * day} {
		for _, spell := range []int{1, 3, 20} {
			var backups, made []Backup
			var seq int64
			start := moment.Now()
			for today := range 38 {
				before := len(made)
				for hour := range 3 {
					now := start.Add(time.Duration(today)*day + time.Duration(hour)*time.Hour)
					if 10 <= today && today < 10+spell {
						now = now.Add(off)
					}
					seq++
					if !isDailyDue(sortNewestFirst(backups, now), seq, now, now) {
						continue
					}
					made = append(made, Backup{Reason: Daily, At: now, Change: seq})
					backups = sortNewestFirst(append(backups, made[len(made)-1]), now)
					old := surplus(backups, Daily, seq, now)
					backups = slices.DeleteFunc(backups, func(b Backup) bool { return slices.Contains(old, b) })
				}
				lost := slices.ContainsFunc(made[max(0, len(made)-7):], func(b Backup) bool { return !slices.Contains(backups, b) })
				if len(made) != before+1 || lost || len(backups) > 14 || backups[0] != made[before] {
					t.Fatalf("off by %s for %d days: on day %d, %d were made, and there are %v", off, spell, today, len(made)-before, backups)
				}
			}
		}
	}
}
