package owner

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
)

// takeLock returns the memory's lock, or nil if another process has it. The
// system frees it when its holder dies, so a leftover lock file means nothing.
func takeLock(loc location.Location) (*flock.Flock, error) {
	lock := flock.New(loc.LockFile(), flock.SetPermissions(disk.FileMode))
	err := os.MkdirAll(filepath.Dir(loc.Path), disk.FolderMode)
	locked := false
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return nil, fault.New(fault.Unavailable, "can't write in %s (%v). The folder may be read-only, full or not yours: mend that, or set LOREGRAPH_HOME to another", filepath.Dir(loc.Path), err)
	}
	if !locked {
		return nil, nil
	}
	// A lock on a file that has just been removed keeps nobody out.
	held, unknown := lock.Stat()
	if there, err := os.Stat(loc.LockFile()); unknown == nil && (err != nil || !os.SameFile(held, there)) {
		return nil, lock.Close()
	}
	return lock, nil
}

// lockFileRemover returns what to call, after unlocking, if the path is refused.
// It removes a lock file that was not there before, unless another process has the lock.
func lockFileRemover(loc location.Location) func() {
	wasThere := disk.Exists(loc.LockFile())
	return func() {
		// Taking the lock would make the folder again, if that has been moved.
		if wasThere || !disk.Exists(loc.LockFile()) {
			return
		}
		if lock, _ := takeLock(loc); lock != nil { // at worst an empty file stays
			err := os.Remove(loc.LockFile())
			_ = lock.Close()
			if err != nil && runtime.GOOS == "windows" { // which removes no open file
				_ = os.Remove(loc.LockFile())
			}
		}
	}
}
