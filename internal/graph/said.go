package graph

import (
	"cmp"
	"strings"

	"loregraph/internal/moment"
)

// SaidKey is the property of a fact drawn from a chat that holds when it was said there.
const SaidKey = "_said"

// ToldAt returns when the memory's user told a fact: in the chat that it cites, or else by storing it.
func (n *Node) ToldAt() moment.Time {
	if !strings.Contains(string(n.Properties), `"`+SaidKey+`"`) {
		return n.CreatedAt
	}
	return cmp.Or(n.timeProperty(SaidKey), n.CreatedAt)
}
