package facts

import (
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/wording"
)

// Citation is when and where a fact was said, if its source is a chat or a message.
type Citation struct {
	At      moment.Time // of the message, or of the chat's latest
	Project *graph.Node // nil if the chat was held in none
}

// CitationOf looks up a source, and reports whether it is the id of a chat or a message.
func CitationOf(c *memory.Change, source string) (Citation, bool) {
	n := c.Node(strings.TrimSpace(source))
	if !n.IsChatOrMessage() {
		return Citation{}, false
	}
	cited, chatID := Citation{At: n.ValidFrom}, n.ID
	if n.Type == graph.Message {
		chatID = c.ChatIDOf(n.ID)
	}
	for _, message := range c.Messages(n.ID) {
		cited.At = max(cited.At, message.ValidFrom)
	}
	cited.At = min(cited.At, c.Now()) // a source's clock may be ahead, and the fact would not show yet
	cited.Project = c.Node(targetOf(c.Out(chatID), graph.HeldIn))
	return cited, true
}

// startWhenSaid starts a fact from a chat when it was said, unless it has a start.
func (s *Statement) startWhenSaid() {
	if s.ValidFrom == 0 && (s.ValidTo == 0 || s.ValidTo > s.Said) {
		s.ValidFrom = s.Said
	}
}

// predates reports whether the statement was said in a chat before a stored fact was told.
//
// A chat of March predates "I use Zed", stored in May. It does not predate
// "I use Zed" with valid_from in January, since given dates decide. An event's dates never do.
func (w *writer) predates(fact *graph.Node) bool {
	stated := statedOf(fact)
	isUndated := stated.ValidFrom == 0 || stated.ValidFrom == fact.CreatedAt || stated.BorrowedStart
	return w.s.Said != 0 && w.s.Said < fact.ToldAt() && (isUndated || isEvent(fact))
}

// giveWayToNewer keeps a fact from a chat from replacing one that was told later.
//
// An undated fact gives way to any dated one with its key. But "I use Zed", stored last week,
// is newer than "I use Vim" from last year's chat. So the fact from the chat ends where that one was stored.
func (w *writer) giveWayToNewer() {
	s := &w.s
	if s.Said == 0 || s.Key == "" || len(w.replaced)+len(w.contradicted) > 0 || w.kind() == graph.Event {
		return
	}
	var rivals []string
	for _, subjects := range [][]string{w.Subjects, lists.SortedSet(append(slices.Clone(w.Subjects), s.Project))} {
		rivals = slices.Concat(rivals, w.c.Ledger().Holding(s.Key, subjects, s.Said), w.c.Ledger().Holding(s.Key, subjects, w.c.Now()))
	}
	for _, rival := range lists.Map(rivals, w.c.Node) {
		told := rival.ToldAt()
		if w.predates(rival) && told > s.ValidFrom && (s.ValidTo == 0 || told < s.ValidTo) {
			s.ValidTo, w.givesWay = told, true
			w.c.WarnAs(wording.Quote(rival.ShortName())+" was told later, so it stands. This one is kept as what held before.",
				"fact %s has this key and was told later, so it stands, and this one is kept as what held before", fault.Quote(rival.ID))
		}
	}
}
