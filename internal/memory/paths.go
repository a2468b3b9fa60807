package memory

import (
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// Absolute makes a path absolute. It expands a leading "~", which no shell
// does for a path in a client's configuration.
func Absolute(path string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		home, err := userFolder()
		return filepath.Join(home, path[1:]), err
	}
	return filepath.Abs(path)
}

func userFolder() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	// Some clients start their servers with an empty environment.
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		return account.HomeDir, nil
	}
	return "", fault.New(fault.Unavailable, "your home folder is unknown. Set LOREGRAPH_HOME to the folder for your memories")
}

// resolve follows the symlinks in as much of an absolute path as exists.
func resolve(path string) (string, error) {
	parent := filepath.Dir(path)
	if disk.Exists(path) || parent == path {
		resolved, err := filepath.EvalSymlinks(path)
		if err != nil {
			// Perhaps a drive is not mounted: a new memory here would hide the real one.
			return "", fault.New(fault.Unavailable, "%s leads nowhere (%v). Mend the link or mount its drive", path, err)
		}
		return resolved, nil
	}
	parent, err := resolve(parent)
	return filepath.Join(parent, filepath.Base(path)), err
}

// LockFile returns the file whose lock makes a process the memory's owner.
func (l Location) LockFile() string { return l.Path + ".lock" }

// TokenFile returns the file in which `serve` keeps the token that it has made.
func (l Location) TokenFile() string { return l.Path + ".token" }

// OwnerFile returns the file in which the owner says how to reach it.
func (l Location) OwnerFile() string { return l.Path + ".owner" }

func (l Location) sharedMirror() string { return filepath.Join(l.folder(), "schema.yaml") }

func (l Location) ownMirror() string { return filepath.Join(l.folder(), l.stem()+".schema.yaml") }

// CheckTarget refuses an output path that is one of the memory's own files,
// lies in no folder, or is taken, unless overwrite allows that.
func (l Location) CheckTarget(path string, overwrite bool) error {
	resolved, err := resolve(path)
	if err != nil {
		return err
	}
	for _, own := range append(l.mirrorPaths(), l.Path, l.Path+logSuffix, l.LockFile(), l.OwnerFile(), l.TokenFile(), l.restoreNote()) {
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
// user's. If the process is killed before it calls done, the next one that
// opens the memory clears them.
func (l Location) WillWriteIn(folder string) (done func()) {
	if l.InDatabase() {
		return disk.NoteDrafts(os.TempDir(), folder)
	}
	return disk.NoteDrafts(l.folder(), folder)
}

// clearDrafts deletes the partial copies that killed processes have left.
func (l Location) clearDrafts() {
	disk.ClearAbandoned(os.TempDir())
	if !l.InDatabase() {
		disk.ClearAbandoned(l.folder())
		disk.RemoveDrafts(l.BackupFolder(), l.stem())
	}
}
