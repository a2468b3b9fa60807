package chat

import (
	"slices"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// A fork or a resumed copy of a purged chat has another id, but the same words at the same times.
// So each message of a purged chat leaves a mark that belongs to no chat.

// anyChat stands for the chat in the key of such a mark. No chat has this id.
const anyChat = "*"

// CopyMark keeps the copies of a message out of the forks of its chat.
func CopyMark(message *graph.Node) memory.Extra {
	return newMark(anyChat, copiedMessage, copyDetail(message.ValidFrom, message.Text("role"), markedForm(message.Text("text"))))
}

// copyDetail hashes only the end of a text, since a hook and a transcript may start a reply at different points.
func copyDetail(at moment.Time, role, text string) string {
	const endBytes = 40
	return minuteOf(at) + "-" + endingHash(role, text[max(0, len(text)-endBytes):])
}

// markPurgedCopies marks the messages that a transcript repeats from a purged chat.
//
// A match with no other near it is too little, unless it starts the chat: "go on" may be said in two
// chats within a minute. A message between two matches is a copy too. It may have lost a text to an earlier purge.
func (s *storer) markPurgedCopies(messages []*incoming) {
	if _, hasMarks := s.Purged.chats[chatHash(anyChat)]; !hasMarks || s.client == "" || s.client == PlainClient {
		return
	}
	matches := lists.Map(messages, func(m *incoming) bool {
		text := markedForm(m.Text)
		isMarked := func(at moment.Time) bool {
			return s.Purged.marks[markKey(anyChat, copiedMessage, copyDetail(at, m.Role, text))]
		}
		return s.isDated(m.Message) && (isMarked(m.At.Add(-skew)) || isMarked(m.At.Add(skew)))
	})
	const exchange = 2
	for i, m := range messages {
		before, after := within(matches, i-exchange, i), within(matches, i+1, i+1+exchange)
		if matches[i] {
			m.purged = i == 0 || slices.Contains(before, true) || slices.Contains(after, true)
		} else {
			m.purged = i > 0 && i+1 < len(matches) && matches[i-1] && matches[i+1]
		}
	}
}
