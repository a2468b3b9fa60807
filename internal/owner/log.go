package owner

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"
)

// nonBlockingLog drops records while its output is stuck. A client that is
// suspended reads no stderr, and its server may own a memory that others use.
type nonBlockingLog struct {
	slog.Handler
	stuck *atomic.Bool
}

func newNonBlockingLog(log *slog.Logger) *slog.Logger {
	return slog.New(nonBlockingLog{log.Handler(), new(atomic.Bool)})
}

func (l nonBlockingLog) Handle(ctx context.Context, record slog.Record) error {
	const longestWait = time.Second
	if l.stuck.Load() {
		return nil
	}
	record = record.Clone()
	written := make(chan error, 1)
	go func() { written <- l.Handler.Handle(ctx, record) }()
	select {
	case err := <-written:
		return err
	case <-time.After(longestWait):
	}
	l.stuck.Store(true)
	go func() {
		<-written
		l.stuck.Store(false)
	}()
	return nil
}

func (l nonBlockingLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return nonBlockingLog{l.Handler.WithAttrs(attrs), l.stuck}
}

func (l nonBlockingLog) WithGroup(name string) slog.Handler {
	return nonBlockingLog{l.Handler.WithGroup(name), l.stuck}
}
