package purge

import (
	"maps"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
)

// chatRecords knows every chat and message in the records, live or deleted.
type chatRecords struct {
	chats    map[instance]bool
	titles   map[string][]string // all that a chat has had, by its id
	messages map[instance]*message
	current  map[string]*message // while reading: each message by its id
}

// message is the first version of one. Its role and text are those of every later one.
type message struct {
	*graph.Node
	chat string
}

func newChatRecords() *chatRecords {
	return &chatRecords{chats: map[instance]bool{}, titles: map[string][]string{}, messages: map[instance]*message{}, current: map[string]*message{}}
}

func (t *chatRecords) read(c *datastore.Record) {
	for _, p := range c.Nodes {
		switch n := p.Latest(); n.Type {
		case graph.Chat:
			t.chats[instanceOf(n)] = true
			if title := n.Text("title"); title != "" && !slices.Contains(t.titles[n.ID], title) {
				t.titles[n.ID] = append(t.titles[n.ID], title)
			}
		case graph.Message:
			if t.messages[instanceOf(n)] == nil {
				t.messages[instanceOf(n)] = &message{Node: n}
			}
			t.current[n.ID] = t.messages[instanceOf(n)]
		}
	}
	for _, p := range c.Edges {
		if e := p.After; e != nil && e.Type == graph.MessageOf && t.current[e.SourceID] != nil {
			t.current[e.SourceID].chat = e.TargetID
		}
	}
}

// chatsAmong returns the ids of the instances that are chats.
func (t *chatRecords) chatsAmong(instances map[instance]bool) map[string]bool {
	ids := map[string]bool{}
	for inst := range instances {
		if t.chats[inst] {
			ids[inst.id] = true
		}
	}
	return ids
}

// madeTitle reports whether the title of a chat may come from a message: the title
// quotes it, or it is the first prompt, which clients sum up in words of their own.
func (t *chatRecords) madeTitle(m *message) bool {
	if slices.ContainsFunc(t.titles[m.chat], func(title string) bool { return quotes(title, m.Text("text")) }) {
		return true
	}
	for _, other := range t.messages {
		if other.chat == m.chat && other.Text("role") == graph.RoleUser && graph.CompareMessages(other.Node, m.Node) < 0 {
			return false
		}
	}
	return m.Text("role") == graph.RoleUser
}

// quotes reports whether a title is a piece of a text.
func quotes(title, text string) bool { return edit.IndexOfTitle(text, title) >= 0 }

// untitled are the ids of the chats whose titles are erased.
type untitled map[string]bool

// from returns a version of a node less an erased title.
func (ids untitled) from(n *graph.Node) *graph.Node {
	if n.Type != graph.Chat || !ids[n.ID] || n.Properties.Get("title") == "" {
		return n
	}
	left := *n
	left.Properties = n.Properties.Without("title")
	return &left
}

// marks are those of one purge, by key. The memory gets them all, since a
// backup may hold a chat that a restore has taken from the memory.
type marks map[string]datastore.Extra

func (set marks) add(entries ...datastore.Extra) {
	for _, entry := range entries {
		set[entry.Key] = entry
	}
}

func (set marks) Marks() []datastore.Extra {
	return lists.Map(slices.Sorted(maps.Keys(set)), func(key string) datastore.Extra { return set[key] })
}

// marksOnly is a purge that erases nothing, and only leaves marks in the memory.
type marksOnly struct {
	unchangedText
	entries []datastore.Extra
	planned bool
}

// NewMarksOnly returns the purge that leaves the marks of another, which found something in backups alone.
func NewMarksOnly(entries []datastore.Extra) memory.Planner { return &marksOnly{entries: entries} }

func (p *marksOnly) Plan(datastore.Holdings) (datastore.Eraser, error) {
	if p.planned {
		return nil, nil
	}
	p.planned = true
	return p, nil
}

func (*marksOnly) Node(n *graph.Node) *graph.Node { return n }
func (*marksOnly) Edge(e *graph.Edge) *graph.Edge { return e }
func (*marksOnly) Keeps(datastore.Extra) bool     { return true }
func (p *marksOnly) Marks() []datastore.Extra     { return p.entries }
