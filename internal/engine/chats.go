package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"loregraph/internal/chat"
	"loregraph/internal/edit"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/project"
	"loregraph/internal/rawjson"
	"loregraph/internal/shrink"
)

// The operations with which a person lists and reads chats. A model reads them through GetNode.
var (
	Chats    = operation(Traits{Name: "chats", Operator: true}, (*call).chats)
	ReadChat = operation(Traits{Name: "read_chat", Operator: true}, (*call).readChat)
)

// ChatsRequest says which chats to list. The period keeps those in which something was said then.
type ChatsRequest struct {
	// Within is the id of a project, and InFolder asks for that of the caller's folder.
	Within   string `json:"within"`
	InFolder bool   `json:"in_folder"`
	Client   string `json:"client"`
	Limit    int    `json:"limit" arg:"min=1"`
	Offset   int    `json:"offset" arg:"min=0"`
	Period
}

// ChatsReply is a page of chats. The one with the latest message is first.
type ChatsReply struct {
	Chats []Chat `json:"chats"`
	Place
}

// Chat is a chat in a few words.
type Chat struct {
	ID        string      `json:"id"`
	Title     string      `json:"title,omitempty"`
	Client    string      `json:"client,omitempty"`
	Project   string      `json:"project,omitempty"`
	Messages  int         `json:"messages"`
	StartedAt moment.Time `json:"started_at"`
	LastAt    moment.Time `json:"last_at"`
}

// Message is one thing said in a chat.
type Message struct {
	ID     string      `json:"id"`
	Role   string      `json:"role"`
	At     moment.Time `json:"at"`
	Text   string      `json:"text"`
	Length int         `json:"length,omitempty" doc:"Of the whole text in characters, if this is only its start"`
}

func (c *call) chats(req ChatsRequest) (reply ChatsReply, err error) {
	period, err := req.span()
	if err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		within, err := c.chosenProject(v, req)
		if err != nil {
			return err
		}
		var all []Chat
		clients := map[string]bool{}
		for _, n := range chat.All(v.state) {
			messages := v.messagesOf(n)
			shown := v.showChat(n, messages)
			clients[shown.Client] = true
			isInPeriod := req.Period == Period{} || slices.ContainsFunc(messages, func(m *graph.Node) bool { return period.Covers(m.ValidFrom) })
			if isInPeriod && (within == nil || shown.Project == within.ID) && (req.Client == "" || shown.Client == req.Client) {
				all = append(all, shown)
			}
		}
		if req.Client != "" && len(clients) > 0 && !clients[req.Client] {
			c.warn("no chat was held in %s. There are chats of these clients: %s", fault.Quote(req.Client), strings.Join(lists.Map(slices.Sorted(maps.Keys(clients)), fault.Quote), ", "))
		}
		slices.SortFunc(all, func(a, b Chat) int { return cmp.Or(cmp.Compare(b.LastAt, a.LastAt), cmp.Compare(a.ID, b.ID)) })
		page, _ := pageOf(all, req.Offset, req.Limit)
		reply = ChatsReply{orEmpty(page), placeOf(req.Offset, len(page), len(all))}
		return nil
	})
	return reply, err
}

// chosenProject returns the project to which a list keeps, or nil.
func (c *call) chosenProject(v view, req ChatsRequest) (*graph.Node, error) {
	switch {
	case req.Within != "":
		if n := v.Node(c.resolve(v, req.Within)); n != nil {
			return n, nil
		}
		return nil, edit.NoNode(req.Within)
	case req.InFolder:
		if n := project.Of(v.state, c.folder()); n != nil {
			return n, nil
		}
		return nil, fault.New(fault.NotFound, "the memory has no project for the folder %s. Leave --project out to list all chats", fault.Quote(c.who.ProjectFolder))
	}
	return nil, nil
}

// ReadChatRequest names a chat, by its own id or its source's, or a message.
type ReadChatRequest struct {
	ID string `json:"id" arg:"required,literal"`
	// Without a Limit, a chat is read to its end, and a message with those around it.
	Limit  int  `json:"limit" arg:"min=0"`
	Offset *int `json:"offset" arg:"min=0"`
}

// ReadChatReply has messages in full.
type ReadChatReply struct {
	Chat     Chat      `json:"chat"`
	Messages []Message `json:"messages"`
	Place
}

func (c *call) readChat(req ReadChatRequest) (reply ReadChatReply, err error) {
	err = c.read(When{}, func(v view) error {
		n := cmp.Or(v.Node(chat.NodeID(req.ID)), v.Node(req.ID))
		if v.Node(req.ID).IsChatOrMessage() {
			n = v.Node(req.ID)
		}
		own := v.chatAt(n)
		if own == nil {
			return fault.New(fault.NotFound, "there is no chat or message %s. %s lists the chats", fault.Quote(req.ID), fault.Command("chats"))
		}
		all := v.messagesOf(own)
		offset, count := stretchAt(all, n, req.Offset)
		page, _ := pageOf(all, offset, cmp.Or(req.Limit, count))
		reply = ReadChatReply{v.showChat(own, all), each(page, showMessage), placeOf(offset, len(page), len(all))}
		return nil
	})
	return reply, err
}

// chatAt returns a node if it is a chat, its chat if it is a message, or else nil.
func (v view) chatAt(n *graph.Node) *graph.Node {
	switch {
	case !n.IsChatOrMessage():
		return nil
	case n.Type == graph.Message:
		return v.ChatOf(n)
	}
	return n
}

func (v view) messagesOf(n *graph.Node) []*graph.Node { return lists.Filter(v.Messages(n), v.Shows) }

// stretchAt returns which of a chat's messages to read: those from an offset on if one is
// given, or else those around n if it is one of them, or else all.
func stretchAt(messages []*graph.Node, n *graph.Node, from *int) (offset, count int) {
	const around = 3
	if from != nil {
		return *from, len(messages)
	}
	if i := slices.Index(messages, n); i >= 0 {
		return max(0, i-around), min(i, around) + 1 + around
	}
	return 0, len(messages)
}

func (v view) showChat(n *graph.Node, messages []*graph.Node) Chat {
	shown := Chat{ID: n.ID, Title: n.Text("title"), Client: n.Text("client"), Messages: len(messages), StartedAt: n.ValidFrom, LastAt: n.ValidFrom}
	if len(messages) > 0 {
		shown.LastAt = messages[len(messages)-1].ValidFrom
	}
	if own := v.ProjectOfChat(n); own != nil {
		shown.Project = own.ID
	}
	return shown
}

func showMessage(n *graph.Node) Message {
	return Message{ID: n.ID, Role: n.Text("role"), At: n.ValidFrom, Text: n.Text("text")}
}

// includeChat adds the chat of a node that is one or is in one, and if asked as many messages as fit the reply.
func (c *call) includeChat(v view, n *graph.Node, req GetNodeRequest, reply *GetNodeReply) {
	own := v.chatAt(n)
	if own == nil {
		return
	}
	all := v.messagesOf(own)
	reply.Chat = new(v.showChat(own, all))
	if !req.wantsMessages() {
		return
	}
	// Seven messages of the longest kind must fit, so that one is never missing from those around it.
	const mostMessages, forTheRest, perMessage = 50, 8000, 120
	room := ReplyLimit(c.who) - forTheRest
	longest := room/8 - perMessage
	offset, count := stretchAt(all, n, req.Offset)
	page, _ := pageOf(all, offset, min(count, mostMessages))
	reply.Messages = []Message{}
	for _, message := range page {
		m := showMessage(message)
		if start := shrink.Text(m.Text, longest); start != m.Text {
			m.Text, m.Length = start, utf8.RuneCountInString(m.Text)
		}
		room -= len(rawjson.String(m.Text)) + len(rawjson.String(m.ID)) + perMessage
		if room < 0 {
			break
		}
		reply.Messages = append(reply.Messages, m)
	}
	reply.Place = new(placeOf(offset, len(reply.Messages), len(all)))
	if slices.ContainsFunc(reply.Messages, func(m Message) bool { return m.Length > 0 }) {
		c.warnTruncated(`a message with a length was shortened; get_node {id, property: "text"} with its id pages through it`)
	}
}
