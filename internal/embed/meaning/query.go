package meaning

import (
	"cmp"
	"context"
	"slices"
	"time"

	"loregraph/internal/embed/vector"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
)

// How long a search waits before it goes on with words alone.
const (
	loadTimeout    = 15 * time.Second
	backlogTimeout = 3 * time.Second
	queryTimeout   = 5 * time.Second
	retryTimeout   = 250 * time.Millisecond // for a provider that failed last time
	retryEvery     = time.Second
	smallBacklog   = 100
)

// CatchUp waits briefly for the model to load and to read the latest writes.
// It does not wait for a download, a long backlog, messages or a provider in trouble.
func (m *Model) CatchUp(ctx context.Context) Status {
	seq, _ := m.lastChange() // a closed memory has stopped the model too
	m.waitBriefly(ctx, loadTimeout, func() bool { return m.stage != Loading })
	m.waitBriefly(ctx, backlogTimeout, func() bool {
		return m.stage != Ready || (m.reviewedSeq >= seq && (m.pending == 0 || m.pending > smallBacklog))
	})
	return m.Status()
}

// Examine is CatchUp for a person who asks how the model is. It also gives a
// download that has just begun a moment to show whether the hub can be reached.
func (m *Model) Examine(ctx context.Context) Status {
	const hubTimeout = 2 * time.Second
	m.CatchUp(ctx)
	m.waitBriefly(ctx, hubTimeout, func() bool { return m.stage != Downloading || m.downloaded > 0 })
	return m.Status()
}

// waitBriefly returns when enough says so, the model fails, or its present work has lasted for timeout.
func (m *Model) waitBriefly(ctx context.Context, timeout time.Duration, enough func() bool) {
	m.mu.Lock()
	since := m.busySince
	m.mu.Unlock()
	ctx, cancel := context.WithDeadline(ctx, cmp.Or(since, time.Now()).Add(timeout))
	defer cancel()
	_ = m.await(ctx, func() bool { return m.workerErr != nil || m.queryErr != nil || enough() }) // Status tells
}

// Query returns the vector of a question. After a failure it answers quickly,
// with that failure, until the provider is well again.
func (m *Model) Query(ctx context.Context, text string) ([]float32, error) {
	m.mu.Lock()
	provider, status, queryErr := m.provider, m.status(), m.queryErr
	tooSoon := queryErr != nil && time.Now().Before(m.retryAt)
	if !tooSoon {
		m.retryAt = time.Now().Add(retryEvery)
	}
	m.mu.Unlock()
	var giveUp <-chan time.Time
	switch {
	case !status.loaded:
		return nil, fault.New(fault.Unavailable, "%s", status.Obstacle())
	case tooSoon:
		return nil, queryErr
	case queryErr != nil:
		giveUp = time.After(retryTimeout)
	}
	slow := fault.New(fault.Unavailable, "%s did not answer within %v.", m.choice.Spec, queryTimeout)
	var v []float32
	answered := make(chan error, 1)
	// The question runs on after its caller has given up, to learn whether the provider is back.
	go func() {
		limited, cancel := context.WithTimeout(m.ctx, queryTimeout)
		defer cancel()
		var err error
		v, err = provider.Query(limited, text)
		if err != nil && limited.Err() != nil {
			err = slow
		}
		m.noteAnswer(len(v), err)
		answered <- err
	}()
	select {
	case err := <-answered:
		return v, err
	case <-giveUp:
		return nil, queryErr
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// noteAnswer records how a query went. It wakes the worker if the vectors' size
// has changed, or if a provider that had failed the worker answers again.
func (m *Model) noteAnswer(dimensions int, err error) {
	m.set(func() {
		m.queryErr = err
		if err != nil {
			m.retryAt = time.Now().Add(retryEvery)
			return
		}
		held := m.index.Dimensions()
		if held != 0 && held != dimensions {
			m.sizeChanged, m.reviewedSeq = true, -1
		}
		if m.workerErr != nil || m.sizeChanged {
			m.wakeWorker()
		}
	})
}

// Vector returns a node's vector at unit length, or nil if it has none yet.
// The dot product of two is their cosine.
func (m *Model) Vector(id string) []float32 { return m.vectors().Get(id) }

// Nearest returns the nodes of g that are nearest to a vector, best first. keep
// may be nil. A node whose text in g is not what the model read is left out.
func (m *Model) Nearest(g *graph.Graph, v []float32, most int, keep func(id string) bool) []vector.Match {
	matches := m.vectors().Nearest(v, most, keep)
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(matches, func(match vector.Match) bool {
		return m.digests[match.ID] != digestOf(m.provider.ID(), textOf(g.Node(match.ID)))
	})
}

func (m *Model) vectors() *vector.Index {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.index
}
