package graph

import (
	"cmp"
	"strings"

	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
)

// The kinds of fact that Loregraph treats in a way of their own.
const (
	Event      = "event"      // its dates say when it happens
	Task       = "task"       // it is open until it has an end
	Preference = "preference" // it holds in every project, unless it is about one
)

// HandoffKey is the key under which agents are told to store where a chat stopped.
const HandoffKey = "handoff"

// Properties that Loregraph keeps about dates.
const (
	// StatedKey holds the dates that were given for an item, where a rival has changed them. See package succession.
	StatedKey = "_stated"
	// WithdrawnKey holds the time at which an event or a task was retracted or superseded.
	// Their dates can't tell: the end of an event is when it is over, and that of a task when it was done.
	WithdrawnKey = "_withdrawn"
	// TimedKey marks an event whose times only look like dates: 09:00 in Tokyo is midnight in UTC.
	TimedKey = "_timed"
	// DaysKey holds those of an event's times that were dates, with the offset of the zone that they were given in.
	DaysKey = "_days"
)

// Properties with which a document's text is put together again from its passages, whose own texts are trimmed.
const (
	// IndentKey holds the white space that stood before a passage at the start of its line.
	IndentKey = "_indent"
	// RankKey counts the passages that start earlier on the same line, as in HTML that has no line breaks.
	RankKey = "_rank"
)

// HiddenKeys are the properties that replies do not show, and search does not read.
var HiddenKeys = []string{StatedKey, WithdrawnKey, TimedKey, DaysKey, CapturedKey, RepeatsKey, IndentKey, RankKey, DrawnKey, FromNoteKey}

// Kind returns a fact's kind in lower case, and nothing for any other node.
func (n *Node) Kind() string {
	if n.Type != Fact || !strings.Contains(string(n.Properties), `"kind"`) {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(n.Text("kind")))
}

// Lifetime returns the time during which reads show the node. That is its validity, except that
// an event shows until it is withdrawn, and a task that starts later shows from when it was stored.
func (n *Node) Lifetime() Validity {
	if n.Validity == (Validity{}) && !n.mayBeWithdrawn() {
		return Validity{}
	}
	switch n.Kind() {
	case Event:
		return Validity{ValidTo: n.WithdrawnAt()}
	case Task:
		if n.ValidFrom > n.CreatedAt {
			return Validity{ValidFrom: n.CreatedAt, ValidTo: min(cmp.Or(n.WithdrawnAt(), n.ValidTo), n.ValidTo)}
		}
	}
	return n.Validity
}

// mayBeWithdrawn is a quick test that spares most nodes the reading of their properties.
func (n *Node) mayBeWithdrawn() bool {
	return n.Type == Fact && strings.Contains(string(n.Properties), `"`+WithdrawnKey+`"`)
}

// WithdrawnAt returns when an event or a task was retracted or superseded, or zero.
// A task that a rival with its key has ended has no such time.
func (n *Node) WithdrawnAt() moment.Time {
	if !n.mayBeWithdrawn() {
		return 0
	}
	return n.timeProperty(WithdrawnKey)
}

// Withdrawn returns the node as withdrawn at a time or, if that is zero, as standing.
func (n Node) Withdrawn(at moment.Time) Node {
	if at != 0 {
		n.Properties = n.Properties.With(WithdrawnKey, rawjson.String(at.String()))
	} else if n.mayBeWithdrawn() {
		n.Properties = n.Properties.Without(WithdrawnKey)
	}
	return n
}

func (n *Node) timeProperty(key string) moment.Time {
	text := n.Text(key)
	if text == "" {
		return 0
	}
	t, _ := moment.Parse(text) // what is no date counts as none
	return t
}

// Due returns when a task is due, or zero. With no due date, a start that was still to come serves as one.
func (n *Node) Due() moment.Time {
	due := n.timeProperty("due")
	if due == 0 && n.ValidFrom > n.CreatedAt && n.Kind() == Task {
		return n.ValidFrom
	}
	return due
}

// IsDueAtInstant reports whether a task's due date was stored with a time. Midnight in UTC is then
// that instant, and not the date that it stands for elsewhere.
func (n *Node) IsDueAtInstant() bool { return strings.Contains(n.Text("due"), ":") }

// DoneAt returns when a task was finished. It is zero for a task that is open, retracted or
// superseded, and for any other node. It may lie in the future: the task is open until then.
func (n *Node) DoneAt() moment.Time {
	if n.ValidTo == 0 || n.Kind() != Task || n.WithdrawnAt() != 0 {
		return 0
	}
	if endedByRival := rawjson.Object(n.Properties.Get(StatedKey)).Get("valid_to") != ""; endedByRival {
		return 0
	}
	return n.ValidTo
}

// IsDone reports whether the node is a task that had been finished by a time.
func (n *Node) IsDone(at moment.Time) bool {
	done := n.DoneAt()
	return done != 0 && done <= at
}

// WithoutHidden returns the properties less HiddenKeys.
func WithoutHidden(properties rawjson.Object) rawjson.Object {
	for _, key := range HiddenKeys {
		if strings.Contains(string(properties), `"`+key+`"`) {
			return properties.Without(HiddenKeys...)
		}
	}
	return properties
}
