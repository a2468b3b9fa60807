package chats

import (
	"cmp"
	"io"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
)

// claudeAIMessage is a message in an export of Claude.ai.
type claudeAIMessage struct {
	UUID   string `json:"uuid"`
	Parent string `json:"parent_message_uuid"` // only in newer exports
	Sender string `json:"sender"`
	At     stamp  `json:"created_at"`
	// Text has the thinking in it too, so it serves only in old exports, which have no Content.
	Text    string  `json:"text"`
	Content content `json:"content"`
}

// toolPlaceholder stands in Text for each tool call and result.
var toolPlaceholder = regexp.MustCompile("(```\\s*)?This block is not supported on your current device yet\\.(\\s*```)?")

func isClaudeAI(json string) bool { return gjson.Get(json, "chat_messages").Exists() }

func readClaudeAI(r *reading, in io.Reader) error {
	s := newStream(in)
	return s.eachTop(func() error {
		var t transcript
		var leaf string
		var tree []*branching
		fields := map[string]*string{"uuid": &t.id, "name": &t.title, "current_leaf_message_uuid": &leaf}
		err := s.members(func(name string) error {
			if field := fields[name]; field != nil {
				return s.value(field)
			}
			if name != "chat_messages" {
				return s.SkipValue()
			}
			tree = []*branching{}
			return s.items(func() error {
				var m claudeAIMessage
				if err := s.value(&m); err != nil {
					return err
				}
				tree = append(tree, m.branching(r))
				return r.err
			})
		})
		if err != nil || tree == nil {
			return err
		}
		if isLinked(tree) {
			tree = branchTo(leaf, tree)
		}
		for _, b := range tree {
			t.messages = append(t.messages, b.message)
		}
		r.add(&t)
		return r.err
	})
}

func (m *claudeAIMessage) branching(r *reading) *branching {
	b := &branching{id: m.UUID, parent: m.Parent, message: newMessage("", m.At.time())}
	role := plainRoles[m.Sender]
	if role == "" {
		r.countUnknown(m.Sender)
		return b
	}
	text := m.Content.text("\n\n")
	if !slices.ContainsFunc(m.Content, func(b block) bool { return cmp.Or(b.Type, "text") != "text" }) && text == "" {
		text = toolPlaceholder.ReplaceAllString(m.Text, "")
	}
	b.message = newMessage(r.hold(text), b.At)
	b.Role = role
	return b
}

// isLinked reports whether the messages name their parents. If not, they are simply in order.
func isLinked(tree []*branching) bool {
	ids := map[string]bool{}
	for _, b := range tree {
		ids[b.id] = b.id != ""
	}
	return slices.ContainsFunc(tree, func(b *branching) bool { return ids[b.parent] })
}
