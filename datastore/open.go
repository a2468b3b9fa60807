package datastore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"loregraph/internal/disk"
)

// Names under which files are attached.
const (
	liveCatalog  = "live"
	otherCatalog = "other"
)

// Setup supplies what a file lacks when Loregraph first opens it.
type Setup struct {
	// Start returns the journal's first entry, with the schema. adopted says
	// that the file is one of mcp-memory-graphdb.
	Start func(adopted bool) *Change
	// UpgradeBackup copies the file, which nothing has written to yet, before its
	// format changes. It is nil for a file that is itself a copy.
	UpgradeBackup func() error
}

// fileStore is a Store in a DuckDB file.
type fileStore struct {
	path string

	attached sync.RWMutex // held alone while the file is closed or swapped
	engine   *engine
	file     disk.Pin
	handle   disk.Handle // closed only after DuckDB has closed the file
	loaded   atomic.Bool // every node and edge has been read
	resting  *time.Timer // runs rest
	watching *time.Timer // runs watchLog
	logLost  atomic.Bool // the log is gone, and its changes are only in RAM
	closed   bool

	writing sync.Mutex
	log     os.FileInfo // the log as the last commit left it; nil if there was none
	writer  *session
	// adder commits what only adds rows. It has the optimizer off, which on an
	// insert finds nothing to do and takes a sixth of the time.
	adder *session
}

// Open opens the DuckDB file at path, which it creates or upgrades if need be.
// The caller must keep other Loregraph processes away from the file.
func Open(ctx context.Context, path string, setup Setup) (Store, error) {
	disk.RemoveDrafts(filepath.Dir(path), filepath.Base(path))
	e, err := newEngine()
	if err != nil {
		return nil, err
	}
	s := &fileStore{path: path, engine: e}
	s.resting = time.AfterFunc(time.Hour, s.rest)
	s.watching = time.AfterFunc(time.Hour, s.watchLog)
	if err := s.open(ctx, setup); err != nil {
		_ = s.Close()
		return nil, Explain(path, err)
	}
	s.watching.Reset(watchLogEvery)
	return s, nil
}

func (s *fileStore) open(ctx context.Context, setup Setup) error {
	if !disk.Exists(s.path) {
		if err := s.create(ctx, setup); err != nil {
			return err
		}
		return s.attach(ctx)
	}
	format, err := s.engine.inspect(ctx, s.path, liveCatalog)
	if err != nil {
		return err
	}
	// The read-only attachment keeps writers away meanwhile. Attaching for writing may alter the file.
	if format < Format && setup.UpgradeBackup != nil {
		if err := setup.UpgradeBackup(); err != nil {
			return fmt.Errorf("back it up before its upgrade: %w", err)
		}
	}
	if err := s.engine.exec(ctx, "DETACH "+liveCatalog); err != nil {
		return err
	}
	if err := s.attach(ctx); err != nil {
		return err
	}
	if format < Format {
		err := s.writer.adopt(ctx, setup.Start(true))
		s.log = s.statLog()
		return err
	}
	if pending, err := s.writer.setting(ctx, "compact"); err != nil || pending == "" {
		return err
	}
	// A purge was cut short. With no room to finish it, the memory is still of use.
	if err := s.compact(ctx); s.writer == nil {
		return err
	}
	return nil
}

func (s *fileStore) attach(ctx context.Context) (err error) {
	if err := s.engine.attach(ctx, s.path, liveCatalog, false); err != nil {
		return err
	}
	s.file, s.log = disk.PinFile(s.path), s.statLog()
	openStores.Store(s, s.file)
	s.handle.Close() // that of the file which a purge has replaced
	if s.handle, err = disk.OpenHandle(s.path); err != nil {
		return err
	}
	if s.adder, err = s.engine.connect(ctx, liveCatalog); err != nil {
		return err
	}
	if err = s.adder.exec(ctx, "SET SESSION enable_optimizer = false"); err == nil {
		s.writer, err = s.engine.connect(ctx, liveCatalog)
	}
	if err != nil {
		s.adder.close()
	}
	return err
}

func (s *fileStore) disconnect() {
	s.writer.close()
	s.adder.close()
	s.writer, s.adder = nil, nil
}

// create builds the file under another name, so that a crash can't leave a
// half-made one that looks damaged.
func (s *fileStore) create(ctx context.Context, setup Setup) error {
	if err := checkOrphanLog(s.path); err != nil {
		return err
	}
	return s.engine.build(ctx, s.path, func(catalog string) error {
		return s.engine.with(ctx, catalog, func(draft *session) error {
			if err := draft.exec(ctx, createGraph); err != nil {
				return err
			}
			return draft.adopt(ctx, setup.Start(false))
		})
	})
}

// adopt brings the two bare tables to format 1. The journal starts with every
// row that is there, so that it accounts for the whole graph.
func (s *session) adopt(ctx context.Context, start *Change) error {
	// Schema changes are checkpointed at once: DuckDB may fail to replay them from its log.
	if err := s.exec(ctx, addValidity+"CHECKPOINT;"); err != nil {
		return err
	}
	nodes, err := s.nodes(ctx, true)
	if err != nil {
		return err
	}
	edges, err := s.edges(ctx, true)
	if err != nil {
		return err
	}
	start.Nodes, start.Edges, start.JournalOnly = additions(nodes), additions(edges), true
	err = s.transact(ctx, func() error {
		if err := s.exec(ctx, addFormat1); err != nil {
			return err
		}
		return s.write(ctx, start)
	})
	if err != nil {
		return err
	}
	return s.exec(ctx, "CHECKPOINT")
}
