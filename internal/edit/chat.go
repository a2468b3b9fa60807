package edit

import (
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// Chats are the record of what was said, and facts cite them as evidence. So
// they may be labelled, named and deleted, but not rewritten.

// checkChatEdit refuses a new version of a chat or a message that differs in more than its labels and a chat's title.
func checkChatEdit(old, n *graph.Node) error {
	if !old.IsChatOrMessage() {
		return nil
	}
	before, after := old.Properties, n.Properties
	allowed := "labels"
	if old.Type == graph.Chat {
		if title := after.Get("title"); title != "" && title.Kind() != rawjson.KindString {
			return fault.InField(fault.Invalid("a chat's title is text. Give a string, or remove it"),
				"properties.title", "A chat's title must be text.")
		}
		before, after = before.Without("title"), after.Without("title")
		allowed = "labels and its title"
	}
	if n.Validity != old.Validity || !rawjson.Equal(rawjson.Value(before), rawjson.Value(after)) {
		return fault.ForPerson(fault.Invalid("%s is the record of what was said, so only its %s can change. Store a correction with remember, or delete it with delete_node", fault.Quote(old.ID), allowed),
			"This is the record of what was said, so only its %s can change. Add a fact to correct it.", allowed)
	}
	return nil
}

// checkChatEdge refuses to change or delete an edge that holds a chat together.
func checkChatEdge(e *graph.Edge) error {
	if e.Type != graph.MessageOf && e.Type != graph.HeldIn {
		return nil
	}
	return fault.ForPerson(fault.Invalid("edge %s records where something was said, so it stays as it is. It goes when %s is deleted with delete_node", fault.Quote(e.ID), fault.Quote(e.SourceID)),
		"This link records where something was said, so it goes only with its chat or message.")
}

// warnOfChats says what the deletion of a node means for chats. Call it before the node goes.
func warnOfChats(c *memory.Change, n *graph.Node) {
	const comesBack = "An import of the client's transcript would bring it back; only the command loregraph purge erases it for good"
	const plainComesBack = "Importing the same transcript would bring it back. Erasing it for good keeps it out."
	switch n.Type {
	case graph.Chat:
		c.WarnAs(plainComesBack,
			"the chat's messages (%d) are deleted with it. %s", len(c.Messages(n.ID)), comesBack)
	case graph.Message:
		c.WarnAs(plainComesBack,
			"the message is deleted. %s", comesBack)
	default:
		if held := lists.Filter(c.In(n.ID), func(e *graph.Edge) bool { return e.Type == graph.HeldIn }); len(held) > 0 {
			c.WarnAs("", "the chats that were held in it (%d) remain, and now have no project", len(held))
		}
	}
}

// dropTitleFrom takes the title from a chat if it is the start of a message that is being deleted.
// A title from further on in the message may be a person's own, and stays.
func dropTitleFrom(c *memory.Change, message *graph.Node) error {
	old := c.Node(c.ChatIDOf(message.ID))
	if old == nil || IndexOfTitle(message.Text("text"), old.Text("title")) != 0 {
		return nil
	}
	chat := *old
	chat.Properties, chat.UpdatedAt = chat.Properties.Without("title"), c.Now()
	_, err := c.SaveNode(chat)
	return err
}

// IndexOfTitle is 0 if a text starts with a title, more if it has the title further on, and else -1.
// The title may be cut short, and spaced in another way.
func IndexOfTitle(text, title string) int {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	title = strings.TrimRight(squeeze(title), ".…")
	if title == "" {
		return -1
	}
	return strings.Index(squeeze(text), title)
}
