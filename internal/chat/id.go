package chat

import (
	"crypto/sha256"
	"encoding/base32"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/secrets"
)

const chatPrefix, messagePrefix = "chat:", "msg:"

// NodeID returns the id of the node for a chat that its source knows by an id.
// A hash stands for an id that is very long, can't be printed, or holds a credential.
func NodeID(sourceID string) string {
	const longest, hashLength = 200, 20
	if len(sourceID) > longest || !isPrintable(sourceID) || secrets.Remove(sourceID) != sourceID {
		return chatPrefix + digest(hashLength, validText(sourceID))
	}
	return chatPrefix + sourceID
}

// LooksLikeID reports whether a text has the form of a chat's or a message's id.
func LooksLikeID(text string) bool {
	return (strings.HasPrefix(text, chatPrefix) || strings.HasPrefix(text, messagePrefix)) && !strings.Contains(text, " ")
}

func isPrintable(id string) bool {
	return strings.TrimSpace(id) == id && !strings.ContainsFunc(id, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) })
}

// messageID makes an id from a message's place in its transcript, so it is the same on every machine.
// The text has no part in it, since the id outlives a purge of the text.
func messageID(change *memory.Change, chatID string, m *incoming) string {
	const hashLength = 10
	for attempt := 0; ; attempt++ {
		id := messagePrefix + digest(hashLength, chatID, m.Role, m.At.String(), strconv.Itoa(m.place), strconv.Itoa(attempt))
		if change.Node(id) == nil {
			return id
		}
	}
}

// isFree reports whether a new message may have the id that its source gave it.
func isFree(change *memory.Change, id string, filter *secrets.Filter) bool {
	isReserved := id == graph.Me || id == graph.BootstrapID || strings.HasPrefix(id, chatPrefix)
	return !isReserved && len(id) <= memory.MaxID && isPrintable(id) && filter.Text(id) == id && edit.Current(change, id) == nil
}

// link stores an edge under an id that is the same on every machine, so that a merge of two memories has it once.
func link(change *memory.Change, sourceID, edgeType, targetID string) error {
	const hashLength = 16
	e := graph.Edge{ID: digest(hashLength, sourceID, edgeType, targetID), Type: edgeType, SourceID: sourceID, TargetID: targetID}
	if change.Edge(e.ID) != nil {
		e.ID = ""
	}
	_, err := change.SaveEdge(e)
	return err
}

// digest returns a hash of the parts, in small letters and digits.
func digest(length int, parts ...string) string {
	return strings.ToLower(base32.StdEncoding.EncodeToString(hash(parts...))[:length])
}

func hash(parts ...string) []byte {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return sum[:]
}
