package remote

import (
	"context"
	"errors"
	"slices"
	"time"

	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

// Pauses after a 429 double up to longestRatePause. With a first pause of a
// second, the tries span two minutes, and so outlast any limit per minute.
const (
	rateTries        = 11
	longestRatePause = 20 * time.Second
)

// rateLimit is a server's 429.
type rateLimit struct {
	error
	retryAfter time.Duration
}

func (r rateLimit) Unwrap() error { return r.error }

// job sends pieces in batches, which shrink while the server refuses them.
type job struct {
	*Client
	role     role
	pieces   []piece     // not yet embedded
	sums     [][]float32 // by owner
	inputs   int         // the most in the next batch
	refusals int         // for the rate, in a row
}

func (j *job) run(ctx context.Context) error {
	for len(j.pieces) > 0 {
		inputs, size := j.next()
		vectors, err := j.post(ctx, inputs, j.role)
		limited, isRateLimit := errors.AsType[rateLimit](err)
		switch {
		case err == nil:
			j.pace.taken(size, j.service.batchBytes)
			err = j.add(vectors)
		case isRateLimit && j.role == document:
			err = j.slowDown(ctx, limited, len(inputs), size)
		case fault.Is(err, fault.TooLarge) && len(inputs) > 1:
			// The server does not say which input is too long, so halve until it is alone.
			j.inputs, err = len(inputs)/2, nil
		case fault.Is(err, fault.TooLarge) && size > shortestPiece:
			j.splitFirst()
			err = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// next returns the texts of the next batch, of which there is at least one, and their size.
func (j *job) next() (inputs []string, size int) {
	room := j.pace.limit()
	for _, p := range j.pieces[:min(len(j.pieces), j.inputs)] {
		if len(inputs) > 0 && size+len(p.text) > room {
			break
		}
		inputs = append(inputs, p.text)
		size += len(p.text)
	}
	return inputs, size
}

func (j *job) splitFirst() {
	first := j.pieces[0]
	j.pieces = slices.Concat(split(first, len(first.text)*3/5), j.pieces[1:])
}

// slowDown makes the next batch smaller if that may help, and waits.
func (j *job) slowDown(ctx context.Context, refusal rateLimit, inputs, size int) error {
	const worthSplitting = 1000 // bytes; no rate limit is lower, and short pieces make poor vectors
	limits := j.limits[j.role]
	j.refusals++
	if j.pace.refused(size, j.refusals > rateTries*2/3) && inputs == 1 && size > worthSplitting {
		j.splitFirst()
	}
	if j.refusals == rateTries || refusal.retryAfter > limits.LongestPause {
		return refusal.error
	}
	return endpoint.Pause(ctx, max(refusal.retryAfter, min(limits.FirstPause<<(j.refusals-1), longestRatePause)))
}

// add adds the vectors of a batch to their owners' sums, weighted by length.
func (j *job) add(vectors [][]float32) error {
	for i, v := range vectors {
		p := j.pieces[i]
		if j.sums[p.owner] == nil {
			j.sums[p.owner] = make([]float32, len(v))
		}
		if len(j.sums[p.owner]) != len(v) {
			return j.badReply(errUneven)
		}
		for d, x := range v {
			j.sums[p.owner][d] += x * float32(len(p.text))
		}
	}
	j.pieces = j.pieces[len(vectors):]
	j.inputs = min(j.inputs+j.inputs/4+1, j.service.batchInputs)
	j.refusals = 0
	return nil
}
