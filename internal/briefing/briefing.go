// Package briefing puts memories into plain text for a model that has not asked:
// the briefing at the start of a chat, and the reminder with a prompt.
package briefing

import "loregraph/internal/graph"

// Text is a briefing or a reminder.
type Text struct {
	// Text is empty if there is nothing to say.
	Text string `json:"text"`
	// IDs are those of the nodes and edges that it tells in full.
	IDs []string `json:"ids"`
	// Parts are a briefing's sections, for a person who wants to see what it tells.
	Parts []Part `json:"-"`
}

// Part is one section of a briefing.
type Part struct {
	// Title is its heading, worded for the user and not about them.
	Title string
	Nodes []*graph.Node
	// IsNews marks tasks, events and what is recent, as against what lasts.
	IsNews bool
}
