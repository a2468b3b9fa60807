package briefing

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/memory/succession"
	"loregraph/internal/moment"
	"loregraph/internal/period"
)

// handoffKey is the key under which agents are told to store where a chat stopped.
const handoffKey = "handoff"

// Dated returns when a statement was made: its start, or else when it was stored.
func Dated(n *graph.Node) moment.Time { return cmp.Or(n.ValidFrom, n.CreatedAt) }

// saysDecided knows a decision that is stored as a plain fact, as most are.
var saysDecided = regexp.MustCompile(`(?i)\b(decided|decision|chose|chosen|agreed|settled on|opted|entschieden|beschlossen|décidé|choisi|decidi|eligi)`)

func isDecision(fact *graph.Node) bool {
	const decision, mostBytes = "decision", 400
	text := fact.Text("text")
	return fact.Kind() == decision || fact.HasLabel(decision) || saysDecided.MatchString(text[:min(len(text), mostBytes)])
}

// dates tells a node's status, and those of its dates that a reader needs.
func (t teller) dates(n *graph.Node) string {
	status := t.view.Status(n)
	switch kind := n.Kind(); {
	case n.IsDone(t.view.ValidAt):
		return "task, done " + t.day(n.DoneAt())
	case kind == graph.Event && status == graph.Active:
		return t.happens(n)
	case kind == graph.Event:
		return t.happens(n) + ", but " + t.validity(n.Lifetime(), status)
	case kind == graph.Task && status == graph.Active:
		return t.due(n)
	case status == graph.Active && n.Type == graph.Fact && n.ValidTo == 0 && (succession.Key(n) == handoffKey || isDecision(n)):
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

// happens tells when an event is: "2026-06-18", "2026-06-18 to 2026-06-22" or "2026-06-18 20:00 to 22:30".
func (t teller) happens(event *graph.Node) string {
	span := event.Happens(t.zone)
	if event.ValidFrom == 0 && event.ValidTo == 0 {
		return "noted " + t.day(event.CreatedAt)
	}
	text, end := t.instant(span.ValidFrom), t.instant(span.ValidTo)
	if graph.IsMidnight(span.ValidTo, t.zone) {
		end = t.date(span.ValidTo - 1)
	}
	if day := t.date(span.ValidFrom); end != day && end != text {
		text += " to " + strings.TrimPrefix(end, day+" ")
	}
	if span.ValidTo > t.view.ValidAt && t.date(span.ValidFrom) == t.date(t.view.ValidAt) {
		return "today, " + text
	}
	if span.Covers(t.view.ValidAt) {
		return "now, " + text
	}
	return text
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
