package chat

import (
	"cmp"
	"strings"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/project"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// saveChat stores the chat's node if it is new or has learned something, which after its first turn it seldom has.
// madeTitle is what titleFrom gave for the messages that it had before. Any other title stays, since a person may have set it.
func (s *storer) saveChat(t Transcript, madeTitle string) error {
	old := s.change.Node(s.id)
	n := *cmp.Or(old, &graph.Node{ID: s.id, Type: graph.Chat, Properties: rawjson.Empty})
	set := func(key, value string) {
		if value != "" {
			n.Properties = n.Properties.With(key, rawjson.String(value))
		}
	}
	set("client", cmp.Or(n.Text("client"), s.client))
	if title := n.Text("title"); (title == "" || title == madeTitle) && !s.Purged.BlocksTitle(s.id) {
		set("title", cmp.Or(label(t.Title, s.Secrets), titleFrom(s.messages)))
	}
	if n.Text("folder") == "" {
		const longestPath = 4096
		set("folder", shorten(s.Secrets.Text(validText(t.Folder)), longestPath))
		if err := s.linkProject(); err != nil {
			return err
		}
	}
	n.Properties = withTime(n.Properties, graph.RepeatsKey, s.repeatsUntil)
	n.ValidFrom = s.messages[0].ValidFrom
	switch {
	case old == nil:
		s.counts.Chats++
	case n == *old:
		return nil
	default:
		n.UpdatedAt = s.change.Now()
	}
	_, err := s.change.SaveNode(n)
	return err
}

// linkProject ties the chat to the project of its folder. As for a fact, a repository with no node gets one.
func (s *storer) linkProject() error {
	if s.Folder.Path == "" {
		return nil
	}
	draft := project.DraftFor(s.change, s.Folder, func(id string) bool { return edit.Current(s.change, id) != nil })
	if draft.Node == nil || len(s.change.Between(s.id, draft.Node.ID)) > 0 {
		return nil
	}
	if err := draft.Save(s.change); err != nil {
		return err
	}
	return link(s.change, s.id, graph.HeldIn, draft.Node.ID)
}

// titleFrom returns the title of a chat whose source gives it none: the start of its opening prompt.
func titleFrom(messages []*graph.Node) string {
	const longest = 80
	if n := Opening(messages); n != nil {
		return shorten(oneLine(n.Text("text")), longest)
	}
	return ""
}

// Opening returns the first prompt among some messages, or nil. If that says
// as little as "hi", and the second prompt says more, it returns the second.
func Opening(messages []*graph.Node) (first *graph.Node) {
	const greeting = 8 // bytes
	for _, n := range messages {
		switch {
		case n.Text("role") != graph.RoleUser:
		case len(n.Text("text")) > greeting:
			return n
		case first != nil:
			return first
		default:
			first = n
		}
	}
	return first
}

// label cleans a title or a name.
func label(text string, filter *secrets.Filter) string {
	const longest = 200
	return shorten(oneLine(Clean(text, filter)), longest)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// shorten cuts a text to about so many characters. It cuts between words
// where it can, since a purge would not find the first half of a secret.
func shorten(text string, most int) string {
	for i := range text {
		if most == 0 {
			if space := strings.LastIndexByte(text[:i+1], ' '); space > 0 {
				return text[:space] + "…"
			}
			return text[:i] + "…"
		}
		most--
	}
	return text
}
