package purge

import (
	"maps"
	"slices"

	"loregraph/internal/chat"
	"loregraph/internal/lists"
)

// chatPurge is what the purge of a chat or a message learns from the memory, and applies to the backups too.
type chatPurge struct {
	marks
	untitled untitled
	keys     map[string][]string // chat.Key of the messages that are erased by themselves, by chat
	repeats  map[instance]bool   // live messages that say the same, and stay
}

func newChatPurge() chatPurge {
	return chatPurge{marks: marks{}, untitled: untitled{}, keys: map[string][]string{}, repeats: map[instance]bool{}}
}

// extend adds to the instances the messages of the chats among them. To a message it adds its
// copies: one that was deleted and then imported again has left its text under another id.
// alive is nil for a backup.
func (p chatPurge) extend(instances map[instance]bool, t *chatRecords, alive map[instance]bool) {
	whole := t.chatsAmong(instances)
	for id := range whole {
		p.add(chat.WholeMark(id))
	}
	for inst := range instances {
		if m := t.messages[inst]; m != nil && !whole[m.chat] {
			p.keys[m.chat] = append(p.keys[m.chat], chat.Key(m.Node))
		}
	}
	for inst, m := range t.messages {
		switch {
		case whole[m.chat]:
			instances[inst] = true
			p.add(chat.CopyMark(m.Node))
		case p.keys[m.chat] == nil || !slices.Contains(p.keys[m.chat], chat.Key(m.Node)) || p.repeats[inst]:
		case alive[inst] && !instances[inst]:
			p.repeats[inst] = true
		default:
			instances[inst] = true
			p.add(chat.MessageMarks(m.chat, m.Node)...)
			if t.madeTitle(m) {
				p.untitled[m.chat] = true
				p.add(chat.TitleMark(m.chat))
			}
		}
	}
}

// summarise tells of the chats and messages among the instances.
func (p chatPurge) summarise(s *Summary, instances map[instance]bool, t *chatRecords) {
	whole, messages := t.chatsAmong(instances), map[string]bool{}
	for inst := range instances {
		if m := t.messages[inst]; m != nil {
			messages[m.ID] = true
			if !whole[m.chat] && m.chat != "" {
				s.InChats = append(s.InChats, m.chat)
			}
		}
	}
	s.WholeChat, s.Messages, s.InChats = len(whole) > 0, len(messages), lists.SortedSet(s.InChats)
	s.Repeats = len(p.repeats)
	s.Nodes = slices.DeleteFunc(s.Nodes, func(id string) bool { return messages[id] })
	s.Changed = slices.DeleteFunc(s.Changed, func(id string) bool { return p.untitled[id] })
	s.LostTitle = slices.ContainsFunc(slices.Collect(maps.Keys(p.untitled)), func(id string) bool { return len(t.titles[id]) > 0 })
}
