package location

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// Folder returns the folder that holds the memory's file.
func (l Location) Folder() string { return filepath.Dir(l.Path) }

// Stem returns the name of the memory's file without its extension.
func (l Location) Stem() string { return strings.TrimSuffix(filepath.Base(l.Path), Extension) }

// LogFile returns DuckDB's write-ahead log, which holds the latest changes.
func (l Location) LogFile() string { return l.Path + ".wal" }

// LockFile returns the file whose lock makes a process the memory's owner.
func (l Location) LockFile() string { return l.Path + ".lock" }

// OwnerFile returns the file in which the owner says how to reach it.
func (l Location) OwnerFile() string { return l.Path + ".owner" }

// RestoreFile returns the file that names the safety copy while a restore is under way.
func (l Location) RestoreFile() string { return l.Path + ".restoring" }

// TokenFile returns the file in which `serve` keeps the token that it has made.
func (l Location) TokenFile() (string, error) {
	if !l.inDatabase() {
		return l.Path + ".token", nil
	}
	home, err := Home()
	address := sha256.Sum256([]byte(l.Path))
	return filepath.Join(home, fmt.Sprintf("postgres-%x.token", address[:8])), err
}

// SchemaFiles lists the names that the editable schema may have, in order of
// preference. It is empty for a memory that has no such file.
func (l Location) SchemaFiles() []string {
	if l.inDatabase() {
		return nil
	}
	return []string{l.FolderSchemaFile(), l.OwnSchemaFile(), l.Path + ".schema.yaml"}
}

// FolderSchemaFile returns schema.yaml, which only one memory in a folder can have.
func (l Location) FolderSchemaFile() string { return filepath.Join(l.Folder(), "schema.yaml") }

// OwnSchemaFile returns the schema file that is named after the memory's file.
func (l Location) OwnSchemaFile() string { return filepath.Join(l.Folder(), l.Stem()+".schema.yaml") }

// BackupFolder returns where the automatic backups go, or "" if Loregraph makes none.
func (l Location) BackupFolder() string {
	switch {
	case l.inDatabase():
		return ""
	case filepath.Base(l.Folder()) == l.Stem():
		return filepath.Join(l.Folder(), "backups")
	}
	return filepath.Join(l.Folder(), l.Stem()+".backups") // the folder is not the memory's own
}

// Size returns the bytes in the memory's file, or nil if it is not kept in a file.
func (l Location) Size() *int64 {
	if l.inDatabase() {
		return nil
	}
	return new(disk.Size(l.Path))
}

// CheckTarget refuses an output path that is one of the memory's own files,
// lies in no folder, or is taken, unless overwrite allows that.
func (l Location) CheckTarget(path string, overwrite bool) error {
	resolved, err := resolve(path)
	if err != nil {
		return err
	}
	token, _ := l.TokenFile() // with no home folder, there is no token in it either
	for _, own := range append(l.SchemaFiles(), l.Path, l.LogFile(), l.LockFile(), l.OwnerFile(), l.RestoreFile(), token) {
		if resolved == own || disk.SameFile(resolved, own) {
			return fault.Invalid("%s is one of the memory's own files. Choose another path", path)
		}
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fault.New(fault.NotFound, "there is no folder %s. Create it first", filepath.Dir(path))
	}
	if !overwrite && disk.Exists(path) {
		return fault.New(fault.Conflict, "%s exists. Choose another path, or pass --force to replace it", path)
	}
	return nil
}

// WillWriteIn notes that drafts are about to be written in a folder of the
// user's. If the process is killed before it calls done, ClearDrafts finds them.
func (l Location) WillWriteIn(folder string) (done func()) {
	if l.inDatabase() {
		return disk.NoteDrafts(os.TempDir(), folder)
	}
	return disk.NoteDrafts(l.Folder(), folder)
}

// ClearDrafts deletes the partial copies that killed processes have left.
func (l Location) ClearDrafts() {
	disk.ClearAbandoned(os.TempDir())
	if !l.inDatabase() {
		disk.ClearAbandoned(l.Folder())
		disk.RemoveDrafts(l.BackupFolder(), l.Stem())
	}
}
