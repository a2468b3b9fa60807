package duckdb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"loregraph/datastore"
	"loregraph/datastore/internal/tables"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// damaged refuses a file, and says how to get the memory back.
func damaged(format string, args ...any) error {
	return fault.New(fault.Unavailable, "%s. The file was left as it is. %s lists the backups, and %s brings one back",
		fmt.Sprintf(format, args...), fault.Command("doctor"), fault.Command("restore FILE"))
}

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
		return fmt.Errorf("%w; delete the file to start afresh", damaged("%s is empty (0 bytes), so it is damaged or was never a memory", path))
	case string(header[8:]) != "DUCK":
		return damaged("%s is not a DuckDB file, or its start is damaged. Check the path", path)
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
	r, err := s.QueryRow(ctx, query)
	if need := headers + r.Int(0); info.Size() < need {
		return damaged("%s is damaged: it was cut short, to %d bytes of at least %d", path, info.Size(), need)
	}
	return err
}

// inspect attaches a file read-only, so that one it refuses stays untouched.
// It returns the file's format; 0 is that of mcp-memory-graphdb.
func (e *engine) inspect(ctx context.Context, path, catalog string) (format int, err error) {
	if err := checkHeader(path); err != nil {
		return 0, err
	}
	if err := e.attach(ctx, path, catalog, ", READ_ONLY"); err != nil {
		return 0, Explain(path, err)
	}
	err = e.with(ctx, catalog, func(s *session) error {
		format, err = readFormat(ctx, s, path)
		if err != nil {
			return err
		}
		return checkLength(ctx, s, path)
	})
	return format, Explain(path, err)
}

func readFormat(ctx context.Context, s *session, path string) (int, error) {
	has := map[string]bool{}
	const columns = `SELECT table_name, column_name FROM duckdb_columns() WHERE database_name = current_database() AND schema_name = 'main'`
	err := s.Query(ctx, columns, nil, func(r tables.Row) error {
		has[r.Text(0)+"."+r.Text(1)] = true
		return nil
	})
	if err != nil {
		return 0, err
	}
	if has["loregraph.key"] {
		text, err := s.Setting(ctx, "format")
		if err != nil {
			return 0, err
		}
		format, err := strconv.Atoi(text)
		if err != nil || format < 1 {
			return 0, damaged("%s has the format %s, which is no version of Loregraph's", path, fault.Quote(text))
		}
		if format > datastore.Format {
			return 0, fault.New(fault.Unavailable, "%s has format %d, from a newer Loregraph; this one reads up to format %d. Upgrade Loregraph. The file was left as it is", path, format, datastore.Format)
		}
		return format, nil
	}
	for _, t := range []tables.Table{tables.Nodes, tables.Edges} {
		for _, c := range t.Columns {
			if !has[t.Name+"."+c.Name] && !strings.HasPrefix(c.Name, "valid_") {
				return 0, fault.New(fault.Unavailable, "%s is a DuckDB file but not a memory: it has no column %s.%s. Check the path. The file was left as it is", path, t.Name, c.Name)
			}
		}
	}
	return 0, nil
}
