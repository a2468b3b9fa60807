package meaning

import (
	"cmp"
	"context"
	"slices"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// Messages may be a hundred times as many as all other nodes, and can be found by their
// words meanwhile. So they have a queue of their own, for which no search waits.

// waitingMessage is a message that needs a vector.
type waitingMessage struct {
	id   string
	rank int // 1 for the user's, and 0 for the assistant's
	said moment.Time
}

func (w *worker) enqueueMessage(n *graph.Node) {
	if w.queued[n.ID] {
		return
	}
	m := waitingMessage{id: n.ID, said: n.ValidFrom}
	if n.Text("role") == graph.RoleUser {
		m.rank = 1
	}
	w.queued[n.ID] = true
	w.messages = append(w.messages, m)
}

// sortMessages puts last, and so first in turn, the user's newest message.
func (w *worker) sortMessages() {
	slices.SortFunc(w.messages, func(a, b waitingMessage) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.said, b.said)) })
}

// KeepUp is for a process that lasts. Only there do messages get their vectors unasked.
func (c *Chooser) KeepUp() {
	c.lasting.Store(true)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.model != nil {
		c.model.wakeWorker()
	}
}

// messagesDue returns when the worker should go on with the messages, and false if it should not.
func (w *worker) messagesDue() (time.Time, bool) {
	switch {
	case len(w.messages) == 0:
		return time.Time{}, false
	case w.leavesToLeader(w.messagePoll, len(w.messages)):
		return w.messagePoll.next, w.lasting.Load() || w.hurried.Load() > 0
	case w.hurried.Load() > 0:
		return time.Time{}, true
	}
	return w.restUntil, w.lasting.Load()
}

// embedMessages embeds a few messages if that is due, and then has the worker rest from them.
func (w *worker) embedMessages(ctx context.Context) error {
	const restPerWork = 3 // so the work takes a quarter of one core
	started := time.Now()
	if len(w.messages) == 0 {
		w.messagePoll = leaderPoll{}
	}
	if at, due := w.messagesDue(); !due || at.After(started) {
		return nil
	}
	if w.leavesToLeader(w.messagePoll, len(w.messages)) {
		return w.copyFromLeader(ctx, &w.messagePoll)
	}
	size := 4
	if w.InProcess() || w.retrying {
		size = 1 // a new fact, and the search that follows it, wait for this batch
	}
	rest := max(0, len(w.messages)-size)
	batch := slices.Clone(w.messages[rest:])
	w.messages = w.messages[:rest]
	err := w.embed(ctx, lists.Map(batch, func(m waitingMessage) string { return m.id }))
	if err != nil {
		w.messages = append(batch, w.messages...) // the batch is tried again after all the others
	}
	w.restUntil = time.Now().Add(restPerWork * time.Since(started))
	return err
}
