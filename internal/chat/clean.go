package chat

import (
	"regexp"
	"strings"

	"loregraph/internal/secrets"
)

// Wrap marks text that a hook puts into a chat, so that Clean can take it out again.
func Wrap(text string) string { return "<loregraph>\n" + text + "\n</loregraph>" }

var unkept = regexp.MustCompile(`(?is)<private>.*?(</private>|$)|<loregraph>.*?</loregraph>|<hook_context>.*?</hook_context>`)

// Clean returns what may be kept of a message. It is empty if nothing may. A nil filter keeps credentials.
func Clean(text string, filter *secrets.Filter) string {
	return strings.TrimSpace(filter.Text(unkept.ReplaceAllString(text, "")))
}
