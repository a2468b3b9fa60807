// Package gcpace sets how far the heap may grow between collections. Go's usual
// doubling collects all the time in a small memory, and wastes much RAM in a
// large one, whose heap is nearly all long-lived. The collector belongs to the
// whole process, and so does this package's state.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

var (
	serving     atomic.Bool
	loads, bulk atomic.Int32
	settingPace sync.Mutex // or an older setting could land last
)

// Serve says that the process will last. From then on the pace follows the size of the heap.
func Serve() {
	if !serving.Swap(true) {
		setPaceAfterEachCollection()
	}
}

// Load trades RAM for time while a memory loads, until done is called.
func Load() (done func()) { return speedUp(&loads) }

// BulkIfLong trades RAM for time if the work that begins now proves to be long, as an import does.
func BulkIfLong() (done func()) {
	started := make(chan func(), 1)
	timer := time.AfterFunc(200*time.Millisecond, func() { started <- speedUp(&bulk) })
	return func() {
		if !timer.Stop() {
			slowDown := <-started
			slowDown()
		}
	}
}

func speedUp(jobs *atomic.Int32) (done func()) {
	jobs.Add(1)
	setPace()
	return func() {
		jobs.Add(-1)
		setPace()
	}
}

func setPaceAfterEachCollection() {
	setPace()
	runtime.AddCleanup(new([32]byte), func(struct{}) { setPaceAfterEachCollection() }, struct{}{})
}

func setPace() {
	const (
		headroom                                = 24 << 20
		leastPercent, usualPercent, bulkPercent = 30, 100, 120
		loadPercent, mostPercent                = 400, 600 // nearly all that a load allocates stays
	)
	if os.Getenv("GOGC") != "" {
		return
	}
	settingPace.Lock()
	defer settingPace.Unlock()
	percent := uint64(usualPercent)
	switch {
	case loads.Load() > 0:
		percent = loadPercent
	case bulk.Load() > 0:
		percent = bulkPercent
	case serving.Load():
		percent = leastPercent
	}
	if serving.Load() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		percent = min(max(100*headroom/max(live[0].Value.Uint64(), 1), percent), mostPercent)
	}
	debug.SetGCPercent(int(percent))
}
