package server

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"
)

// impatientLog drops records while its output is stuck. A client that is
// suspended reads no stderr, and its server may own a memory that others use.
type impatientLog struct {
	slog.Handler
	stuck *atomic.Bool
}

func newImpatientLog(log *slog.Logger) *slog.Logger {
	return slog.New(impatientLog{log.Handler(), new(atomic.Bool)})
}

func (l impatientLog) Handle(ctx context.Context, record slog.Record) error {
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

func (l impatientLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	return impatientLog{l.Handler.WithAttrs(attrs), l.stuck}
}

func (l impatientLog) WithGroup(name string) slog.Handler {
	return impatientLog{l.Handler.WithGroup(name), l.stuck}
}
