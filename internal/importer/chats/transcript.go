package chats

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"loregraph/internal/chat"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// transcript is a chat as one file has it.
type transcript struct {
	id, title, folder, client string
	source                    *source
	dialogue
	// Codex goes on in a new file after a rollback. That file began at a time,
	// and replaces the earlier files' lines from the ordinal resumesAt on.
	began     moment.Time
	resumesAt int
}

type message struct {
	chat.Message
	// folder is where the client was at that time, if the source says.
	folder  string
	ordinal int
}

func newMessage(text string, at moment.Time) message {
	return message{Message: chat.Message{Text: strings.TrimSpace(text), At: at}}
}

// dialogue collects prompts, and of the assistant's texts only the last of each turn.
type dialogue struct {
	messages []message
	// replying says that the last message is a reply which more work would replace.
	replying bool
}

func (d *dialogue) prompt(m message) {
	m.Role = graph.RoleUser
	d.messages = append(d.messages, m)
	d.endTurn()
}

// reply replaces what the assistant has said so far in this turn.
func (d *dialogue) reply(m message) {
	if m.Text == "" {
		return
	}
	d.dropReply()
	m.Role = graph.RoleAssistant
	d.messages = append(d.messages, m)
	d.replying = true
}

// replyMore adds a paragraph to the reply.
func (d *dialogue) replyMore(m message) {
	if !d.replying {
		d.reply(m)
	} else if m.Text != "" {
		last := &d.messages[len(d.messages)-1]
		last.Text += "\n\n" + m.Text
		last.At = max(last.At, m.At)
	}
}

// dropReply is for a tool call or an interruption: the text before it was not the final reply.
func (d *dialogue) dropReply() {
	if d.replying {
		d.messages = d.messages[:len(d.messages)-1]
	}
	d.replying = false
}

func (d *dialogue) endTurn() { d.replying = false }

// dropPrivateTurns drops the replies to a prompt that is wholly private, as a hook does.
func (t *transcript) dropPrivateTurns() {
	var withholding chat.Withholding
	for i, m := range t.messages {
		if m.Role == graph.RoleUser && strings.TrimSpace(chat.WithoutAdded(m.Text)) != "" {
			withholding.NotePrompt(chat.IsPrivate(m.Text))
			if chat.HasPrivate(m.Text) {
				t.title = "" // the client may have made it from these words
			}
		} else if m.Role == graph.RoleAssistant && withholding.NoteReply() {
			t.messages[i].Text = ""
		}
	}
}

// joinAll returns one transcript for each chat, the earliest first. What a fork
// repeats is stored only once, and so stays with the chat that said it first.
func joinAll(all []*transcript) (chats []*transcript) {
	parts := map[string][]*transcript{}
	for _, t := range all {
		parts[t.id] = append(parts[t.id], t)
	}
	for _, t := range all {
		if parts[t.id] != nil {
			chats = append(chats, join(parts[t.id]))
			delete(parts, t.id)
		}
	}
	slices.SortStableFunc(chats, func(a, b *transcript) int { return slices.CompareFunc(a.messages, b.messages, byTime) })
	return chats
}

func byTime(a, b message) int { return cmp.Compare(a.At, b.At) }

// join makes one transcript of those that several files have of a chat.
func join(parts []*transcript) *transcript {
	slices.SortStableFunc(parts, func(a, b *transcript) int { return cmp.Compare(a.began, b.began) })
	whole := parts[0]
	for _, part := range parts[1:] {
		if part.resumesAt > 0 {
			whole.messages = slices.DeleteFunc(whole.messages, func(m message) bool { return m.ordinal >= part.resumesAt })
		}
		have := map[chat.Message]int{}
		for _, m := range whole.messages {
			have[m.Message]++
		}
		for _, m := range part.messages {
			have[m.Message]--
			if have[m.Message] < 0 {
				whole.messages = append(whole.messages, m)
			}
		}
		whole.title, whole.folder = cmp.Or(part.title, whole.title), cmp.Or(whole.folder, part.folder)
	}
	if len(parts) > 1 {
		sortByTime(whole.messages)
	}
	return whole
}

// sortByTime orders messages, if each has a time.
func sortByTime(messages []message) {
	if !slices.ContainsFunc(messages, func(m message) bool { return m.At == 0 }) {
		slices.SortStableFunc(messages, byTime)
	}
}

// stamp is a time that a program has written. One that can't be read is zero, and the message is kept without it.
type stamp moment.Time

// UnmarshalJSON reads a text or a Unix time.
func (s *stamp) UnmarshalJSON(data []byte) error {
	at, _ := moment.ParseStamp(strings.Trim(string(data), `"`), time.UTC)
	*s = stamp(at)
	return nil
}

func (s stamp) time() moment.Time { return moment.Time(s) }
