package edit

import (
	"slices"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// Covered is all that the texts given for valid_from and valid_to cover, such as a whole month.
type Covered struct{ From, To moment.Range }

// EventEnd returns the end of an event for which the end to, or nil, was given. An event takes
// all of a week, month or year that is given as its end, or as its start with no end.
func (c Covered) EventEnd(to *moment.Time, zone *time.Location) *moment.Time {
	last := c.From
	if to != nil && *to != 0 {
		last = c.To
	}
	if day := last.LastDay(zone); day != 0 {
		return &day
	}
	return to
}

// DateEvent gives an event the dates that are not nil, as a caller in a zone means them.
func DateEvent(event *graph.Node, from, to *moment.Time, zone *time.Location) error {
	before, timed := event.Validity, false
	set := func(date, given *moment.Time) {
		if given == nil || *given == *date {
			timed = timed || (*date != 0 && event.Properties.Get(graph.TimedKey) != "")
			return
		}
		*date = *given
		timed = timed || (*date != 0 && graph.IsMidnight(*date, time.UTC) && !graph.IsMidnight(*date, zone))
	}
	set(&event.ValidFrom, from)
	set(&event.ValidTo, to)
	var mark rawjson.Value
	if timed {
		mark = "true"
	}
	event.Properties = event.Properties.With(graph.TimedKey, mark)
	event.Properties = event.Properties.With(graph.DaysKey, givenDays(event, before, zone))

	if event.ValidTo == 0 || event.ValidTo >= event.ValidFrom {
		return nil
	}
	// A start at 10:00, with the date of that day as the end, lasts the rest of the day.
	lastDay := *event
	lastDay.ValidFrom = event.ValidTo
	if end := lastDay.Happens(zone).ValidTo; end > event.ValidFrom {
		event.ValidTo = max(event.ValidFrom, end.Add(-time.Second))
		return nil
	}
	return fault.InField(fault.Invalid("the event would end (valid_to %s) before it starts (valid_from %s). Give both dates; they may be the same", event.ValidTo, event.ValidFrom),
		"valid_to", "The event would end before it starts.")
}

// givenDays returns the value of graph.DaysKey for an event that had other dates before.
// Midnight in UTC needs no record, since it is read as a date anyway.
func givenDays(event *graph.Node, before graph.Validity, zone *time.Location) rawjson.Value {
	var days []rawjson.Member
	record := func(key string, t, old moment.Time) {
		day, isDay := event.GivenDay(t)
		if t != 0 && t != old && graph.IsMidnight(t, zone) && !graph.IsMidnight(t, time.UTC) {
			day, isDay = t.Std().In(zone), true
		}
		if isDay {
			days = append(days, rawjson.Member{Key: key, Value: rawjson.String(day.Format(time.RFC3339))})
		}
	}
	record("valid_from", event.ValidFrom, before.ValidFrom)
	record("valid_to", event.ValidTo, before.ValidTo)
	if len(days) == 0 {
		return ""
	}
	return rawjson.Value(rawjson.NewObject(days...))
}

// patchNode applies a patch to n, which starts as a copy of old.
func patchNode(c *memory.Change, n, old *graph.Node, p Patch) error {
	if err := p.applyProperties(&n.Properties); err != nil {
		return err
	}
	if n.Type != graph.Fact {
		return p.applyDates(&n.Properties, &n.Validity, false, c.Now())
	}
	followKind(c, n, old)
	if p.ValidTo != nil && *p.ValidTo == 0 { // as for any fact, taking its end away brings it back
		*n = n.Withdrawn(0)
		if old.Kind() == graph.Event && n.Kind() == graph.Event && old.WithdrawnAt() != 0 {
			c.Ledger().BringBack(n.ID)
			// The withdrawal did not give it its end, so that stays, unless the event moves.
			if p.ValidFrom == nil || *p.ValidFrom == old.ValidFrom {
				p.ValidTo = nil
			}
		}
	} else if p.changesDates() && n.WithdrawnAt() != 0 {
		c.Warn(`fact %s stays retracted or superseded. valid_to "" brings it back`, fault.Quote(n.ID))
	}
	if n.Kind() == graph.Event && !HasRivals(old) {
		return DateEvent(n, p.ValidFrom, p.Covered.EventEnd(p.ValidTo, c.Zone()), c.Zone())
	}
	return p.applyDates(&n.Properties, &n.Validity, HasRivals(old), c.Now())
}

// followKind keeps a fact that was retracted or superseded out of sight when its kind changes,
// since each kind records that in its own way.
func followKind(c *memory.Change, n, old *graph.Node) {
	kind, withdrawn := n.Kind(), old.WithdrawnAt()
	if kind == old.Kind() {
		return
	}
	if old.Kind() == graph.Event {
		n.Properties = n.Properties.Without(graph.TimedKey, graph.DaysKey)
		if n.ValidTo != 0 { // for any other kind the end is exclusive
			n.ValidTo = old.Happens(c.Zone()).ValidTo
		}
		if withdrawn != 0 {
			n.Validity = End(n.Validity, withdrawn)
		}
	} else if withdrawn == 0 && old.ValidTo != 0 && IsSuperseded(c, old) {
		withdrawn = min(old.ValidTo, c.Now())
	}
	if kind != graph.Event && kind != graph.Task {
		withdrawn = 0
	}
	*n = n.Withdrawn(withdrawn)
}

// IsSuperseded reports whether another fact has taken the place of one.
func IsSuperseded(c *memory.Change, fact *graph.Node) bool {
	return slices.ContainsFunc(c.In(fact.ID), func(e *graph.Edge) bool { return e.Type == graph.Supersedes })
}
