package merge

import (
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// Sequencer hands out times of creation. Items are sorted by that time, so those
// that share a date are set a microsecond apart, and keep the order of their file.
type Sequencer map[moment.Time]int

// Next returns the time for one more item with that date. No date gives none.
func (s Sequencer) Next(date moment.Time) moment.Time {
	if date == 0 {
		return 0
	}
	s[date]++
	return date.Add(time.Duration(s[date]-1) * time.Microsecond)
}

// isEarlier reports whether a file's time is before a stored one, by more than a Sequencer adds.
func isEarlier(written, stored moment.Time) bool {
	return written != 0 && written.Add(time.Second) < stored
}

// dateNode sets the times of next, which is old combined with an imported node.
func (w *writer) dateNode(next *graph.Node, old graph.Node, in Node) {
	isDatedEntity := in.CreatedAt != 0 && !in.Verbatim && !in.ByHand
	switch {
	case isDatedEntity && w.c.Base().Graph.Node(old.ID) == nil: // an earlier line of the file has added it
		next.CreatedAt, next.UpdatedAt = min(old.CreatedAt, in.CreatedAt), max(old.UpdatedAt, in.UpdatedAt)
	case *next != old:
		next.UpdatedAt = w.c.Now()
	case isDatedEntity && old.UpdatedAt == old.CreatedAt && isEarlier(in.CreatedAt, old.CreatedAt):
		next.CreatedAt, next.UpdatedAt = in.CreatedAt, in.UpdatedAt
		w.report.Updated++
	}
}
