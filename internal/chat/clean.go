package chat

import (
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
	text = validText(text)
	// Wrappers go first: one that only mentions <private> must not take the prompt after it.
	text = without(text, wrappedSpans(text))
	text = without(text, privateSpans(text))
	return filterAndCut(strings.TrimSpace(withoutFiles(strings.TrimSpace(text))), filter)
}

// withoutFiles takes out what a client has read from files and added to a prompt with no tag.
func withoutFiles(text string) string {
	const codexStart, codexEnd = "# Context from my IDE setup:", "## My request for Codex:"
	if _, request, found := strings.Cut(text, codexEnd); found && strings.HasPrefix(text, codexStart) {
		return request
	}
	prompt, _, _ := strings.Cut(text, "\n--- Content from referenced files ---") // Gemini CLI
	return prompt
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
