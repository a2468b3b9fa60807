package meaning

import (
	"context"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"loregraph/internal/embed"
	"loregraph/internal/embed/vector"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
)

// worker is a model's background job. It alone alters the index and digests.
type worker struct {
	*Model
	changes   *changes
	queue     []string         // nodes that need a vector; the last goes first
	messages  []waitingMessage // the same for messages, which wait until queue is empty
	queued    map[string]bool  // in either
	unsaved   []memory.Extra
	saveAt    time.Time
	rebuilt   time.Time
	retrying  bool      // the last step failed
	restUntil time.Time // from messages

	poll, messagePoll leaderPoll
}

func (w *worker) run(ctx context.Context) {
	pauses := backoff.ExponentialBackOff{InitialInterval: 2 * time.Second, Multiplier: 2, MaxInterval: 5 * time.Minute}
	defer func() {
		w.save()
		if w.provider != nil {
			_ = w.provider.Close()
		}
	}()
	for {
		changed := w.memory.Changed()
		err := w.step(ctx)
		if ctx.Err() != nil {
			return
		}
		w.set(func() { w.workerErr, w.busySince = err, time.Time{} })
		if err != nil || time.Now().After(w.saveAt) {
			w.save()
		}
		if err != nil && !w.retrying {
			w.memory.Log().Warn("the embedding model failed; search goes on by words", "error", err)
			pauses.Reset()
		}
		w.retrying = err != nil
		var alarm <-chan time.Time
		nextMessage, messagesDue := w.messagesDue()
		switch {
		case err != nil:
			changed = nil // a write is no reason to try a failing provider sooner
			alarm = time.After(pauses.NextBackOff())
		case len(w.queue) > 0:
			continue
		case messagesDue:
			alarm = time.After(time.Until(nextMessage))
		case len(w.unsaved) > 0:
			alarm = time.After(time.Until(w.saveAt))
		}
		select {
		case <-changed:
		case <-alarm:
		case <-w.wake:
		case <-ctx.Done():
			return
		}
	}
}

// step brings the queue up to date, and embeds one batch of it.
func (w *worker) step(ctx context.Context) error {
	if w.provider == nil {
		if err := w.open(ctx); err != nil {
			return err
		}
	}
	if err := w.rebuildIfSizeChanged(); err != nil {
		return err
	}
	if err := w.review(ctx); err != nil {
		return err
	}
	if len(w.queue) == 0 {
		w.poll = leaderPoll{}
		return w.embedMessages(ctx)
	}
	if w.leavesToLeader(w.poll, len(w.queue)) {
		return w.copyFromLeader(ctx, &w.poll)
	}
	return w.embedBatch(ctx)
}

func (w *worker) open(ctx context.Context) error {
	spec := w.choice.Spec
	provider, err := embed.Open(spec, w.options)
	if fault.Is(err, fault.NotFound) {
		err = w.download(ctx, err)
		if err == nil {
			provider, err = embed.Open(spec, w.options)
		}
	}
	if err != nil {
		return err
	}
	if w.choice.Server != "" && w.choice.Server != provider.ID() {
		err = fault.New(fault.Conflict, "the memory uses %s, and this process's settings lead to another server. "+
			"Set that server's address, or choose anew with %s.", w.choice.Server, setupCommand(spec))
	} else {
		err = w.load(ctx, provider)
	}
	if err != nil {
		_ = provider.Close()
	}
	return err
}

// rebuildIfSizeChanged starts afresh when a server gives a model's name to vectors of another size.
func (w *worker) rebuildIfSizeChanged() error {
	w.mu.Lock()
	sizeChanged := w.sizeChanged
	w.mu.Unlock()
	if !sizeChanged {
		return nil
	}
	if time.Since(w.rebuilt) < time.Minute {
		return fault.New(fault.Unavailable, "the size of the vectors of %s keeps changing. Check the server.", w.choice.Spec)
	}
	for id := range w.digests {
		w.saveLater(memory.Extra{Key: id})
	}
	w.rebuilt = time.Now()
	w.changes = nil // so that review looks at all nodes
	w.set(func() {
		w.index, w.digests = &vector.Index{}, map[string]digest{}
		clear(w.embeddedMessages)
		w.sizeChanged = false
		w.reviewedSeq = -1
	})
	return nil
}

func (w *worker) embedBatch(ctx context.Context) error {
	size := 32
	if w.choice.Spec.Kind == embed.Local {
		size = 4 // batches gain nothing here, and a small one lets new writes in sooner
	}
	if w.retrying {
		size = 1 // so that a text which the provider refuses holds up no other
	}
	rest := max(0, len(w.queue)-size)
	batch := slices.Clone(w.queue[rest:])
	w.queue = w.queue[:rest]
	err := w.embed(ctx, batch)
	if err != nil {
		w.queue = append(batch, w.queue...) // the batch is tried again after all the others
	}
	return err
}

// embed makes the vectors of some nodes that have left their queue.
func (w *worker) embed(ctx context.Context, batch []string) error {
	var nodes []*graph.Node
	var texts []string
	if err := w.readNodes(ctx, batch, func(_ string, n *graph.Node) {
		if text := w.textToSend(n); text != "" {
			nodes, texts = append(nodes, n), append(texts, text)
		}
	}); err != nil {
		return err
	}
	w.set(func() { w.busySince = time.Now() })
	vectors, err := w.provider.Documents(ctx, texts)
	if err != nil {
		return err
	}
	for _, id := range batch {
		delete(w.queued, id)
	}
	w.set(func() {
		for i, n := range nodes {
			made, encoded := digestOf(w.provider.ID(), texts[i]), vector.Encode(vectors[i])
			if !w.index.Set(n.ID, encoded) {
				w.sizeChanged, w.reviewedSeq = true, -1
				w.enqueue(n)
				continue
			}
			w.noteVector(n, made)
			w.saveLater(memory.Extra{Key: n.ID, NodeID: n.ID, Value: append(made[:], encoded...)})
		}
		w.pending, w.pendingMessages, w.workerErr = len(w.queue), len(w.messages), nil
	})
	return nil
}

// noteVector records what a node's vector was made from. The caller holds mu.
func (w *worker) noteVector(n *graph.Node, made digest) {
	w.digests[n.ID] = made
	if n.Type == graph.Message {
		w.embeddedMessages[n.ID] = true
	}
}

// textToSend is textOf, except that a provider on another machine gets nothing of a chat.
func (w *worker) textToSend(n *graph.Node) string {
	if n.IsChatOrMessage() && !w.provider.IsLocal() {
		return ""
	}
	return textOf(n)
}

func (w *worker) enqueue(n *graph.Node) {
	if n.Type == graph.Message {
		w.enqueueMessage(n)
	} else if !w.queued[n.ID] {
		w.queued[n.ID] = true
		w.queue = append(w.queue, n.ID)
	}
}
