package datastore

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

const restoreHint = "The file was left as it is. `loregraph doctor` lists the backups, and `loregraph restore FILE` brings one back"

// checkHeader refuses what is not a DuckDB file before DuckDB sees it, since
// DuckDB would take an empty file for a new database.
func checkHeader(path string) error {
	if err := checkOrphanLog(path); err != nil {
		return err
	}
	if isOpenHere(path) {
		return fault.New(fault.Conflict, "%s is a memory in use. Make a backup of it, and name that", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return Explain(path, err)
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return fault.Invalid("%s is a folder. Give the path of a .duckdb file", path)
	}
	header := make([]byte, 12)
	n, err := io.ReadFull(f, header)
	switch {
	case n == 0 && errors.Is(err, io.EOF):
		return fault.New(fault.Unavailable, "%s is empty (0 bytes), so it is damaged or was never a memory. %s; delete the file to start afresh", path, restoreHint)
	case string(header[8:]) != "DUCK":
		return fault.New(fault.Unavailable, "%s is not a DuckDB file, or its start is damaged. Check the path. %s", path, restoreHint)
	}
	return nil
}

// checkOrphanLog refuses a log whose database is gone.
func checkOrphanLog(path string) error {
	if disk.Exists(path) || !disk.Exists(path+logSuffix) {
		return nil
	}
	return fault.New(fault.Unavailable, "%s is missing, though its log %s is there. Put the file back or restore a backup; to start afresh, delete the log", path, path+logSuffix)
}

// checkLength refuses a file that was cut short. DuckDB would notice only on
// reading a lost block, which may be long after it has written more.
func checkLength(ctx context.Context, s *session, path string) error {
	const headers = 3 * 4096
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	const query = `SELECT block_size * used_blocks FROM pragma_database_size() WHERE database_name = current_database()`
	return s.query(ctx, query, nil, func(r row) error {
		if need := headers + r.integer(0); info.Size() < need {
			return fault.New(fault.Unavailable, "%s is damaged: it was cut short, to %d bytes of at least %d. %s", path, info.Size(), need, restoreHint)
		}
		return nil
	})
}

// inspect attaches a file read-only, so that one it refuses stays untouched.
// It returns the file's format; 0 is that of mcp-memory-graphdb.
func (e *engine) inspect(ctx context.Context, path, catalog string) (format int, err error) {
	if err := checkHeader(path); err != nil {
		return 0, err
	}
	if err := e.attach(ctx, path, catalog, true); err != nil {
		return 0, Explain(path, err)
	}
	err = e.with(ctx, catalog, func(s *session) error {
		if format, err = readFormat(ctx, s, path); err != nil {
			return err
		}
		return checkLength(ctx, s, path)
	})
	return format, Explain(path, err)
}

func readFormat(ctx context.Context, s *session, path string) (int, error) {
	has := map[string]bool{}
	const columns = `SELECT table_name, column_name FROM duckdb_columns() WHERE database_name = current_database() AND schema_name = 'main'`
	err := s.query(ctx, columns, nil, func(r row) error {
		has[r.text(0)], has[r.text(0)+"."+r.text(1)] = true, true
		return nil
	})
	if err != nil {
		return 0, err
	}
	if has["loregraph.key"] {
		text, err := s.setting(ctx, "format")
		if err != nil {
			return 0, err
		}
		format, err := strconv.Atoi(text)
		if err != nil || format < 1 {
			return 0, fault.New(fault.Unavailable, "%s has the format %s, which is no version of Loregraph's. %s", path, fault.Quote(text), restoreHint)
		}
		if format > Format {
			return 0, fault.New(fault.Unavailable, "%s has format %d, from a newer Loregraph; this one reads up to format %d. Upgrade Loregraph. The file was left as it is", path, format, Format)
		}
		return format, nil
	}
	for _, t := range []table{nodesTable, edgesTable} {
		for _, c := range t.columns {
			if !has[t.name+"."+c.name] && !strings.HasPrefix(c.name, "valid_") {
				return 0, fault.New(fault.Unavailable, "%s is a DuckDB file but not a memory: it has no column %s.%s. Check the path. The file was left as it is", path, t.name, c.name)
			}
		}
	}
	return 0, nil
}

func (s tables) setting(ctx context.Context, key string) (value string, err error) {
	err = s.query(ctx, `SELECT value FROM loregraph WHERE key = $1`, row{key}, func(r row) error {
		value = r.text(0)
		return nil
	})
	return value, err
}

func (s tables) setSetting(ctx context.Context, key, value string) error {
	return s.exec(ctx, `UPDATE loregraph SET value = $2 WHERE key = $1`, key, value)
}

// FileFormat returns the format of a file that no process has open, and leaves
// it untouched. 0 is that of mcp-memory-graphdb.
func FileFormat(ctx context.Context, path string) (format int, err error) {
	err = withFile(ctx, path, func(_ *engine, found int) error {
		format = found
		return nil
	})
	return format, err
}

// withFile attaches a file read-only as otherCatalog, in an engine of its own.
func withFile(ctx context.Context, path string, work func(e *engine, format int) error) error {
	e, err := newEngine()
	if err != nil {
		return err
	}
	defer e.close()
	format, err := e.inspect(ctx, path, otherCatalog)
	if err != nil {
		return err
	}
	return Explain(path, work(e, format))
}
