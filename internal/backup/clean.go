package backup

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/datastore/duckdb"
	"loregraph/internal/disk"
	"loregraph/internal/location"
)

// Purge erases from each automatic backup what plan tells it to. It returns the
// backups that it has rewritten, and tells failed of those that it could not.
func Purge(ctx context.Context, loc location.Location, plan func(datastore.Holdings) (datastore.Eraser, error), failed func(path string, err error)) (cleaned []string) {
	for _, b := range List(loc) {
		rewritten, err := duckdb.PurgeBackup(ctx, b.Path, plan)
		if err != nil {
			failed(b.Path, err)
		} else if rewritten {
			cleaned = append(cleaned, b.Path)
		}
	}
	return cleaned
}

// SchemaCopies lists the copies of the schema file that lie among the backups.
func SchemaCopies(loc location.Location) []string {
	return slices.DeleteFunc(files(loc), func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), loc.Stem()) || filepath.Ext(path) != ".yaml"
	})
}

// ClearOrphanLogs deletes the logs of automatic backups that were never
// finished. No backup may be under way, since its log is copied first.
func ClearOrphanLogs(loc location.Location) {
	for _, log := range files(loc) {
		path, isLog := strings.CutSuffix(log, ".wal")
		if _, isOurs := parsePath(loc, path); isLog && isOurs && !disk.Exists(path) {
			_ = duckdb.RemoveLogs(path) // the next start tries again
		}
	}
}
