package chat

import (
	"regexp"
	"strings"
)

var bareCommand = regexp.MustCompile(`^/[A-Za-z][\w:-]*$`)

// IsBareCommand reports whether a prompt is a slash command with no words after it, such as "/review".
func IsBareCommand(prompt string) bool { return bareCommand.MatchString(strings.TrimSpace(prompt)) }

// HasPrivate reports whether Clean would take a part of a message out as private.
func HasPrivate(text string) bool { return len(privateSpans(WithoutAdded(text))) > 0 }

// IsPrivate reports whether all the person's words in a prompt are private.
func IsPrivate(prompt string) bool {
	if !HasPrivate(prompt) {
		return false
	}
	rest := Clean(prompt, nil)
	return rest == "" || IsBareCommand(rest)
}

// Withholding follows a chat to keep out the replies to a prompt that stays out, since a reply
// tends to repeat its prompt. A prompt that is added before the reply, such as "and hurry", does not end that.
type Withholding struct {
	Active bool `json:"active,omitzero"`
	// Answered says that a reply has come since the latest prompt.
	Answered bool `json:"answered,omitzero"`
}

// NotePrompt is for each prompt of the person's.
func (w *Withholding) NotePrompt(staysOut bool) {
	*w = Withholding{Active: staysOut || (w.Active && !w.Answered)}
}

// NoteReply is for each reply, and reports whether it stays out.
func (w *Withholding) NoteReply() (staysOut bool) {
	w.Answered = true
	return w.Active
}

func withoutTags(text string) string {
	var spans []span
	for t := range tagsIn(text) {
		spans = append(spans, t.span)
	}
	return without(text, spans)
}
