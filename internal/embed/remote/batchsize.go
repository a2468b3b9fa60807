package remote

import (
	"sync"
	"time"
)

// batchSize learns how large a batch a server's rate limit lets through. A batch
// with more tokens than a minute allows is refused however long it waits, and
// servers answer that with the same 429 as a batch that only came too soon.
// All sizes are in bytes.
//
// For example, with room for 80,000 and a server that allows 30,000 a minute:
//
//	80,000 is refused, and nothing so large has gone through: room is 40,000.
//	40,000 is refused in the same way: room is 20,000.
//	20,000 is taken: largest is 20,000.
//	20,000 is refused. That size has gone through, so it only came too soon: the
//	caller waits, and room stays.
//	20,000 is taken over two minutes after room last shrank: room is 40,000 again.
//	40,000 is refused: room is back at 20,000.
type batchSize struct {
	mu      sync.Mutex
	room    int // the most to send at once
	largest int // that the server has taken
	shrunk  time.Time
}

func (b *batchSize) limit() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.room
}

// accepted notes a batch that went through. Some time after a refusal the room
// grows again, up to most, since the cause may have been the count of requests.
func (b *batchSize) accepted(size, most int) {
	const rest = 2 * time.Minute
	b.mu.Lock()
	defer b.mu.Unlock()
	b.largest = max(b.largest, size)
	if time.Since(b.shrunk) > rest {
		b.room = min(2*b.room, most)
	}
}

// refused notes a 429, and reports whether the batch may be too large. One of a
// size that has gone through before only came too soon, unless it has waited long.
func (b *batchSize) refused(size int, waitedLong bool) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if size <= b.largest && !waitedLong {
		return false
	}
	b.largest = min(b.largest, size-1)
	b.room = max(size/2, 1)
	if !waitedLong {
		b.room = max(b.room, b.largest)
	}
	b.shrunk = time.Now()
	return true
}
