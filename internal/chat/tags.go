package chat

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
)

const ownTag, privateTag = "loregraph", "private"

// wrapperTags enclose what the person did not write: our own text, and what clients add to a prompt.
var wrapperTags = []string{
	ownTag,
	"system-reminder", "task-notification", "user-prompt-submit-hook", "ide_opened_file", "ide_selection", // Claude Code
	"local-command-caveat", "local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr",
	"environment_context", "hook_prompt", "subagent_notification", "turn_aborted", "user_shell_command", // Codex
	"hook_context", "session_context", // Gemini CLI
	"antthinking", // Claude.ai, in a reply
}

// span is a range of bytes in a text. The end is exclusive.
type span struct{ start, end int }

type tag struct {
	span
	name   string
	closes bool
}

// tagsIn yields privateTag and wrapperTags, in any letter case, also with their brackets escaped.
// Of a tag with attributes it yields only the start. A pattern would take seconds for a large paste of HTML.
func tagsIn(text string) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		for start := range len(text) {
			if text[start] != '<' && text[start] != '&' {
				continue
			}
			if t, ok := tagAt(text, start); ok && !yield(t) {
				return
			}
		}
	}
}

func tagAt(text string, start int) (t tag, ok bool) {
	bracket := prefixLength(text[start:], "<", "&lt;")
	if bracket == 0 {
		return t, false
	}
	rest, closes := strings.CutPrefix(text[start+bracket:], "/")
	afterName := strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || r == '-' || r == '_' })
	name := strings.ToLower(rest[:len(rest)-len(afterName)])
	if name != privateTag && !slices.Contains(wrapperTags, name) {
		return t, false
	}
	rest = strings.TrimLeftFunc(afterName, unicode.IsSpace)
	rest = rest[prefixLength(rest, ">", "&gt;"):]
	return tag{span{start, len(text) - len(rest)}, name, closes}, len(rest) < len(afterName)
}

// prefixLength returns the length of the first of the prefixes that a text has, or 0.
func prefixLength(text string, prefixes ...string) int {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return len(prefix)
		}
	}
	return 0
}

// privateSpans returns what stands in <private>. One that is never closed runs to the end,
// unless it stands in backticks and no such tag follows: "What does `<private>` do?" only mentions it.
func privateSpans(text string) (spans []span) {
	depth := 0
	var last tag
	for t := range tagsIn(text) {
		if t.name != privateTag {
			continue
		}
		last = t
		switch {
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
	inBackticks := strings.HasSuffix(text[:last.start], "`") && strings.HasPrefix(text[last.end:], "`")
	if depth == 1 && inBackticks && spans[len(spans)-1].start == last.start {
		return spans[:len(spans)-1]
	}
	return spans
}

// wrappedSpans returns what stands in wrapperTags. A tag that is never closed is taken for a
// mention, unless it begins as Wrap's does: then a client has cut our text short.
func wrappedSpans(text string) (spans []span) {
	open := map[string]tag{}
	for t := range tagsIn(text) {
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
