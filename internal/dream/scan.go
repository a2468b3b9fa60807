package dream

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"time"

	"loregraph/internal/dream/match"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/planning"
	"loregraph/internal/snapshot"
)

// Meaning is the vectors of a memory. The zero Meaning has none.
type Meaning struct {
	Vectors match.Vectors
	Count   int // of vectors; when it changes, a new scan is needed
}

// queue is the result of one scan. A cursor stays within its queue, so that
// fixing a finding neither reorders the pages nor costs a new scan.
type queue struct {
	at         moment.Time
	candidates []candidate
	// chats are looked for anew whenever a caller starts on the queue: a capture does not put it out of date.
	chats []waitingChat

	// The queue is out of date once it has expired, or one of the other two has changed.
	expiry  snapshot.Expiry
	decay   Decay
	vectors int
}

// queueAt returns the queue of a time, or with zero one that is true now. A queue
// that is no longer kept is made again from the journal.
func (d *Dreamer) queueAt(ctx context.Context, at moment.Time, meaning Meaning) (queue, error) {
	if err := d.scanLock.Acquire(ctx, 1); err != nil {
		return queue{}, err
	}
	defer d.scanLock.Release(1)
	q, err := d.keptOrNewQueue(ctx, at, meaning)
	if err != nil {
		return queue{}, err
	}
	if at == 0 || q.chats == nil {
		q.chats, err = d.waitingChats(ctx, false)
	}
	return *q, err
}

// keptOrNewQueue is queueAt without the chats, for the holder of scanLock.
func (d *Dreamer) keptOrNewQueue(ctx context.Context, at moment.Time, meaning Meaning) (*queue, error) {
	const kept = 3
	decay := d.Strengths().Decay
	for i, q := range d.queues {
		if q.at == at || (at == 0 && q.vectors == meaning.Count && reflect.DeepEqual(q.decay, decay) && q.expiry.Fresh(d.memory)) {
			d.queues = append(slices.Delete(d.queues, i, i+1), q)
			return q, nil
		}
	}

	started := time.Now()
	sc, err := d.newScan(ctx, at)
	if err != nil {
		return nil, err
	}
	if err := sc.findAll(ctx, meaning.Vectors); err != nil {
		return nil, err
	}

	q := &queue{at: sc.ValidAt, candidates: sc.candidates, expiry: snapshot.ExpiryOf(sc.state, sc.ValidAt), decay: sc.strengths.Decay, vectors: meaning.Count}
	// The queue also expires when a node turns cold. In a large memory that happens
	// all the time, so it lasts at least 100 times as long as the scan took.
	soonest := q.at.Add(100 * time.Since(started))
	for _, n := range sc.nodes {
		if t := sc.strengths.coldFrom(n); t >= q.at {
			q.expiry.Until = min(q.expiry.Until, max(t, soonest))
		}
	}
	if len(d.queues) == kept {
		d.queues = slices.Delete(d.queues, 0, 1)
	}
	d.queues = append(d.queues, q)
	return q, nil
}

// findAll fills in the candidates, most pressing first.
func (sc *scan) findAll(ctx context.Context, vectors match.Vectors) error {
	nodes := sc.findExactRepeats()
	edges := sc.checkEdges()
	if err := sc.findLikelyDuplicates(ctx, nodes, vectors); err != nil {
		return err
	}
	sc.checkFacts(nodes, vectors)
	successors, err := sc.findSuccessors(ctx, nodes)
	if err != nil {
		return err
	}
	sc.addSuccessors(successors)
	sc.findRivalEdges(edges)
	sc.checkSchema(edges)
	sc.checkNodes()
	slices.SortFunc(sc.candidates, compareCandidates)
	return nil
}

func (d *Dreamer) newScan(ctx context.Context, at moment.Time) (sc *scan, err error) {
	state, now, err := snapshot.Take(ctx, d.memory, at)
	if err != nil {
		return nil, err
	}
	sc = &scan{checker: newChecker(state, now, d.Strengths())}
	sc.nodes = slices.DeleteFunc(sc.SortedNodes(), func(n *graph.Node) bool {
		return !sc.Shows(n) || n.ID == graph.BootstrapID || planning.Owns(n)
	})
	return sc, nil
}

// find returns a finding that still holds, dismissed or not, with its candidate; or else nil.
// It scans only if none of the kept queues has it.
func (d *Dreamer) find(ctx context.Context, id string, meaning Meaning) (*Finding, candidate, error) {
	if err := d.scanLock.Acquire(ctx, 1); err != nil {
		return nil, candidate{}, err
	}
	kept := lists.Map(d.queues, func(q *queue) queue { return *q })
	d.scanLock.Release(1)
	for _, q := range slices.Backward(kept) {
		if f, c, err := d.findIn(ctx, q, id); err != nil || f != nil {
			return f, c, err
		}
	}
	q, err := d.queueAt(ctx, 0, meaning)
	if err != nil {
		return nil, candidate{}, err
	}
	return d.findIn(ctx, q, id)
}

func (d *Dreamer) findIn(ctx context.Context, q queue, id string) (f *Finding, found candidate, err error) {
	candidates := q.candidates
	if strings.HasPrefix(id, string(Undistilled)) {
		candidates = d.chatCandidates(q.chats, "")
	}
	if i := slices.IndexFunc(candidates, func(c candidate) bool { return c.id == id }); i >= 0 {
		err = d.walk(ctx, candidates[i:i+1], func(s *checker, c candidate) bool {
			f, found = s.check(c), c
			return false
		})
	}
	return f, found, err
}
