package chat

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/project"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// skew is how far apart a hook's time and a transcript's may be, and still count as the same.
const skew = 15 * time.Second

// neighbours is how many messages on either side of one are compared with it in full.
const neighbours = 16

// Options say how a transcript is stored.
type Options struct {
	// Whole says that the transcript has the chat from its start, as in an import.
	// Otherwise its messages have just been said.
	Whole bool
	// Folder is the transcript's folder, which the caller has looked at before it took the writer's lock.
	Folder project.Folder
	// Secrets removes credentials. It is nil if they are to be kept.
	Secrets *secrets.Filter
	// Purged is what must stay out.
	Purged Purged
}

// Stored counts what Store did.
type Stored struct {
	Chats    int `json:"chats"`    // new ones
	Messages int `json:"messages"` // new ones
	Known    int `json:"known"`    // messages that were there already
	Purged   int `json:"purged"`   // messages that stay out
	Refused  int `json:"refused"`  // transcripts that could not be stored
}

// Add adds other counts to these.
func (s *Stored) Add(other Stored) {
	s.Chats += other.Chats
	s.Messages += other.Messages
	s.Known += other.Known
	s.Purged += other.Purged
	s.Refused += other.Refused
}

// Store adds the messages of a transcript that the memory lacks, and the chat if it is new.
// For a faulty transcript it writes nothing but a warning, so the change can go on with others.
func Store(change *memory.Change, t Transcript, o Options) (Stored, error) {
	s := &storer{Options: o, change: change, id: NodeID(t.ID), client: label(t.Client, o.Secrets), now: change.Now()}
	if flaw := s.flawOf(t); flaw != "" {
		change.Warn("the chat %s was not stored: %s", fault.Quote(s.id), flaw)
		return Stored{Refused: 1}, nil
	}
	s.messages = change.Messages(s.id)
	madeTitle := titleFrom(s.messages)
	store := s.storeCaptured
	if o.Whole {
		store = s.storeWhole
	}
	if err := store(s.prepare(t.Messages)); err != nil || len(s.messages) == 0 {
		return s.counts, err
	}
	if s.counts.Purged > 0 {
		t.Title = "" // its source may have made it from the purged words
	}
	err := s.saveChat(t, madeTitle)
	return s.counts, err
}

// storer stores one transcript.
type storer struct {
	Options
	change     *memory.Change
	id, client string
	now        moment.Time
	// messages are those that the chat has, in order.
	messages []*graph.Node
	// repeatsUntil is the value for graph.RepeatsKey, if this transcript has shown one.
	repeatsUntil moment.Time
	// origins are the ids of the chats that it repeats. What was purged from them stays out of this one too.
	origins []string
	counts  Stored
}

// incoming is a message on its way in. Its Text is clean, and its At is as the source gave it.
type incoming struct {
	Message
	words words
	place int // in the transcript
	// time is At made usable: it is never zero, in the future, or before that of the message before.
	time moment.Time
	// node is the stored message that it has proved to be.
	node *graph.Node
	// repeated says that its words are stored as a part of another message or chat.
	repeated bool
	// purged says that it is the copy of a message of a purged chat.
	purged bool
}

func (m *incoming) isNew() bool { return m.node == nil && !m.repeated }

func (s *storer) flawOf(t Transcript) string {
	if strings.TrimSpace(t.ID) == "" {
		return "it has no id"
	}
	if n := s.change.Node(s.id); n != nil && n.Type != graph.Chat {
		return "a node of type " + fault.Quote(n.Type) + " has its id"
	}
	for _, m := range t.Messages {
		if m.Role != graph.RoleUser && m.Role != graph.RoleAssistant {
			return "a message has the role " + fault.Quote(s.Secrets.Text(m.Role)) + ", not user or assistant"
		}
	}
	return ""
}

// prepare cleans the messages, and drops those of which nothing is left.
func (s *storer) prepare(messages []Message) (prepared []*incoming) {
	messages = lists.Map(messages, func(m Message) Message {
		if m.At.Std().Year() <= 1 { // Go and .NET write the year 1 for "no time"
			m.At = 0
		}
		return m
	})
	latest := s.now
	if i := slices.IndexFunc(messages, s.isDated); i >= 0 {
		latest = messages[i].At
	}
	for place, m := range messages {
		if s.isDated(m) {
			latest = max(latest, m.At)
		}
		m.Text = Clean(m.Text, s.Secrets)
		if m.Text != "" {
			prepared = append(prepared, &incoming{Message: m, words: words{m.Role, squeeze(m.Text)}, place: place, time: latest})
		}
	}
	return prepared
}

// isDated reports whether a message has a time that can be true.
func (s *storer) isDated(m Message) bool { return m.At != 0 && m.At <= s.now }

// add stores a new message, unless it was purged: then it returns nil. captured is zero for an import.
func (s *storer) add(m *incoming, at, captured moment.Time) (*graph.Node, error) {
	isPurgedFrom := func(chatID string) bool { return s.Purged.Blocks(chatID, m.Message) }
	if m.purged || isPurgedFrom(s.id) || slices.ContainsFunc(s.origins, isPurgedFrom) {
		s.counts.Purged++
		return nil, nil
	}
	id := m.ID
	if id == "" || !isFree(s.change, id, s.Secrets) {
		id = messageID(s.change, s.id, m)
	}
	if m.ID != "" && id != m.ID {
		s.change.Warn("the message id %s is taken or can't be used, so that message is %s", fault.Quote(s.Secrets.Text(m.ID)), id)
	}
	properties := withTime(rawjson.Empty.With("role", rawjson.String(m.Role)), graph.CapturedKey, captured).With("text", rawjson.String(m.Text))
	n, err := s.change.SaveNode(graph.Node{ID: id, Type: graph.Message, Properties: properties, Validity: graph.Validity{ValidFrom: at}})
	if err != nil {
		return nil, err
	}
	s.counts.Messages++
	return n, link(s.change, id, graph.MessageOf, s.id)
}

// timeIn reads a hidden time of a node, which may be nil. It is zero if there is none.
func timeIn(n *graph.Node, key string) moment.Time {
	if n == nil {
		return 0
	}
	t, _ := strconv.ParseInt(string(n.Properties.Get(key)), 10, 64)
	return moment.Time(t)
}

func withTime(properties rawjson.Object, key string, t moment.Time) rawjson.Object {
	if t == 0 {
		return properties
	}
	return properties.With(key, rawjson.Value(strconv.FormatInt(int64(t), 10)))
}

func capturedAt(n *graph.Node) moment.Time { return timeIn(n, graph.CapturedKey) }

// apart returns how far two times are from each other.
func apart(a, b moment.Time) time.Duration { return a.Std().Sub(b.Std()).Abs() }

// firstFrom returns the index of the first item whose time is t or later. The items are in order of time.
func firstFrom[T any](items []T, t moment.Time, timeOf func(T) moment.Time) int {
	i, _ := slices.BinarySearchFunc(items, t, func(item T, t moment.Time) int { return cmp.Compare(timeOf(item), t) })
	return i
}

// within is items[from:to] for bounds that may lie outside.
func within[T any](items []T, from, to int) []T {
	return items[min(max(from, 0), len(items)):min(max(to, 0), len(items))]
}
