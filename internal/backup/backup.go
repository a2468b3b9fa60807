// Package backup handles the files of a memory's backups: their names, how long
// they are kept, where they may go, cleaning them, and putting one back. The
// datastore writes their content.
package backup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/datastore"
	"loregraph/datastore/duckdb"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/location"
	"loregraph/internal/moment"
	"loregraph/internal/schemafile"
)

// Reason is why an automatic backup was made.
type Reason string

// The reasons for a backup.
const (
	Daily           Reason = "daily"
	BeforeMigration Reason = "before-migration"
	BeforeUpgrade   Reason = "before-upgrade"
	BeforeRestore   Reason = "before-restore"
	BeforeEdits     Reason = "before-edits" // a person asked for it
)

// Backup is one automatic backup.
type Backup struct {
	Path   string      `json:"path"`
	Reason Reason      `json:"reason"`
	At     moment.Time `json:"at"`
	Change int64       `json:"change"`
}

const timeLayout = "20060102T150405.000Z"

// nameSuffix follows the memory's stem, as in work-20260131T120000.000Z-daily-42.duckdb.
var nameSuffix = regexp.MustCompile(`^-(\d{8}T\d{6}\.\d{3}Z)-(daily|before-[a-z]+)-(\d+)\.duckdb$`)

// newPath names a backup of the memory as it is after the change seq, and makes the folder.
func newPath(loc location.Location, reason Reason, seq int64) (string, error) {
	if loc.BackupFolder() == "" {
		return "", fault.Invalid("a memory in PostgreSQL has no folder of backups. Use the database's own backups, or %s", fault.Command("backup FILE"))
	}
	if err := os.MkdirAll(loc.BackupFolder(), disk.FolderMode); err != nil {
		return "", fault.New(fault.Unavailable, "can't create the folder for backups (%v). Give your user write access", err)
	}
	name := fmt.Sprintf("%s-%s-%s-%d%s", loc.Stem(), time.Now().UTC().Format(timeLayout), reason, seq, location.Extension)
	return filepath.Join(loc.BackupFolder(), name), nil
}

// parsePath reads a name that newPath gave. It reports false for any other.
func parsePath(loc location.Location, path string) (Backup, bool) {
	suffix, isOurs := strings.CutPrefix(filepath.Base(path), loc.Stem())
	parts := nameSuffix.FindStringSubmatch(suffix)
	if !isOurs || parts == nil {
		return Backup{}, false
	}
	at, _ := time.Parse(timeLayout, parts[1])
	seq, _ := strconv.ParseInt(parts[3], 10, 64)
	return Backup{Path: path, Reason: Reason(parts[2]), At: moment.Of(at), Change: seq}, true
}

// files lists the paths of all that is in the memory's folder of backups.
func files(loc location.Location) []string {
	entries, _ := os.ReadDir(loc.BackupFolder()) // no folder, no files
	return lists.Map(entries, func(entry os.DirEntry) string { return filepath.Join(loc.BackupFolder(), entry.Name()) })
}

// List returns the memory's automatic backups, newest first.
func List(loc location.Location) []Backup {
	backups := []Backup{}
	for _, path := range files(loc) {
		if b, ok := parsePath(loc, path); ok {
			backups = append(backups, b)
		}
	}
	return sortNewestFirst(backups, moment.Now())
}

// Add makes an automatic backup of a memory whose last change is seq, and
// deletes those that are no longer kept. Only one Add may run at a time.
func Add(ctx context.Context, loc location.Location, store datastore.Store, reason Reason, seq int64) (string, error) {
	path, err := newPath(loc, reason, seq)
	if err != nil {
		return "", err
	}
	if err := store.Backup(ctx, path); err != nil {
		return "", err
	}
	for _, b := range surplus(List(loc), reason, seq, moment.Now()) {
		if b.Path != path {
			_ = os.Remove(b.Path) // the next backup tries again
		}
	}
	return path, nil
}

// IsDue reports whether a memory needs its daily backup. Its last change has
// the number seq, and was made at the time at.
func IsDue(loc location.Location, seq int64, at moment.Time) bool {
	return loc.BackupFolder() != "" && isDailyDue(List(loc), seq, at, moment.Now())
}

// AddBeforeUpgrade copies the file byte for byte before its format changes, with
// its logs and its schema file, so that the program that wrote it can open the copy.
func AddBeforeUpgrade(loc location.Location) error {
	path, err := newPath(loc, BeforeUpgrade, 0)
	if err != nil {
		return err
	}
	// An upgrade that keeps failing must not add a backup at each try.
	backups := List(loc)
	same := slices.IndexFunc(backups, func(b Backup) bool { return b.Reason == BeforeUpgrade && duckdb.SameBytes(b.Path, loc.Path) })
	if same >= 0 {
		path = backups[same].Path
	}
	if theirs, _ := schemafile.Original(loc.Path); theirs != "" {
		if err := disk.Copy(theirs, location.Location{Path: path}.OwnSchemaFile()); err != nil {
			return fmt.Errorf("back up the schema file: %w", err)
		}
	}
	if same >= 0 {
		return nil
	}
	return duckdb.CopyBytes(loc.Path, path)
}
