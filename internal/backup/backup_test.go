package backup

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
)

// withFiles returns a memory named work, with empty files of these names in its folder.
func withFiles(t *testing.T, names ...string) location.Location {
	t.Setenv("LOREGRAPH_HOME", t.TempDir())
	loc, err := location.Named("work")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(loc.BackupFolder(), disk.FolderMode); err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		if err := os.WriteFile(filepath.Join(loc.Folder(), name), nil, disk.FileMode); err != nil {
			t.Fatal(err)
		}
	}
	return loc
}

func TestListFindsOnlyThisMemorysBackups(t *testing.T) {
	loc := withFiles(t,
		"backups/work-20240101T000000.000Z-daily-3.duckdb", "backups/work-20240102T000000.000Z-before-restore-7.duckdb",
		"backups/work-old-20240103T000000.000Z-daily-9.duckdb", "backups/work-mine.duckdb")
	got := List(loc)
	if len(got) != 2 || got[0].Reason != BeforeRestore || got[0].Change != 7 || got[1].Reason != Daily || got[1].At >= got[0].At {
		t.Errorf("the backups are %+v", got)
	}
}

func TestOnlyTheLogOfAnUnfinishedBackupIsCleared(t *testing.T) {
	const whole, unfinished = "backups/work-20240101T000000.000Z-before-upgrade-0.duckdb", "backups/work-20240102T000000.000Z-before-upgrade-0.duckdb"
	loc := withFiles(t, whole, whole+".wal", unfinished+".wal", "backups/work-mine.duckdb.wal")
	ClearOrphanLogs(loc)
	if left := files(loc); len(left) != 3 || slices.Contains(left, filepath.Join(loc.Folder(), unfinished+".wal")) {
		t.Errorf("the folder holds %v", left)
	}
}

func TestWriteNeverReplacesAnotherMemory(t *testing.T) {
	loc := withFiles(t, "used.duckdb", "used.duckdb.lock", "open.duckdb", "open.duckdb.wal", "plain.txt")
	write := func(name string, overwrite bool) error {
		isOwn := func(string) bool { return false }
		return Write(t.Context(), loc, filepath.Join(loc.Folder(), name), overwrite, isOwn, func(draft string) error {
			return os.WriteFile(draft, []byte("backup"), disk.FileMode)
		})
	}
	for name, overwrite := range map[string]bool{"used.duckdb": true, "used.duckdb.lock": true, "open.duckdb": true, "plain.txt": false} {
		if err := write(name, overwrite); !fault.Is(err, fault.Conflict) || disk.Size(filepath.Join(loc.Folder(), name)) != 0 {
			t.Errorf("%s: %v", name, err)
		}
	}
	if err := write("plain.txt", true); err != nil || disk.Size(filepath.Join(loc.Folder(), "plain.txt")) == 0 {
		t.Errorf("a plain file was not replaced: %v", err)
	}
}

func TestARestoreThatWasCutShortKeepsItsSafetyCopy(t *testing.T) {
	const earlier = "work-20240101T000000.000Z-before-restore-5.duckdb"
	loc := withFiles(t, "work.duckdb", "backups/"+earlier)
	if path, err := SafetyCopyPath(loc, 0, false); err != nil || filepath.Base(path) == earlier {
		t.Errorf("a first try takes %s: %v", path, err)
	}
	if err := disk.WriteText(loc.RestoreFile(), earlier); err != nil {
		t.Fatal(err)
	}
	if path, err := SafetyCopyPath(loc, 0, false); err != nil || filepath.Base(path) != earlier {
		t.Errorf("a second try takes %s: %v", path, err)
	}
}
