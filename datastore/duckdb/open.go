package duckdb

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/cenkalti/backoff/v5"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/disk"
)

// Names under which files are attached.
const (
	liveCatalog  = "live"
	otherCatalog = "other"
)

// Open opens the DuckDB file at path, which it creates or upgrades if need be.
// The caller must keep other Loregraph processes away from the file. One that
// has just died may still hold it, so Open keeps trying for a moment.
func Open(ctx context.Context, path string, setup datastore.Setup) (datastore.Store, error) {
	ctx = context.WithoutCancel(ctx)
	pauses := &backoff.ExponentialBackOff{InitialInterval: 50 * time.Millisecond, Multiplier: 2, MaxInterval: time.Second}
	return backoff.Retry(ctx, func() (datastore.Store, error) {
		s, err := openOnce(ctx, path, setup)
		switch {
		case err == nil:
			return s, nil
		case errors.Is(err, ErrHeld):
			return nil, err
		}
		return nil, backoff.Permanent(err)
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(5))
}

func openOnce(ctx context.Context, path string, setup datastore.Setup) (*store, error) {
	disk.RemoveDrafts(filepath.Dir(path), filepath.Base(path))
	e, err := newEngine()
	if err != nil {
		return nil, err
	}
	s := &store{Coordinator: datastore.Alone, path: path, setup: setup, engine: e}
	s.Reader = s.read
	s.idleTimer = time.AfterFunc(time.Hour, s.idle)
	s.logTimer = time.AfterFunc(time.Hour, s.watchLog)
	if err := s.open(ctx); err != nil {
		_ = s.Close()
		return nil, Explain(path, err)
	}
	s.logTimer.Reset(watchLogEvery)
	return s, nil
}

func (s *store) open(ctx context.Context) error {
	if !disk.Exists(s.path) {
		if err := s.create(ctx); err != nil {
			return err
		}
		return s.attach(ctx)
	}
	format, err := s.engine.inspect(ctx, s.path, liveCatalog)
	if err != nil {
		return err
	}
	// The read-only attachment keeps writers away meanwhile. Attaching for writing may alter the file.
	if format < datastore.Format && s.setup.UpgradeBackup != nil {
		if err := s.setup.UpgradeBackup(); err != nil {
			return fmt.Errorf("back it up before its upgrade: %w", err)
		}
	}
	if err := s.engine.exec(ctx, "DETACH "+liveCatalog); err != nil {
		return err
	}
	if err := s.attach(ctx); err != nil {
		return err
	}
	if format == 0 {
		err := s.writer.adopt(ctx, s.setup.Start(true))
		s.log = s.statLog()
		return err
	}
	if format < datastore.Format {
		err := s.writer.transact(ctx, func() error { return s.writer.Upgrade(ctx) })
		s.log = s.statLog()
		if err != nil {
			return fmt.Errorf("upgrade it from format %d: %w", format, err)
		}
	}
	if pending, err := s.writer.Setting(ctx, "compact"); err != nil || pending == "" {
		return err
	}
	// A purge was cut short. With no room to finish it, the memory is still of use.
	err = s.compact(ctx)
	if s.writer == nil { // it failed after it had closed the file
		return err
	}
	return nil
}

func (s *store) attach(ctx context.Context) (err error) {
	if err := s.engine.attach(ctx, s.path, liveCatalog, ""); err != nil {
		return err
	}
	file := disk.PinFile(s.path)
	s.file.Store(&file)
	openStores.Store(s, file)
	s.log = s.statLog()
	s.handle.Close() // that of the file which a purge has replaced
	s.handle, err = disk.OpenHandle(s.path)
	if err != nil {
		return err
	}
	s.inserter, err = s.engine.connect(ctx, liveCatalog)
	if err != nil {
		return err
	}
	err = s.inserter.Exec(ctx, "SET SESSION enable_optimizer = false")
	if err == nil {
		s.writer, err = s.engine.connect(ctx, liveCatalog)
	}
	if err != nil {
		s.inserter.close()
	}
	return err
}

func (s *store) disconnect() {
	s.writer.close()
	s.inserter.close()
	s.writer, s.inserter = nil, nil
}

// create builds the file under another name, so that a crash can't leave a
// half-made one that looks damaged.
func (s *store) create(ctx context.Context) error {
	if err := checkOrphanLog(s.path); err != nil {
		return err
	}
	return s.engine.build(ctx, s.path, "", func(draft *session, _ string) error {
		if err := draft.Exec(ctx, createGraph); err != nil {
			return err
		}
		return draft.adopt(ctx, s.setup.Start(false))
	})
}

// adopt brings the two bare tables to the present format. The journal starts with every
// row that is there, so that it accounts for the whole graph.
func (s *session) adopt(ctx context.Context, start *datastore.Record) error {
	// Schema changes are checkpointed at once: DuckDB may fail to replay them from its log.
	if err := s.Exec(ctx, addValidity+"CHECKPOINT;"); err != nil {
		return err
	}
	nodes, edges, err := s.Graph(ctx, datastore.Format)
	if err != nil {
		return err
	}
	relabelled := separateLabels(nodes)
	start.Delta = tables.Additions(nodes, edges)
	start.JournalOnly = true
	err = s.transact(ctx, func() error {
		if err := s.Exec(ctx, addOwnTables); err != nil {
			return err
		}
		if err := s.Apply(ctx, relabelled); err != nil {
			return err
		}
		return s.Write(ctx, start)
	})
	if err != nil {
		return err
	}
	return s.Exec(ctx, "CHECKPOINT")
}
