package memory

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"

	"loregraph/internal/disk"
	"loregraph/internal/location"
)

var errRehearsed = errors.New("a rehearsal stores nothing")

// Rehearse shows work a new memory that is then thrown away, and reports
// whether work tried to store anything. Each such try fails.
func Rehearse(ctx context.Context, work func(*Memory)) (stores bool, err error) {
	folder, discard, err := disk.TempFolder()
	if err != nil {
		return false, err
	}
	defer discard()
	m := New(location.Location{Name: location.DefaultName, Path: filepath.Join(folder, location.DefaultName+location.Extension)}, slog.New(slog.DiscardHandler))
	defer m.Close()
	if err := m.Open(ctx); err != nil {
		return false, err
	}
	m.rehearsing = true
	work(m)
	return m.triedToStore.Load(), nil
}

// MayStore stops a rehearsal at its first write. Long work may ask as soon as it is sure to write.
func (m *Memory) MayStore() error {
	if !m.rehearsing {
		return nil
	}
	m.triedToStore.Store(true)
	return errRehearsed
}
