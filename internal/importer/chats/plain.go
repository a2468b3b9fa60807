package chats

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/moment"
)

// plainLine is a message in the format that people write themselves. Keys match in any letter case.
type plainLine struct {
	Chat           scalar  `json:"chat"`
	ChatID         scalar  `json:"chat_id"`
	ConversationID scalar  `json:"conversation_id"`
	SessionID      scalar  `json:"session_id"`
	Role           scalar  `json:"role"`
	Text           *phrase `json:"text"`
	Content        *phrase `json:"content"`
	At             scalar  `json:"at"`
	Timestamp      scalar  `json:"timestamp"`
	CreatedAt      scalar  `json:"created_at"`
	ID             scalar  `json:"id"`
	Title          scalar  `json:"title"`
	Client         scalar  `json:"client"`
	Folder         scalar  `json:"folder"`
}

// scalar is a string, or any other value as it is written.
type scalar string

// UnmarshalJSON leaves null empty.
func (s *scalar) UnmarshalJSON(data []byte) error {
	*s = scalar(strings.TrimSpace(gjson.ParseBytes(data).String()))
	return nil
}

// phrase is a text, blocks of text, or a number such as the answer 42.
type phrase struct{ content }

// UnmarshalJSONFrom reads any of the forms.
func (p *phrase) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind == '0' || kind == 't' || kind == 'f' {
		written, err := decoder.ReadValue()
		p.content = content{{Text: string(written)}}
		return err
	}
	return p.content.UnmarshalJSONFrom(decoder)
}

// plainRoles maps a role to ours, or to nothing if its messages stay out.
var plainRoles = map[string]string{
	"user": graph.RoleUser, "human": graph.RoleUser,
	"assistant": graph.RoleAssistant, "ai": graph.RoleAssistant, "model": graph.RoleAssistant, "bot": graph.RoleAssistant,
	"system": "", "developer": "", "tool": "", "function": "",
}

func isPlain(json string) bool {
	keys := map[string]bool{}
	gjson.Parse(json).ForEach(func(key, _ gjson.Result) bool {
		keys[strings.ToLower(key.Str)] = true
		return true
	})
	return keys["chat"] && keys["role"]
}

func readPlain(r *reading, in io.Reader) error {
	var chats []*transcript
	byID := map[scalar]*transcript{}
	handle := func(line *plainLine) {
		id := cmp.Or(line.Chat, line.ChatID, line.ConversationID, line.SessionID)
		m, ok := line.message(r, id)
		if !ok {
			return
		}
		t := byID[id]
		if t == nil {
			t = &transcript{id: string(id)}
			byID[id] = t
			chats = append(chats, t)
		}
		t.title, t.client, t.folder = cmp.Or(t.title, string(line.Title)), cmp.Or(t.client, string(line.Client)), cmp.Or(t.folder, string(line.Folder))
		t.messages = append(t.messages, m)
	}
	in, isDocument := peekDocument(in)
	var err error
	if isDocument {
		s, number := newStream(in), 0
		err = s.eachTop(func() error {
			number++
			r.place = fmt.Sprintf("item %d", number)
			var line plainLine
			if err := s.value(&line); err != nil {
				return err
			}
			handle(&line)
			return r.err
		})
	} else {
		err = eachLine(r, in, handle)
	}
	for _, t := range chats {
		sortByTime(t.messages)
		r.add(t)
	}
	return err
}

// peekDocument tells a list, or an object over several lines, from JSON Lines.
func peekDocument(in io.Reader) (whole io.Reader, isDocument bool) {
	buffered := bufio.NewReaderSize(in, importer.HeadSize)
	head, _ := buffered.Peek(importer.HeadSize) // an error comes again with a later Read
	first, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	first = bytes.TrimSpace(first)
	return buffered, bytes.HasPrefix(first, []byte("[")) || string(first) == "{"
}

// message returns the line's message, or reports why it has none.
func (line *plainLine) message(r *reading, chatID scalar) (m message, ok bool) {
	role, isRole := plainRoles[strings.ToLower(string(line.Role))]
	text := cmp.Or(line.Text, line.Content)
	at, err := moment.ParseStamp(string(cmp.Or(line.At, line.Timestamp, line.CreatedAt)), r.job.Zone)
	switch {
	case chatID == "" || strings.HasPrefix(string(chatID), "{"):
		r.skip(`it needs "chat", the id of its chat`)
	case !isRole:
		r.skip(`its "role" is %s, not user or assistant`, fault.Quote(string(line.Role)))
	case role == "":
		r.counts.OtherRoles++
	case text == nil:
		r.skip(`it has no "text"`)
	case err != nil:
		r.skip(`its "at" can't be read: %v`, err)
	default:
		m = newMessage(r.hold(text.text("\n\n")), at)
		m.ID, m.Role = string(line.ID), role
		return m, true
	}
	return m, false
}
