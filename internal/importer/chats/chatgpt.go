package chats

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/graph"
)

// chatGPTNode is an entry of a conversation's mapping, which is a tree with a branch for each edit and retry.
type chatGPTNode struct {
	Parent  string `json:"parent"`
	Message struct {
		Author struct {
			Role string `json:"role"`
		} `json:"author"`
		At      stamp `json:"create_time"`
		Content struct {
			Type  string  `json:"content_type"`
			Parts content `json:"parts"`
		} `json:"content"`
		Recipient string `json:"recipient"`
		Channel   string `json:"channel"`
		EndsTurn  bool   `json:"end_turn"`
		Metadata  struct {
			IsHidden       bool `json:"is_visually_hidden_from_conversation"`
			IsInstructions bool `json:"is_user_system_message"`
			IsPreamble     bool `json:"is_thinking_preamble_message"`
		} `json:"metadata"`
	} `json:"message"`
}

// branching is a message in a tree. Its Role is empty if it has nothing to keep.
type branching struct {
	message
	id, parent         string
	usesTool, endsTurn bool
}

// branchTo returns the messages from the root to a leaf. With no such leaf, it takes the latest message.
func branchTo(leaf string, tree []*branching) (branch []*branching) {
	byID := map[string]*branching{}
	var latest *branching
	for _, b := range tree {
		byID[b.id] = b
		if latest == nil || b.At >= latest.At {
			latest = b
		}
	}
	for b := cmp.Or(byID[leaf], latest); b != nil; b = byID[b.parent] {
		delete(byID, b.id) // so that a loop ends
		branch = append(branch, b)
	}
	slices.Reverse(branch)
	return branch
}

func isChatGPT(json string) bool {
	has := func(key string) bool { return gjson.Get(json, key).Exists() }
	return has("mapping") && (has("current_node") || has("create_time") || has("conversation_id") || has("mapping.*.message"))
}

func readChatGPT(r *reading, in io.Reader) error {
	s := newStream(in)
	return s.eachTop(func() error {
		var t transcript
		var id, leaf string
		var began stamp
		var tree []*branching
		fields := map[string]any{"conversation_id": &t.id, "id": &id, "title": &t.title, "current_node": &leaf, "create_time": &began}
		err := s.members(func(name string) error {
			if field := fields[name]; field != nil {
				return s.value(field)
			}
			if name != "mapping" {
				return s.SkipValue()
			}
			return s.members(func(id string) error {
				var node chatGPTNode
				err := s.value(&node)
				tree = append(tree, node.branching(r, id))
				return cmp.Or(err, r.err)
			})
		})
		if err != nil || tree == nil {
			return err
		}
		t.id = cmp.Or(t.id, id)
		at, hasUsedTool := began.time(), false
		for _, b := range branchTo(leaf, tree) {
			at = cmp.Or(b.At, at)
			b.At = at
			switch {
			case b.Role == graph.RoleUser:
				t.prompt(b.message)
			case b.Role == graph.RoleAssistant && hasUsedTool:
				t.reply(b.message)
			case b.Role == graph.RoleAssistant:
				t.replyMore(b.message)
			}
			hasUsedTool = b.usesTool || hasUsedTool && b.Role == ""
			if b.endsTurn {
				t.endTurn()
			}
		}
		r.add(&t)
		return r.err
	})
}

func (n *chatGPTNode) branching(r *reading, id string) *branching {
	m := &n.Message
	b := &branching{id: id, parent: n.Parent, usesTool: m.Author.Role == "tool" || cmp.Or(m.Recipient, "all") != "all"}
	isShown := !b.usesTool && !m.Metadata.IsHidden && !m.Metadata.IsInstructions && !m.Metadata.IsPreamble && cmp.Or(m.Channel, "final") == "final"
	var text string
	switch kind := m.Content.Type; {
	case !isShown || m.Author.Role == "" || m.Author.Role == "system":
	case m.Author.Role != graph.RoleUser && m.Author.Role != graph.RoleAssistant:
		r.countUnknown(m.Author.Role)
	case kind == "text" || kind == "multimodal_text" || kind == "":
		text = withoutMarks(m.Content.Parts.text("\n"))
		if text != "" || m.Author.Role == graph.RoleUser {
			b.Role, b.endsTurn = m.Author.Role, m.EndsTurn
		}
	case !slices.Contains([]string{"code", "thoughts", "reasoning_recap", "user_editable_context", "model_editable_context", "system_error"}, kind):
		r.countUnknown(kind)
	}
	b.Text, b.At = r.hold(text), m.At.time()
	return b
}

// chatGPTMark matches the codes that ChatGPT's page shows as citations, links and cards.
var chatGPTMark = regexp.MustCompile(`\x{E200}[^\x{E201}]*\x{E201}|[\x{E203}\x{E204}\x{E206}]|【[^】†]*†[^】]*】`)

// withoutMarks keeps of each mark the words that were a part of the sentence.
func withoutMarks(text string) string {
	if strings.ContainsAny(text, "\uE200\uE203\uE204\uE206†") {
		text = chatGPTMark.ReplaceAllStringFunc(text, func(mark string) string {
			fields := append(strings.Split(strings.Trim(mark, "\uE200\uE201"), "\uE202"), "")
			switch {
			case strings.HasSuffix(fields[0], "entity") && strings.HasPrefix(fields[1], "["):
				return gjson.Get(fields[1], "1").Str // such as ["city","Lisbon","capital of Portugal"]
			case fields[0] == "entity" || fields[0] == "url" || fields[0] == "link_title":
				return fields[1]
			}
			return ""
		})
	}
	return strings.TrimSpace(text)
}
