package chat

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"loregraph/datastore"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/secrets"
)

// A client's transcript still has what a purge has erased here. So a purge leaves
// marks, by which Store knows it again. A mark's key is CHAT/KIND/DETAIL, where
// CHAT is a hash of the chat's id. These are the kinds.
const (
	wholeChat     = "chat"
	lostTitle     = "title"
	oneMessage    = "message" // DETAIL is a hash of its role and text
	replyEnd      = "reply"   // DETAIL is as for oneMessage, and the value is an ending
	textFrame     = "frame"   // DETAIL is a hash of the message's id, and the value is a frame
	framedBytes   = "length"  // DETAIL is the length that a message with a frame had
	copiedMessage = "copy"    // CHAT is that of anyChat, and DETAIL is a minute and a hash
)

// Purged tells which chats and messages were purged, and so must not be stored again. Its zero value blocks nothing.
type Purged struct {
	marks map[string]bool       // by key
	chats map[string]markValues // by CHAT, for each chat that has any mark
}

type markValues struct {
	endings []ending
	frames  []frame
}

// ending tells a reply by when and how it ended. A hook may have all that the
// assistant said in a turn and the transcript its last part, or the other way round.
type ending struct {
	At    moment.Time `json:"at"`
	Bytes int         `json:"bytes"`
	Hash  string      `json:"hash"`
}

// frame is what stands before and after the text that was erased from a message.
// A hash of the whole message would let anyone try guesses at a short password,
// since the rest of the message is still in the memory.
type frame struct {
	Head int    `json:"head"` // in bytes
	Tail int    `json:"tail"`
	Hash string `json:"hash"`
}

// purgedCache keeps the marks for as long as a State lasts. Only the writer uses it.
type purgedCache struct{ purged *Purged }

func (*purgedCache) Follow(*graph.Graph, graph.Delta) {}

var purgedCaches = memory.Derive(func(*graph.Graph) *purgedCache { return &purgedCache{} })

// ReadPurged returns the memory's record of purges. Call it while the change is
// being built, and for that change alone: no purge can come in between then.
func ReadPurged(ctx context.Context, m *memory.Memory, change *memory.Change) (Purged, error) {
	cache := purgedCaches.Of(change.Base())
	if cache.purged == nil {
		purged := Purged{map[string]bool{}, map[string]markValues{}}
		if err := m.PurgeMarks(ctx, purged.add); err != nil {
			return Purged{}, err
		}
		cache.purged = &purged
	}
	return *cache.purged, nil
}

func (p Purged) add(mark memory.Extra) {
	p.marks[mark.Key] = true
	chat, rest, _ := strings.Cut(mark.Key, "/")
	values := p.chats[chat]
	var e ending
	var f frame
	switch {
	case strings.HasPrefix(rest, replyEnd) && json.Unmarshal(mark.Value, &e) == nil:
		values.endings = append(values.endings, e)
	case strings.HasPrefix(rest, textFrame) && json.Unmarshal(mark.Value, &f) == nil:
		values.frames = append(values.frames, f)
	}
	p.chats[chat] = values
}

// BlocksChat reports whether a whole chat was purged.
func (p Purged) BlocksChat(chatID string) bool { return p.marks[markKey(chatID, wholeChat, "")] }

// BlocksTitle reports whether a purge has erased the title of a chat, or a part of it.
// Its source must not give it a title again.
func (p Purged) BlocksTitle(chatID string) bool { return p.marks[markKey(chatID, lostTitle, "")] }

// Blocks reports whether a message, a piece of its text or its whole chat was purged. The text is as Clean returns it.
func (p Purged) Blocks(chatID string, m Message) bool {
	values, hasMarks := p.chats[chatHash(chatID)]
	if !hasMarks || p.BlocksChat(chatID) {
		return hasMarks
	}
	text := markedForm(m.Text)
	hasEnding := func(e ending) bool {
		return apart(e.At, m.At) <= skew && e.Bytes <= len(text) && e.Hash == endingHash(chatID, text[len(text)-e.Bytes:])
	}
	hasFrame := func(f frame) bool {
		return f.Head+f.Tail <= len(text) && f == newFrame(chatID, m.Role, text[:f.Head], text[len(text)-f.Tail:])
	}
	return p.marks[markKey(chatID, oneMessage, shortHash(chatID, m.Role, text))] ||
		(m.Role == graph.RoleAssistant && slices.ContainsFunc(values.endings, hasEnding)) ||
		(p.marks[markKey(chatID, framedBytes, strconv.Itoa(len(text)))] && slices.ContainsFunc(values.frames, hasFrame))
}

// BlocksNode is Blocks for a message that is a node, as in a backup or an export.
func (p Purged) BlocksNode(chatID string, message *graph.Node) bool {
	return p.Blocks(chatID, Message{Role: message.Text("role"), Text: message.Text("text"), At: message.ValidFrom})
}

// WholeMark keeps a whole chat out.
func WholeMark(chatID string) memory.Extra { return newMark(chatID, wholeChat, "") }

// TitleMark keeps the title that a chat's source has for it out.
func TitleMark(chatID string) memory.Extra { return newMark(chatID, lostTitle, "") }

// MessageMarks keep a message out of a chat.
func MessageMarks(chatID string, message *graph.Node) []memory.Extra {
	role, text := message.Text("role"), markedForm(message.Text("text"))
	detail := shortHash(chatID, role, text)
	marks := []memory.Extra{newMark(chatID, oneMessage, detail)}
	if role != graph.RoleAssistant {
		return marks
	}
	const endBytes = 8
	end := text[max(0, len(text)-endBytes):]
	reply := newMark(chatID, replyEnd, detail)
	reply.Value, _ = json.Marshal(ending{message.ValidFrom, len(end), endingHash(chatID, end)}) // a time, a number and a string always encode
	return append(marks, reply)
}

// endingHash has only 16 bits, so that it can't prove a guess at the few bytes of an ending.
// That is enough: a reply that was purged at 10:00:00 is compared only with those from 9:59:45 to 10:00:15.
func endingHash(chatID, end string) string { return shortHash(chatID, end)[:4] }

// TextMarks keep a message out as it was before a purge replaced some of its text. left is the text after that.
// If the message loses more text later, the new frame replaces this one, and this length stays.
func TextMarks(chatID string, message *graph.Node, left string) []memory.Extra {
	pieces := strings.Split(markedForm(left), gap)
	framed := newMark(chatID, textFrame, shortHash(chatID, message.ID))
	framed.Value, _ = json.Marshal(newFrame(chatID, message.Text("role"), pieces[0], pieces[len(pieces)-1])) // numbers and a string always encode
	return []memory.Extra{framed, newMark(chatID, framedBytes, strconv.Itoa(len(markedForm(message.Text("text")))))}
}

func newFrame(chatID, role, head, tail string) frame {
	return frame{len(head), len(tail), shortHash(chatID, role, head, tail)}
}

// markedForm is the same for a hook's and a transcript's copy of a text, with or without --keep-secrets.
func markedForm(text string) string { return squeeze(new(secrets.Filter).Chat(text)) }

func newMark(chatID, kind, detail string) memory.Extra {
	return memory.Extra{Space: datastore.MarkSpace, Key: markKey(chatID, kind, detail), Value: []byte("true")}
}

func markKey(chatID, kind, detail string) string { return chatHash(chatID) + "/" + kind + "/" + detail }

func chatHash(chatID string) string { return hex.EncodeToString(hash(chatID)[:12]) }

// shortHash is long enough to tell apart the messages of one chat, and too short to prove a guess at a long text.
func shortHash(parts ...string) string { return hex.EncodeToString(hash(parts...)[:4]) }
