package engine

import (
	"slices"

	"loregraph/internal/briefing"
	"loregraph/internal/moment"
	"loregraph/internal/search"
)

// Remind gives the few memories that bear on a prompt, and nothing if none does.
var Remind = operation(Traits{Name: "remind"}, (*call).remind)

// RemindRequest is a prompt, with what its chat has in view already.
type RemindRequest struct {
	// Prompt is as chat.Clean returns it.
	Prompt string `json:"prompt"`
	// Shown are the ids that the briefing and earlier reminders have told.
	Shown []string `json:"shown"`
	// Chat is the node id of the chat. Its own messages are in view, except those before CompactedAt.
	Chat        string      `json:"chat"`
	CompactedAt moment.Time `json:"compacted_at,omitzero"`
}

func (c *call) remind(req RemindRequest) (reply briefing.Text, err error) {
	r, err := c.newRetrieval(search.Query{Text: req.Prompt, ForAnswer: true, Limit: 30}, Filters{})
	if err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		found, err := r.run(v)
		for _, hit := range found.Hits {
			if hit.Coverage >= 0.5 && !hit.Node.IsChatOrMessage() && !slices.Contains(req.Shown, hit.Node.ID) {
				reply.Text += briefing.Line(v.View, hit.Node, c.who.Zone(), 100) + "\n"
				reply.IDs = append(reply.IDs, hit.Node.ID)
			}
		}
		return err
	})
	return reply, err
}
