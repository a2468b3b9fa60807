package merge

import (
	"slices"

	"loregraph/internal/chat"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// Two memories that have stored one chat agree on its id, but not always on those of its messages.

// chatPairs is what becomes of the chats and messages of another memory, by their ids in the batch.
type chatPairs struct {
	purged  chat.Purged
	ours    map[string]*graph.Node // those that this memory has
	leftOut map[string]bool        // those that were purged here
}

// pairChats pairs the chats and messages of the batch with ours, and leaves out the purged ones.
func (w *writer) pairChats(purged chat.Purged) {
	w.chats = chatPairs{purged, map[string]*graph.Node{}, map[string]bool{}}
	chatOf := map[string]string{}
	for _, e := range w.Edges {
		if e.Verbatim && e.Type == graph.MessageOf {
			chatOf[e.SourceID] = e.TargetID
		}
	}
	unpaired := map[string][]*graph.Node{} // by chat
	for i := range w.Nodes {
		in := &w.Nodes[i]
		if !in.Verbatim || !in.IsChatOrMessage() {
			continue
		}
		old, chatID := w.c.Node(in.ID), chatOf[in.ID]
		switch {
		case old != nil && old.Type == in.Type && (in.Type == graph.Chat || old.CreatedAt == in.CreatedAt || len(w.c.Between(old.ID, chatID)) > 0):
			w.chats.ours[in.ID] = old
		case purged.BlocksChat(in.ID), purged.BlocksNode(chatID, &in.Node):
			w.chats.leftOut[in.ID] = true
		case in.Type == graph.Message:
			unpaired[chatID] = append(unpaired[chatID], &in.Node)
		}
	}
	for chatID, theirs := range unpaired {
		w.pairMessages(chatID, theirs)
	}
	if count := len(w.chats.leftOut); count > 0 {
		w.report.Note("chats and messages that were purged here stay out: %d", count)
	}
}

// pairMessages pairs messages of one chat by what they say.
func (w *writer) pairMessages(chatID string, theirs []*graph.Node) {
	unpaired := slices.DeleteFunc(w.c.Messages(chatID), func(n *graph.Node) bool { return w.chats.ours[n.ID] == n })
	slices.SortFunc(theirs, graph.CompareMessages)
	for n, ours := range chat.Match(unpaired, theirs) {
		w.chats.ours[n.ID], w.moved[n.ID] = ours, ours.ID
	}
}

// combineChatOrMessage gives our chat or message the labels of theirs, and a chat the title and
// the earlier start that it lacks. All else is the record of what was said, and stays.
func (w *writer) combineChatOrMessage(id string, theirs graph.Node) error {
	old := w.c.Node(id)
	next := *old
	next.Labels = edit.JoinLabels(old.Labels, theirs.Labels)
	if old.Type == graph.Chat {
		if title := theirs.Properties.Get("title"); title != "" && old.Properties.Get("title") == "" {
			next.Properties = old.Properties.With("title", title)
		}
		if theirs.ValidFrom != 0 {
			next.ValidFrom = min(old.ValidFrom, theirs.ValidFrom)
		}
	}
	w.report.Merged++
	if next == *old {
		return nil
	}
	next.UpdatedAt = w.c.Now()
	_, err := w.c.SaveNode(next)
	return err
}

// adaptToChats takes a purged title from a chat, and lets a fact cite a message by the id that it has here.
func (w *writer) adaptToChats(n *graph.Node) {
	switch {
	case n.Type == graph.Chat && w.chats.purged.BlocksTitle(n.ID):
		n.Properties = n.Properties.Without("title")
	case n.Type == graph.Fact:
		if cited := w.c.Node(w.moved[n.Text("source")]); cited.IsChatOrMessage() {
			n.Properties = n.Properties.With("source", rawjson.String(cited.ID))
		}
	}
}

// hasPlace reports whether an edge gives a chat to a message, or a project to a chat, that has one here.
func (w *writer) hasPlace(e *graph.Edge) bool {
	ours := w.chats.ours[e.SourceID]
	if ours == nil || (e.Type != graph.MessageOf && e.Type != graph.HeldIn) {
		return false
	}
	return slices.ContainsFunc(w.c.Out(ours.ID), func(old *graph.Edge) bool { return old.Type == e.Type })
}
