package disk

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A draft is a hidden file or folder that is moved into place when it is whole.
// Its name holds a random token. While it is being written, its writer holds a
// lock on a small file with the same token. The system frees that lock when the
// writer dies, which is how a later run knows that the draft is abandoned.

const draftMark = ".draft-"

var (
	lockName = regexp.MustCompile(`^\.loregraph-([a-z2-7]{8})\.lock$`)
	// draftName also matches a draft's logs, and drafts of a draft.
	draftName    = regexp.MustCompile(`^\.+(.*?)\.draft-([a-z2-7]{8})(\.draft-[a-z2-7]{8})*(\.wal(\.[a-z]+)?)?$`)
	backupSuffix = regexp.MustCompile(`^-.*\.(duckdb|duckdb\.wal|schema\.yaml)$`)
)

func newToken() string { return strings.ToLower(rand.Text()[:8]) }

func lockPath(dir, token string) string { return filepath.Join(dir, ".loregraph-"+token+".lock") }

func draftPath(path, token string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+draftMark+token)
}

// NewDraft returns an unused name beside path, for a file or folder that will
// replace it. Call discard when done: it deletes whatever still has that name.
// If the process is killed first, the next draft in that folder does so.
func NewDraft(path string) (draft string, discard func(), err error) {
	dir := filepath.Dir(path)
	RemoveDrafts(dir, filepath.Base(path))
	token, unlock, err := lockNewToken(dir, "")
	if err != nil {
		return "", nil, err
	}
	draft = draftPath(path, token)
	return draft, func() {
		_ = os.RemoveAll(draft)
		unlock()
	}, nil
}

// Draft returns a name as NewDraft does, but takes no lock. It is for the only
// writer of path, who clears up after a crash with RemoveDrafts.
func Draft(path string) string { return draftPath(path, newToken()) }

// TempFolder makes a private folder in the system's temporary folder. It is a
// draft that is never published, so a kill does not leave it there for good.
func TempFolder() (folder string, discard func(), err error) {
	folder, discard, err = NewDraft(filepath.Join(os.TempDir(), "loregraph"))
	if err != nil {
		return "", nil, err
	}
	if err := os.Mkdir(folder, FolderMode); err != nil {
		discard()
		return "", nil, err
	}
	return folder, discard, nil
}

// NoteDrafts leaves a note in dir that drafts are being written in another
// folder. If the process is killed before it calls done, clearing dir clears
// that folder too.
func NoteDrafts(dir, other string) (done func()) {
	_, unlock, err := lockNewToken(dir, other)
	if err != nil {
		return func() {} // the next draft in the other folder still clears it
	}
	return unlock
}

// lockNewToken creates a lock file that holds the text, and locks it.
func lockNewToken(dir, text string) (token string, unlock func(), err error) {
	for {
		token = newToken()
		path := lockPath(dir, token)
		if err := os.WriteFile(path, []byte(text), FileMode); err != nil {
			_ = os.Remove(path)
			return "", nil, err
		}
		// A deleted file must not be made again: whoever still had the old one
		// open could lock it, and would then delete the live draft.
		lock := flock.New(path, flock.SetFlag(os.O_RDWR))
		locked, err := lock.TryLock()
		// On a file system with no locks nobody can take this one, so the draft is safe.
		if (locked || err != nil) && Exists(path) {
			return token, func() { removeLock(lock) }, nil
		}
		// Another process found the file before it was locked, and took it for abandoned.
		removeLock(lock)
	}
}

func removeLock(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Close()
	if err != nil {
		_ = os.Remove(lock.Path()) // Windows can't delete an open file
	}
}

// ClearAbandoned deletes the drafts in dir whose writers have died.
func ClearAbandoned(dir string) { RemoveDrafts(dir, "") }

// RemoveDrafts is ClearAbandoned. It also deletes the drafts that have no lock,
// if they are for the file called name, or for its backups. The caller
// must be the only writer of those files.
func RemoveDrafts(dir, name string) {
	names := hiddenNames(dir)
	clearAbandoned(dir, names, true)
	for _, hidden := range names {
		parts := draftName.FindStringSubmatch(hidden)
		if parts == nil || Exists(lockPath(dir, parts[2])) {
			continue
		}
		path := filepath.Join(dir, hidden)
		if isDraftOf(parts[1], name) || isOldDatabaseDraft(path, parts[1]) {
			_ = os.RemoveAll(path)
		}
	}
}

func isDraftOf(target, name string) bool {
	name = strings.TrimSuffix(strings.TrimLeft(name, "."), ".draft")
	rest, found := strings.CutPrefix(target, name)
	return name != "" && found && (rest == "" || backupSuffix.MatchString(rest))
}

// isOldDatabaseDraft reports whether a draft that has no lock is a part of a
// database that nobody has written to for an hour.
func isOldDatabaseDraft(path, target string) bool {
	info, err := os.Lstat(path)
	return err == nil && strings.HasSuffix(target, ".duckdb") && time.Since(info.ModTime()) > time.Hour
}

func clearAbandoned(dir string, names []string, followNotes bool) {
	for _, name := range names {
		parts := lockName.FindStringSubmatch(name)
		if parts == nil {
			continue
		}
		path := filepath.Join(dir, name)
		// In a shared folder, someone may have given the name to a pipe or a huge file.
		const longestNote = 4096
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longestNote {
			continue
		}
		note, _ := os.ReadFile(path) // an unreadable file can't be locked either
		lock := flock.New(path, flock.SetFlag(os.O_RDWR))
		if locked, _ := lock.TryLock(); !locked {
			continue
		}
		if other := string(note); other != "" && followNotes {
			clearAbandoned(other, hiddenNames(other), false)
		}
		// The folder is listed again, since the writer may have gone on for a while after the first listing.
		for _, hidden := range hiddenNames(dir) {
			if strings.Contains(hidden, draftMark+parts[1]) {
				_ = os.RemoveAll(filepath.Join(dir, hidden))
			}
		}
		removeLock(lock)
	}
}

// hiddenNames lists the names in dir that start with a dot.
func hiddenNames(dir string) (hidden []string) {
	entries, _ := os.ReadDir(dir) // a folder that can't be read has nothing to clear
	for _, entry := range entries {
		if name := entry.Name(); name[0] == '.' {
			hidden = append(hidden, name)
		}
	}
	return hidden
}
