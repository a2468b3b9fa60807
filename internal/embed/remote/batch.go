package remote

import (
	"context"
	"errors"
	"slices"

	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

// rateTries is how often a batch is sent while the server answers 429. The pauses
// between add up to about two minutes, and so outlast any limit per minute.
const rateTries = 11

// job sends pieces in batches, which shrink while the server refuses them.
type job struct {
	*Client
	role     role
	pieces   []piece     // not yet embedded
	sums     [][]float32 // by owner
	inputs   int         // the most in the next batch
	refusals int         // 429s since the last batch that went through
}

func (j *job) run(ctx context.Context) error {
	retries := j.limits[j.role].Retries
	retries.Tries = rateTries
	for len(j.pieces) > 0 {
		if err := retries.Do(ctx, func() error { return j.sendBatch(ctx) }); err != nil {
			return err
		}
	}
	return nil
}

// sendBatch embeds the next batch. If the server finds it too large, it makes the next one smaller.
func (j *job) sendBatch(ctx context.Context) error {
	inputs, size := j.next()
	vectors, err := j.post(ctx, inputs, j.role)
	_, rateLimited := errors.AsType[*endpoint.TemporaryError](err)
	switch {
	case err == nil:
		j.batchSize.accepted(size, j.service.batchBytes)
		return j.add(vectors)
	case rateLimited:
		const worthSplitting = 1000 // bytes; no rate limit is lower, and short pieces make poor vectors
		j.refusals++
		mayBeTooLarge := j.batchSize.refused(size, j.refusals > rateTries*2/3)
		if mayBeTooLarge && len(inputs) == 1 && size > worthSplitting {
			j.splitFirst()
		}
	case fault.Is(err, fault.TooLarge) && len(inputs) > 1:
		// The server does not say which input is too long, so halve until it is alone.
		j.inputs = len(inputs) / 2
		return nil
	case fault.Is(err, fault.TooLarge) && size > shortestPiece:
		j.splitFirst()
		return nil
	}
	return err
}

// next returns the texts of the next batch, of which there is at least one, and their size.
func (j *job) next() (inputs []string, size int) {
	room := j.batchSize.limit()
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
