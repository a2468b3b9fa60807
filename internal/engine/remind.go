package engine

import (
	"context"
	"time"

	"loregraph/internal/briefing"
	"loregraph/internal/graph"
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
	const mostHits = 30
	// mostToIndex is how many messages can be indexed while a prompt waits.
	const mostToIndex = 1500
	gist := briefing.Gist(req.Prompt)
	if gist == "" {
		return reply, nil
	}
	r, err := c.quickRetrieval(search.Query{Text: gist, ForAnswer: true, WithBearing: true, Limit: mostHits})
	if err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		r.withoutTalk = !c.engine.talk.IsBuilt(v.state) && v.NodeTypes()[graph.Message] > mostToIndex
		found, err := r.run(v)
		if err != nil {
			return err
		}
		inView := briefing.InView{IDs: req.Shown, Holds: func(message *graph.Node) bool {
			chat := v.ChatOf(message)
			return chat != nil && chat.ID == req.Chat && message.ValidFrom >= req.CompactedAt
		}}
		reply = briefing.Reminder(v.View, found, inView, c.who.Zone())
		return nil
	})
	if r.withoutTalk && c.engine.warm.Load() {
		go c.engine.buildIndexes() // for the next prompt, as after a first import
	}
	return reply, err
}

// quickRetrieval goes by words alone if the model is slow, or is on another machine:
// the person has not asked for this search, so their prompt must not be sent anywhere.
func (c *call) quickRetrieval(query search.Query) (*retrieval, error) {
	const longestWaitForModel = 800 * time.Millisecond
	quick := *c
	quick.who.ReadOnly = true // a hook's environment must not choose the memory's model
	ctx, cancel := context.WithTimeout(c.ctx, longestWaitForModel)
	defer cancel()
	model, _ := c.models.For(ctx, quick.who) // a search reports a model that fails
	query.WordsOnly = model == nil || !model.IsLocal()
	quick.ctx = ctx
	r, err := quick.newRetrieval(query, Filters{})
	quick.ctx = c.ctx
	return r, err
}
