package chat

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"loregraph/internal/secrets"
)

// MaxText is the most bytes that are kept of a message. Even as escaped JSON they fit a node.
const MaxText = 128 << 10

const cutNote = "\n\n[The middle of this message was cut, since it is longer than 128 KiB.]\n\n"

// Wrap marks text that a hook puts into a chat, so that Clean can take it out again.
// A tag within the text gets another bracket, or it could end the block early.
func Wrap(text string) string {
	var out strings.Builder
	done := 0
	for t := range tagsIn(text) {
		out.WriteString(text[done:t.start] + "‹")
		done = t.start + prefixLength(text[t.start:], "<", "&lt;")
	}
	return "<" + ownTag + ">\n" + out.String() + text[done:] + "\n</" + ownTag + ">"
}

// Clean returns what may be kept of a message. It is empty if nothing may. A nil filter keeps credentials.
func Clean(text string, filter *secrets.Filter) string {
	// What was added goes first: if it only mentions <private>, that must not take the prompt after it.
	text = WithoutAdded(text)
	private := privateSpans(text)
	for _, s := range private {
		filter.NotePrivate(withoutTags(text[s.start:s.end]))
	}
	return filterAndCut(strings.TrimSpace(without(text, private)), filter)
}

// codexContext is what Codex's editor extension and app put before a prompt: open tabs, the selection, files.
var codexContext = regexp.MustCompile(`(?s)^\s*(# (Context from my IDE setup|Files mentioned by the user):.*?\n)?## My request for Codex:`)

// geminiFiles starts the files that Gemini CLI puts after a prompt which names them with @.
const geminiFiles = "\n--- Content from referenced files ---"

// WithoutAdded takes out what a hook or a client has added to a message. It is the first step of Clean.
func WithoutAdded(text string) string {
	text, _, _ = strings.Cut(validText(text), geminiFiles)
	text = without(text, wrappedSpans(text))
	return text[len(codexContext.FindString(text)):]
}

// validText drops NUL, and replaces each byte that is not UTF-8, as the JSON between two processes does.
func validText(text string) string {
	if utf8.ValidString(text) {
		return strings.ReplaceAll(text, "\x00", "")
	}
	return validText(strings.Map(func(r rune) rune { return r }, text))
}

// without takes out spans, which are in order of their starts. It leaves a space between words that would run together.
func without(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	var kept []byte
	done := 0
	for _, s := range append(spans, span{len(text), len(text)}) {
		if s.start > done {
			if len(kept) > 0 && kept[len(kept)-1] > ' ' && text[done] > ' ' {
				kept = append(kept, ' ')
			}
			kept = append(kept, text[done:s.start]...)
		}
		done = max(done, s.end)
	}
	return string(kept)
}

// filterAndCut removes credentials, and the middle of a text that is too long. The filter is slow, so
// it reads only the two ends, each with a margin in which it sees the whole of a credential that the cut would split.
func filterAndCut(text string, filter *secrets.Filter) string {
	const half, margin = (MaxText - len(cutNote)) / 2, 16 << 10
	if len(text) <= 2*(half+margin) {
		text = filter.Chat(text)
		if len(text) <= MaxText {
			return text
		}
		return strings.ToValidUTF8(text[:half]+cutNote+text[len(text)-half:], "")
	}
	head, tail := filter.Chat(text[:half+margin]), filter.Chat(text[len(text)-half-margin:])
	head = head[:min(half, max(0, len(head)-margin))]
	tail = tail[len(tail)-min(half, max(0, len(tail)-margin)):]
	return strings.TrimSpace(strings.ToValidUTF8(head+cutNote+tail, ""))
}
