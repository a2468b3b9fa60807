package meaning

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"loregraph/internal/embed"
	"loregraph/internal/embed/vector"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

var errStopped = fault.New(fault.Unavailable, "the embedding model was changed or closed meanwhile. Try again.")

// State is how far a model has come.
type State string

// The states, in the order that a model goes through them.
const (
	Off         State = "off"
	Downloading State = "downloading"
	Loading     State = "loading"
	Filling     State = "filling" // some nodes have no vector yet
	Ready       State = "ready"
	Failing     State = "failing"
)

// Status is what an operator sees of a memory's model.
type Status struct {
	State            State  `json:"state" arg:"enum=off|downloading|loading|filling|ready|failing"`
	Model            string `json:"model,omitempty"`
	Dimensions       int    `json:"dimensions,omitempty"`
	Embedded         int    `json:"embedded" doc:"Nodes with a vector, but not messages"`
	Pending          int    `json:"pending" doc:"Nodes that await one"`
	EmbeddedMessages int    `json:"embedded_messages,omitempty"`
	PendingMessages  int    `json:"pending_messages,omitempty" doc:"They are found by their words meanwhile"`
	Downloaded       int64  `json:"downloaded,omitempty" doc:"Bytes so far, while the model is downloading"`
	Problem          string `json:"problem,omitempty"`

	loaded   bool
	backfill string // the command that waits for the model
}

// Loaded reports whether the model can take questions.
func (s Status) Loaded() bool { return s.loaded }

// Obstacle says why a model is not Ready, and what to do. As in Problem, any
// command in it has the flag that reaches the memory.
func (s Status) Obstacle() string {
	return cmp.Or(s.Problem, "the model is still "+string(s.State)+". "+s.backfill+" waits until it is ready.")
}

// Model is one model at work on one memory. It is safe for concurrent use.
type Model struct {
	memory    *memory.Memory
	choice    choice
	options   embed.Options
	downloads downloads
	backfill  string          // for Status
	ctx       context.Context // ends when the model is stopped
	cancel    context.CancelFunc
	done      chan struct{} // closed when the worker has ended
	wake      chan struct{} // ends the worker's pause
	lasting   *atomic.Bool  // the process lasts, so messages get their vectors unasked
	hurried   atomic.Int32  // how many callers wait for the vectors of messages

	// mu is locked inside the memory's Read. To call Read while holding mu could deadlock.
	mu               sync.Mutex
	updated          chan struct{} // closed and replaced whenever the fields below change
	stage            State         // Downloading, Loading, or else Ready
	downloaded       int64         // bytes of the file that is being fetched
	provider         embed.Provider
	index            *vector.Index
	digests          map[string]digest // of what each vector in the index was made from
	reviewedSeq      int64             // the last change that pending takes into account
	pending          int
	embeddedMessages map[string]bool // those of digests that are messages
	pendingMessages  int
	busySince        time.Time // when the provider began its present work; zero while it is idle
	sizeChanged      bool      // the provider's vectors no longer fit the index
	workerErr        error
	queryErr         error
	retryAt          time.Time // while queryErr is set, no query is sent before this time
}

func start(m *memory.Memory, c choice, options embed.Options, d downloads, lasting *atomic.Bool) *Model {
	model := &Model{
		memory: m, choice: c, options: options, downloads: d, stage: Loading, busySince: time.Now(),
		done: make(chan struct{}), wake: make(chan struct{}, 1), updated: make(chan struct{}),
		index: &vector.Index{}, digests: map[string]digest{}, backfill: m.Location().Command("embed backfill"),
		lasting: lasting, embeddedMessages: map[string]bool{},
	}
	model.ctx, model.cancel = context.WithCancel(context.Background())
	go func() {
		defer close(model.done)
		w := worker{Model: model, queued: map[string]bool{}}
		w.run(model.ctx)
	}()
	return model
}

// stop returns once the vectors made so far are saved.
func (m *Model) stop() {
	m.cancel()
	<-m.done
}

// set changes the fields under mu, and wakes those who await a change.
func (m *Model) set(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	close(m.updated)
	m.updated = make(chan struct{})
}

// await returns when enough, which runs under mu, says so.
func (m *Model) await(ctx context.Context, enough func() bool) error {
	for {
		m.mu.Lock()
		updated, met := m.updated, enough()
		m.mu.Unlock()
		if met {
			return nil
		}
		select {
		case <-updated:
		case <-m.done:
			return errStopped
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (m *Model) lastChange() (seq int64, err error) {
	err = m.memory.Read(func(s *memory.State) error {
		seq = s.Seq
		return nil
	})
	return seq, err
}

// Backfill waits until every node has a vector, or the provider fails. It leaves
// a long backlog of messages to a process that lasts, unless allMessages is set.
func (m *Model) Backfill(ctx context.Context, allMessages bool, progress func(done, total int)) error {
	err := m.awaitVectors(ctx, func(s Status) (int, int) { return s.Embedded, s.Pending }, progress)
	if err != nil || (!allMessages && m.Status().PendingMessages > smallBacklog) {
		return err
	}
	m.hurried.Add(1)
	defer m.hurried.Add(-1)
	m.wakeWorker()
	return m.awaitVectors(ctx, func(s Status) (int, int) { return s.EmbeddedMessages, s.PendingMessages }, progress)
}

func (m *Model) wakeWorker() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}

// awaitVectors waits until none is pending of the vectors that count picks.
func (m *Model) awaitVectors(ctx context.Context, count func(Status) (made, pending int), progress func(done, total int)) error {
	seq, err := m.lastChange()
	if err != nil {
		return err
	}
	for last := (Status{}); ; {
		var now Status
		var failure error
		made, pending, finished := 0, 0, false
		if err := m.await(ctx, func() bool {
			now, failure = m.status(), m.workerErr
			made, pending = count(now)
			finished = failure != nil || (m.stage == Ready && m.reviewedSeq >= seq && pending == 0)
			return finished || now != last
		}); err != nil || finished {
			return cmp.Or(err, failure)
		}
		last = now
		if pending > 0 {
			progress(made, made+pending)
		}
	}
}

// Status says how far the model has come.
func (m *Model) Status() Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.status()
}

func (m *Model) status() Status {
	s := Status{State: m.stage, Model: m.choice.Spec.String(), Dimensions: m.index.Dimensions(), Pending: m.pending}
	s.Embedded = len(m.digests) - len(m.embeddedMessages)
	s.EmbeddedMessages, s.PendingMessages = len(m.embeddedMessages), m.pendingMessages
	s.loaded = m.stage == Ready
	s.backfill = m.backfill
	if m.stage == Downloading {
		s.Downloaded = m.downloaded
	}
	if err := cmp.Or(m.workerErr, m.queryErr); err != nil {
		s.State = Failing
		s.Problem = m.memory.Location().Explain(err)
	} else if s.State == Ready && s.Pending > 0 {
		s.State = Filling
	}
	return s
}

// InProcess reports whether the model runs in this process.
func (m *Model) InProcess() bool { return m.choice.Spec.Kind == embed.Local }

// IsLocal reports whether the model runs on this machine, in this process or in a server.
// A server counts only once the model has loaded, since its address is not known before.
func (m *Model) IsLocal() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.InProcess() || (m.provider != nil && m.provider.IsLocal())
}

func (m *Model) failing() bool { return m.Status().State == Failing }
