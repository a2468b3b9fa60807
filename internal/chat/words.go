package chat

import (
	"strings"
	"unicode"

	"loregraph/internal/graph"
	"loregraph/internal/secrets"
)

// words is what a message is known by: who said it, and its text with no white space.
// A hook and a transcript may join the parts of a reply differently.
type words struct{ role, text string }

func wordsOf(n *graph.Node) words { return words{n.Text("role"), squeeze(n.Text("text"))} }

// Key is equal for two messages with the same role and words.
func Key(message *graph.Node) string {
	w := wordsOf(message)
	return w.role + ":" + w.text
}

func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}

// gap is where a secret was removed, by the filter or by a purge.
var gap = squeeze(secrets.Placeholder)

// same reports whether two messages are equal, or would be if one had not lost a secret.
func (a words) same(b words) bool {
	return a.role == b.role && (a.text == b.text || fillsGaps(a.text, b.text) || fillsGaps(b.text, a.text))
}

// resembles is same, but one reply may also be all that the assistant said in a turn, and the other a part of it.
// A gap hides where that part lies, so a reply with one resembles any. This is
// weak evidence: the two must also be close in time or in place.
func (a words) resembles(b words) bool {
	if a.role != graph.RoleAssistant || b.role != graph.RoleAssistant {
		return a.same(b)
	}
	return strings.Contains(a.text, b.text) || strings.Contains(b.text, a.text) || strings.Contains(a.text, gap) || strings.Contains(b.text, gap)
}

// fillsGaps reports whether text is pattern with something in each of its gaps. A pattern with no gap fits nothing.
func fillsGaps(pattern, text string) bool {
	piece, pattern, hasGap := strings.Cut(pattern, gap)
	text, found := strings.CutPrefix(text, piece)
	for hasGap && found {
		piece, pattern, hasGap = strings.Cut(pattern, gap)
		if !hasGap {
			return strings.HasSuffix(text, piece)
		}
		_, text, found = strings.Cut(text, piece)
	}
	return false
}
