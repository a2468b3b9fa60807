package chat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"loregraph/internal/secrets"
)

// MaxText is the most bytes that are kept of a message. Even as escaped JSON they fit a node.
const MaxText = 128 << 10

const cutNote = "\n\n[The middle of this message was cut, since it is longer than 128 KiB.]\n\n"

const ownTag, privateTag = "loregraph", "private"

// wrapperTags enclose what the person did not write: our own text, and what clients add to a prompt.
var wrapperTags = []string{
	ownTag,
	"system-reminder", "task-notification", "user-prompt-submit-hook", "ide_opened_file", "ide_selection", // Claude Code
	"local-command-caveat", "local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr",
	"environment_context", "hook_prompt", "subagent_notification", "turn_aborted", "user_shell_command", // Codex
	"hook_context", "session_context", // Gemini CLI
}

// Gemini CLI puts the files that a prompt names with @ between these lines.
const filesStart, filesEnd = "--- Content from referenced files ---", "--- End of content ---"

// tagPattern matches a tag, also with its brackets escaped. The groups are the slash, if any, and the name.
var tagPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:<|&lt;)(/?)(` + privateTag + `|` + strings.Join(wrapperTags, "|") + `)(?:>|&gt;|\s+>?)`)
})

// Wrap marks text that a hook puts into a chat, so that Clean can take it out again.
// A tag within the text loses its bracket, or it could end the block early.
func Wrap(text string) string {
	text = tagPattern().ReplaceAllStringFunc(text, func(tag string) string { return "‹" + tag[strings.IndexAny(tag, "<;")+1:] })
	return "<" + ownTag + ">\n" + text + "\n</" + ownTag + ">"
}

// Clean returns what may be kept of a message. It is empty if nothing may. A nil filter keeps credentials.
func Clean(text string, filter *secrets.Filter) string {
	text = validText(text)
	// Wrappers go first: one that only mentions <private> must not take the prompt after it.
	text = without(text, wrappedSpans(text))
	text = without(text, privateSpans(text))
	if start := strings.Index("\n"+text, "\n"+filesStart); start >= 0 {
		if end := strings.LastIndex(text, filesEnd); end > start {
			text = without(text, []span{{start, end + len(filesEnd)}})
		}
	}
	return filterAndCut(strings.TrimSpace(text), filter)
}

// validText drops NUL, and replaces each byte that is not UTF-8, as the JSON between two processes does.
func validText(text string) string {
	if utf8.ValidString(text) {
		return strings.ReplaceAll(text, "\x00", "")
	}
	return validText(strings.Map(func(r rune) rune { return r }, text))
}

// span is a range of bytes in a text. The end is exclusive.
type span struct{ start, end int }

type tag struct {
	span
	name   string
	closes bool
}

func tagsIn(text string) (tags []tag) {
	if !strings.Contains(text, "<") && !strings.Contains(text, "&lt;") {
		return nil
	}
	for _, m := range tagPattern().FindAllStringSubmatchIndex(text, -1) {
		tags = append(tags, tag{span{m[0], m[1]}, strings.ToLower(text[m[4]:m[5]]), m[3] > m[2]})
	}
	return tags
}

// privateSpans returns what stands in <private>. One that is never closed runs to the end.
func privateSpans(text string) (spans []span) {
	depth := 0
	for _, t := range tagsIn(text) {
		switch {
		case t.name != privateTag:
		case !t.closes:
			if depth == 0 {
				spans = append(spans, span{t.start, len(text)})
			}
			depth++
		case depth > 0:
			depth--
			if depth == 0 {
				spans[len(spans)-1].end = t.end
			}
		}
	}
	return spans
}

// wrappedSpans returns what stands in wrapperTags. A tag that is never closed is taken for a
// mention, unless it begins as Wrap's does: then a client has cut our text short.
func wrappedSpans(text string) (spans []span) {
	open := map[string]tag{}
	for _, t := range tagsIn(text) {
		opener, isOpen := open[t.name]
		switch {
		case t.name == privateTag:
		case t.closes && isOpen:
			spans = append(spans, span{opener.start, t.end})
			delete(open, t.name)
		case !t.closes && (!isOpen || !bordersLine(text, opener.span)):
			open[t.name] = t // an earlier one in the middle of a line was a mention
		}
	}
	if own, isOpen := open[ownTag]; isOpen && strings.HasPrefix(text[own.end:], "\n") {
		spans = append(spans, span{own.start, len(text)})
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	return spans
}

func bordersLine(text string, s span) bool {
	return s.start == 0 || text[s.start-1] == '\n' || strings.HasPrefix(text[s.end:], "\n")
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
		text = filter.Text(text)
		if len(text) <= MaxText {
			return text
		}
		return strings.ToValidUTF8(text[:half]+cutNote+text[len(text)-half:], "")
	}
	head, tail := filter.Text(text[:half+margin]), filter.Text(text[len(text)-half-margin:])
	head = head[:min(half, max(0, len(head)-margin))]
	tail = tail[len(tail)-min(half, max(0, len(tail)-margin)):]
	return strings.TrimSpace(strings.ToValidUTF8(head+cutNote+tail, ""))
}
