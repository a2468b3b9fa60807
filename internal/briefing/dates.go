package briefing

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/period"
)

// decisionName is the kind or the label that marks a decision.
const decisionName = "decision"

// mostRead is how many bytes of a text are searched for a date or a word.
const mostRead = 400

// Dated returns when a statement was made: its start, or else when it was stored.
func Dated(n *graph.Node) moment.Time { return cmp.Or(n.ValidFrom, n.CreatedAt) }

// saysDecided knows a decision that is stored as a plain fact, as most are.
var saysDecided = regexp.MustCompile(`(?i)\b(decided|decision|chose|chosen|agreed|settled on|opted|entschieden|beschlossen|décidé|choisi|decidi|eligi)`)

func isDecision(fact *graph.Node) bool {
	text := fact.Text("text")
	return fact.Kind() == decisionName || fact.HasLabel(decisionName) || saysDecided.MatchString(text[:min(len(text), mostRead)])
}

// dates tells a node's status, and those of its dates that a reader needs.
func (t teller) dates(n *graph.Node, words string) string {
	status := t.view.Status(n)
	switch kind := n.Kind(); {
	case n.IsDone(t.view.ValidAt):
		return "task, done " + t.day(n.DoneAt())
	case kind == graph.Event && status == graph.Active:
		return t.happens(n, words)
	case kind == graph.Event:
		return "was set for " + t.span(n.Happens(t.zone)) + ", " + t.validity(n.Lifetime(), status)
	case kind == graph.Task && status == graph.Active:
		return t.due(n)
	case status == graph.Active && n.Type == graph.Fact && n.ValidTo == 0 && (succession.Key(n) == graph.HandoffKey || isDecision(n)):
		return t.day(Dated(n))
	}
	return t.validity(n.Lifetime(), status)
}

func (t teller) validity(v graph.Validity, status graph.Status) string {
	switch status {
	case graph.Superseded:
		return "superseded " + t.day(v.ValidTo)
	case graph.Obsolete:
		return "ended " + t.day(v.ValidTo)
	case graph.Upcoming:
		return "from " + t.day(v.ValidFrom) + labelled(" until ", t.day(v.ValidTo))
	}
	return labelled("until ", t.day(v.ValidTo))
}

// happens tells when an event is: "2026-06-18", "2026-06-18 to 2026-06-22" or "today, 2026-06-18 20:00 to 22:30".
// It does not repeat days that the words give in full.
func (t teller) happens(event *graph.Node, words string) string {
	if event.ValidFrom == 0 && event.ValidTo == 0 {
		return "noted " + t.day(event.CreatedAt)
	}
	span, now := event.Happens(t.zone), t.view.ValidAt
	var parts []string
	if span.ValidTo > now && t.date(span.ValidFrom) == t.date(now) {
		parts = append(parts, "today")
	} else if span.Covers(now) {
		parts = append(parts, "going on")
	}
	if !t.spells(words, span) {
		parts = append(parts, t.span(span))
	}
	return strings.Join(parts, ", ")
}

func (t teller) span(span graph.Validity) string {
	start, end := t.instant(span.ValidFrom), t.instant(span.ValidTo)
	if graph.IsMidnight(span.ValidTo, t.zone) {
		end = t.date(span.ValidTo - 1)
	}
	if day := t.date(span.ValidFrom); end != day && end != start {
		return start + " to " + strings.TrimPrefix(end, day+" ")
	}
	return start
}

// spells reports whether words name just these days, with their year. Long words don't count, since the days may be cut off.
func (t teller) spells(words string, span graph.Validity) bool {
	const seldomCut = 160 // bytes
	if len(words) > seldomCut {
		return false
	}
	start := span.ValidFrom.Std().In(t.zone)
	return slices.ContainsFunc(period.Find(words, start), func(m period.Mention) bool {
		return strings.Contains(words[m.Start:m.End], start.Format("2006")) &&
			moment.Of(m.Spans[0].From) == span.ValidFrom && moment.Of(m.Spans[0].To) == span.ValidTo
	})
}

// namedDay returns the day that a task's text names, as in "Pay the rent by 5 January", or zero.
// A day before the task was stated is no deadline. It is a guess, good for ranking but not to be told.
func namedDay(task *graph.Node, zone *time.Location) moment.Time {
	text, stated := task.Text("text"), Dated(task).Std().In(zone)
	for _, m := range period.Find(text[:min(len(text), mostRead)], stated) {
		if end := m.Spans[0].To; end.After(stated) {
			return moment.Of(end.AddDate(0, 0, -1))
		}
	}
	return 0
}

// due tells when an open task is due. One that has only a day is not overdue until that day is over.
func (t teller) due(task *graph.Node) string {
	at := t.deadline(task)
	switch today := t.date(t.view.ValidAt); {
	case at == 0:
		return openTask
	case t.date(at) < today || (at < t.view.ValidAt && !graph.IsMidnight(at, t.zone)):
		return "overdue since " + t.instant(at)
	case t.date(at) == today:
		return "due today" + strings.TrimPrefix(t.instant(at), today)
	}
	return "due " + t.instant(at)
}

const openTask = "open task"

// deadline returns when a task is due, or zero. For a date with no time it is the start of that day in the zone.
func (t teller) deadline(task *graph.Node) moment.Time {
	due := task.Due()
	if due == 0 || task.IsDueAtInstant() || !graph.IsMidnight(due, time.UTC) {
		return due
	}
	return moment.Of(period.InZone(due.Std(), t.zone))
}

// day returns the date that a stored time stands for, or nothing for the zero Time.
func (t teller) day(at moment.Time) string { return at.Day(t.zone) }

// date returns the day in the zone on which an instant falls.
func (t teller) date(at moment.Time) string { return at.Std().In(t.zone).Format(time.DateOnly) }

// instant is date with the time of day, unless that is midnight.
func (t teller) instant(at moment.Time) string {
	if graph.IsMidnight(at, t.zone) {
		return t.date(at)
	}
	return at.Std().In(t.zone).Format("2006-01-02 15:04")
}
