package pdf

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// sandbox runs PDFium. Compiling it takes seconds, so that is done for the first
// file and kept until no more come. Each file gets a new instance, with its own memory.
type sandbox struct {
	newConfig func() wazero.RuntimeConfig
	maxMemory uint32        // in bytes
	stepTime  time.Duration // to open a file, or to read one page

	lock  chan struct{} // full while the fields below are in use. Unlike with a mutex, the wait can be cancelled
	pool  pdfium.Pool   // nil unless PDFium is compiled
	abort func()        // stops what the pool is running, and makes the pool useless
	idle  *time.Timer
}

// shared is the only sandbox of a process, so that its limit on memory holds for the whole process.
var shared = &sandbox{newConfig: wazero.NewRuntimeConfig, maxMemory: 512 << 20, stepTime: 30 * time.Second, lock: make(chan struct{}, 1)}

// run gives the job an instance. The job is stopped if it does not call progress within each stepTime.
func (s *sandbox) run(ctx context.Context, job func(instance pdfium.Pdfium, progress func()) error) error {
	select {
	case s.lock <- struct{}{}:
		defer func() { <-s.lock }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := s.start(ctx); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	limited, cancel := context.WithTimeout(ctx, fileTime)
	defer cancel()
	instance, err := s.pool.GetInstanceWithContext(limited)
	if err != nil {
		s.stop()
		return cmp.Or(ctx.Err(), fmt.Errorf("could not start the reader of PDFs: %w", err))
	}
	watchdog := time.AfterFunc(s.stepTime, cancel)
	defer watchdog.Stop()
	cancelAbort := context.AfterFunc(limited, s.abort)
	err = job(instance, func() { watchdog.Reset(s.stepTime) })
	_ = instance.Close() // it fails if PDFium has, and frees the instance all the same
	if wasInTime := cancelAbort(); wasInTime {
		s.stopWhenIdle()
		return err
	}
	s.stop()
	return cmp.Or(ctx.Err(), errHeavy)
}

func (s *sandbox) start(ctx context.Context) error {
	const wasmPage, mostWorkers = 64 << 10, 4
	if s.pool != nil {
		s.idle.Stop()
		return nil
	}
	life, abort := context.WithCancel(context.Background())
	life = experimental.WithCompilationWorkers(life, min(runtime.GOMAXPROCS(0), mostWorkers))
	cancelAbort := context.AfterFunc(ctx, abort)
	pool, err := webassembly.Init(webassembly.Config{
		Context: life, MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), // with none given, the library would mount the whole disk
		Stdout:   io.Discard, Stderr: io.Discard,
		RuntimeConfig: s.newConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(s.maxMemory / wasmPage).WithCloseOnContextDone(true),
	})
	cancelAbort()
	if err != nil {
		abort()
		return fmt.Errorf("could not start the reader of PDFs: %w", err)
	}
	s.pool, s.abort = pool, abort
	debug.FreeOSMemory() // compiling leaves 300 MB of garbage
	return nil
}

func (s *sandbox) stopWhenIdle() {
	s.idle = time.AfterFunc(time.Minute, func() {
		select {
		case s.lock <- struct{}{}:
			s.stop()
			<-s.lock
		default: // a file has just come
		}
	})
}

// stop gives PDFium's memory back to the system.
func (s *sandbox) stop() {
	if s.pool == nil {
		return
	}
	_ = s.pool.Close() // it fails only if it is closed already
	s.abort()
	s.pool = nil
	debug.FreeOSMemory()
}
