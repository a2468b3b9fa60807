// Package briefing puts memories into plain text for a model that has not asked:
// the briefing at the start of a chat, and the reminder with a prompt.
package briefing

// Text is a briefing or a reminder.
type Text struct {
	// Text is empty if there is nothing to say.
	Text string `json:"text"`
	// IDs are those of the nodes and edges that it tells in full.
	IDs []string `json:"ids"`
}
