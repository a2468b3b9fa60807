package server

import (
	"context"

	"loregraph/internal/memory"
	"loregraph/tools"
)

// join opens a memory in PostgreSQL, which every process does for itself.
func (l *link) join() (*memory.Memory, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, errShuttingDown
	}
	if l.joined == nil {
		if l.found.Load() && l.loc.Absent() {
			return nil, movedError(l.loc)
		}
		m := memory.New(l.loc, l.log)
		if err := m.Open(context.Background()); err != nil {
			return nil, err
		}
		if err := l.known.check(context.Background(), m); err != nil {
			m.Close()
			return nil, err
		}
		l.joined = m
		l.found.Store(true)
		if l.lasting.Load() {
			m.RunForLeader()
			go tools.Warm(m)
		}
	}
	return l.joined, nil
}
