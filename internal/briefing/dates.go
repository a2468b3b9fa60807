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

// dateOf returns when a statement was made: its start, or else when it was stored.
func dateOf(n *graph.Node) moment.Time { return cmp.Or(n.ValidFrom, n.CreatedAt) }

// decisionWords mark a decision that is stored as a plain fact, as most are. Each language has a line.
var decisionWords = []string{
	"decided", "decision", "chose", "chosen", "agreed", "settled on", "opted",
	"entschieden", "beschlossen",
	"décidé", "décidée", "choisi", "choisie",
	"decidí", "decidió", "decidimos", "decidieron", "decidido", "elegí", "eligió", "elegimos", "eligieron", "elegido",
}

var saysDecided = regexp.MustCompile(`(?i)(^|\PL)(` + strings.Join(decisionWords, "|") + `)(\PL|$)`)

func isDecision(fact *graph.Node) bool {
	text := fact.Text("text")
	return fact.Kind() == decisionName || fact.HasLabel(decisionName) || saysDecided.MatchString(text[:min(len(text), mostRead)])
}

// dates tells a node's status, and those of its dates that a reader needs.
func (a annotator) dates(n *graph.Node, words string) string {
	status := a.view.Status(n)
	switch kind := n.Kind(); {
	case n.IsDone(a.view.ValidAt):
		return "task, done " + a.day(n.DoneAt())
	case kind == graph.Event && status == graph.Active:
		return a.happens(n, words)
	case kind == graph.Event:
		return "was set for " + a.span(n.Happens(a.zone)) + ", " + a.validity(n.Lifetime(), status)
	case kind == graph.Task && status == graph.Active:
		return a.due(n)
	case status == graph.Active && n.Type == graph.Fact && n.ValidTo == 0 && (succession.Key(n) == graph.HandoffKey || isDecision(n)):
		return a.day(dateOf(n))
	}
	return a.validity(n.Lifetime(), status)
}

func (a annotator) validity(v graph.Validity, status graph.Status) string {
	switch status {
	case graph.Superseded:
		return "superseded " + a.day(v.ValidTo)
	case graph.Obsolete:
		return "ended " + a.day(v.ValidTo)
	case graph.Upcoming:
		return "from " + a.day(v.ValidFrom) + labelled(" until ", a.day(v.ValidTo))
	}
	return labelled("until ", a.day(v.ValidTo))
}

// happens tells when an event is: "2026-06-18", "2026-06-18 to 2026-06-22" or "today, 2026-06-18 20:00 to 22:30".
// It does not repeat days that the words give in full.
func (a annotator) happens(event *graph.Node, words string) string {
	if event.ValidFrom == 0 && event.ValidTo == 0 {
		return "noted " + a.day(event.CreatedAt)
	}
	span, now := event.Happens(a.zone), a.view.ValidAt
	var parts []string
	if span.ValidTo > now && a.date(span.ValidFrom) == a.date(now) {
		parts = append(parts, "today")
	} else if span.Covers(now) {
		parts = append(parts, "going on")
	}
	if !a.spells(words, span) {
		parts = append(parts, a.span(span))
	}
	return strings.Join(parts, ", ")
}

func (a annotator) span(span graph.Validity) string {
	start, end := a.instant(span.ValidFrom), a.instant(span.ValidTo)
	if graph.IsMidnight(span.ValidTo, a.zone) {
		end = a.date(span.ValidTo - 1)
	}
	if day := a.date(span.ValidFrom); end != day && end != start {
		return start + " to " + strings.TrimPrefix(end, day+" ")
	}
	return start
}

// spells reports whether words name just these days, with their year. Long words don't count, since the days may be cut off.
func (a annotator) spells(words string, span graph.Validity) bool {
	const seldomCut = 160 // bytes
	if len(words) > seldomCut {
		return false
	}
	start := span.ValidFrom.Std().In(a.zone)
	return slices.ContainsFunc(period.Find(words, start), func(m period.Mention) bool {
		return strings.Contains(words[m.Start:m.End], start.Format("2006")) &&
			moment.Of(m.Spans[0].From) == span.ValidFrom && moment.Of(m.Spans[0].To) == span.ValidTo
	})
}

// namedDay returns the day that a task's text names, as in "Pay the rent by 5 January", or zero.
// A day before the task was stated is no deadline. It is a guess, good for ranking but not to be told.
func namedDay(task *graph.Node, zone *time.Location) moment.Time {
	text, stated := task.Text("text"), dateOf(task).Std().In(zone)
	for _, m := range period.Find(text[:min(len(text), mostRead)], stated) {
		if end := m.Spans[0].To; end.After(stated) {
			return moment.Of(end.AddDate(0, 0, -1))
		}
	}
	return 0
}

// due tells when an open task is due. One that has only a day is not overdue until that day is over.
func (a annotator) due(task *graph.Node) string {
	at := a.deadline(task)
	switch today := a.date(a.view.ValidAt); {
	case at == 0:
		return openTask
	case a.date(at) < today || (at < a.view.ValidAt && !graph.IsMidnight(at, a.zone)):
		return "overdue since " + a.instant(at)
	case a.date(at) == today:
		return "due today" + strings.TrimPrefix(a.instant(at), today)
	}
	return "due " + a.instant(at)
}

const openTask = "open task"

// deadline returns when a task is due, or zero. For a date with no time it is the start of that day in the zone.
func (a annotator) deadline(task *graph.Node) moment.Time {
	due := task.Due()
	if due == 0 || task.IsDueAtInstant() || !graph.IsMidnight(due, time.UTC) {
		return due
	}
	return moment.Of(period.InZone(due.Std(), a.zone))
}

// day returns the date that a stored time stands for, or nothing for the zero Time.
func (a annotator) day(at moment.Time) string { return at.Day(a.zone) }

// date returns the day in the zone on which an instant falls.
func (a annotator) date(at moment.Time) string { return at.Std().In(a.zone).Format(time.DateOnly) }

// instant is date with the time of day, unless that is midnight.
func (a annotator) instant(at moment.Time) string {
	if graph.IsMidnight(at, a.zone) {
		return a.date(at)
	}
	return at.Std().In(a.zone).Format("2006-01-02 15:04")
}
