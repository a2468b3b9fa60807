package backup

import (
	"cmp"
	"slices"
	"time"

	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// A backup's date comes from the clock, which may have been wrong then or may be
// wrong now. The rules here err towards making a backup and towards keeping one.

// retention is how many backups of a reason are kept. The others are rare,
// and may be the only copy of something, so they stay until the user deletes them.
var retention = map[Reason]int{Daily: 7, BeforeMigration: 10}

// isPostdated reports whether the backup's date can't be right if the clock is.
func (b Backup) isPostdated(now moment.Time) bool { return b.At.IsFarAheadOf(now) }

// sortNewestFirst orders backups by date, and postdated ones by their change.
func sortNewestFirst(backups []Backup, now moment.Time) []Backup {
	backups = slices.Clone(backups)
	slices.SortFunc(backups, func(a, b Backup) int { return cmp.Or(cmp.Compare(b.At, a.At), cmp.Compare(b.Change, a.Change)) })
	dated := slices.IndexFunc(backups, func(b Backup) bool { return !b.isPostdated(now) })
	if dated <= 0 {
		return backups
	}
	sorted := slices.Clone(backups[dated:])
	for _, postdated := range backups[:dated] {
		place := slices.IndexFunc(sorted, func(b Backup) bool { return b.Change < postdated.Change })
		if place < 0 {
			place = len(sorted)
		}
		sorted = slices.Insert(sorted, place, postdated)
	}
	return sorted
}

// datedBackups picks the backups of a reason that are not postdated.
func datedBackups(backups []Backup, reason Reason, now moment.Time) []Backup {
	return lists.Filter(backups, func(b Backup) bool { return b.Reason == reason && !b.isPostdated(now) })
}

// isDailyDue reports whether to back up a memory whose last change has the
// number seq and the time at. The backups come newest first.
func isDailyDue(backups []Backup, seq int64, at, now moment.Time) bool {
	daily := datedBackups(backups, Daily, now)
	if len(daily) == 0 {
		return true
	}
	newest := daily[0]
	// After a restore, a number can stand for another change. A time ahead of the clock tells nothing.
	unchanged := newest.Change == seq && (at <= newest.At.Add(time.Millisecond) || at.IsFarAheadOf(now))
	return !unchanged && newest.At.Add(24*time.Hour) <= now
}

// surplus returns the backups of a reason that may be deleted from a memory
// whose last change is seq. The backups come newest first.
func surplus(backups []Backup, reason Reason, seq int64, now moment.Time) []Backup {
	dated, keep := datedBackups(backups, reason, now), retention[reason]
	if keep == 0 || len(dated) <= keep {
		return nil
	}
	earliestKept := slices.MinFunc(dated[:keep], func(a, b Backup) int { return cmp.Compare(a.Change, b.Change) }).Change
	// One that was made while the clock was behind looks old, but holds later changes.
	return slices.DeleteFunc(dated[keep:], func(b Backup) bool { return earliestKept < b.Change && b.Change <= seq })
}
