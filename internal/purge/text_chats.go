package purge

import (
	"slices"

	"loregraph/internal/chat"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// chatProperties replaces the text in a chat or a message. It spares the keys, the role and the times, which Loregraph wrote.
func (x *textEraser) chatProperties(properties rawjson.Object) rawjson.Object {
	members := properties.Members()
	for i, m := range members {
		if !slices.Contains(chat.PropertyKeys(), m.Key) {
			members[i].Key = x.Text(m.Key)
		}
		isRole := m.Key == "role" && (m.Value.Text() == graph.RoleUser || m.Value.Text() == graph.RoleAssistant)
		if !isRole && m.Key != graph.CapturedKey && m.Key != graph.RepeatsKey {
			members[i].Value = x.json(m.Value)
		}
	}
	return rawjson.NewObject(members...)
}

// markChats leaves marks for all in the chats that held the text, or the next import would bring it back.
func (x *textEraser) markChats(t *chatRecords) {
	for inst := range t.chats {
		if x.isIn(inst.id) {
			x.add(chat.WholeMark(inst.id))
		}
		if slices.ContainsFunc(t.titles[inst.id], x.isIn) {
			x.add(chat.TitleMark(inst.id))
		}
	}
	for _, m := range t.messages {
		text := m.Text("text")
		if !x.isIn(text) {
			continue
		}
		left := x.Text(text)
		x.add(chat.TextMarks(m.chat, m.Node, left)...)
		// A title that was cut from the message may end in half of the text.
		if slices.ContainsFunc(t.titles[m.chat], func(title string) bool { return quotes(title, text) && !quotes(x.Text(title), left) }) {
			x.untitled[m.chat], x.changed[m.chat] = true, true
			x.add(chat.TitleMark(m.chat))
		}
	}
}

// summariseChanged lists the nodes that held the text. Messages may be thousands, so it names their chats.
func (x *textEraser) summariseChanged(s *Summary, t *chatRecords) {
	for id := range x.changed {
		if m := t.current[id]; m != nil && m.chat != "" {
			s.Messages++
			s.InChats = append(s.InChats, x.id(m.chat))
		} else {
			s.Changed = append(s.Changed, x.id(id))
		}
	}
	slices.Sort(s.Changed)
	s.InChats = lists.SortedSet(s.InChats)
}
