package hooks

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/lists"
	"loregraph/internal/location"
)

// stateDir holds the hooks' files for one memory. It lies in the data home and
// not beside the memory, which may be away or in a database.
type stateDir string

// What a stateDir holds.
const (
	addressFile   = "address.json" // the memory's location.Address
	chatsFolder   = "chats"
	waitingFolder = "waiting"
	workedFolder  = "worked" // for each client, the time at which its hook last reached the memory
	tooSlowFile   = "too-slow.json"
)

func (f stateDir) path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

// digest stands for a text in a file's name, or where the text must not be kept.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:12])
}

// makeStateDir returns the folder for the memory at an address, also if it could not be made.
func makeStateDir(address string) (stateDir, error) {
	all, err := location.HooksFolder()
	if err != nil {
		return "", err
	}
	f := stateDir(filepath.Join(all, "memories", digest(address)))
	if f.address() == address {
		return f, nil
	}
	return f, writeJSON(f.path(addressFile), address)
}

func (f stateDir) address() (address string) {
	_ = readJSON(f.path(addressFile), &address) // the next hook writes it again
	return address
}

// allStateDirs returns the folder of each memory that a hook was run for.
func allStateDirs() []stateDir {
	all, err := location.HooksFolder()
	if err != nil {
		return nil
	}
	return lists.Map(filesIn(filepath.Join(all, "memories")), func(path string) stateDir { return stateDir(path) })
}

// stateDirsOf returns a memory's folders. It has several if hooks reach it by several paths.
func stateDirsOf(loc location.Location) []stateDir {
	return lists.Filter(allStateDirs(), func(f stateDir) bool { return loc.HasAddress(f.address()) })
}

// filesIn returns the paths in a folder by name, without drafts. A folder that can't be read has none.
func filesIn(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// writeJSON replaces a file whole. Unlike disk.Write it does not flush, which
// would make every prompt wait for the disk several times.
func writeJSON[T any](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), disk.FolderMode); err != nil {
		return err
	}
	draft := disk.Draft(path)
	if err := disk.Create(draft, disk.Text(string(text))); err != nil {
		return err
	}
	err = os.Rename(draft, path)
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

const day = 24 * time.Hour

func isOlder(path string, age time.Duration) bool {
	info := disk.Stat(path)
	return info != nil && time.Since(info.ModTime()) > age
}

// sweep deletes the files that are of no more use, at most once a day. What it can't delete waits for the next day.
func sweep() {
	all, err := location.HooksFolder()
	mark := filepath.Join(all, "swept.json")
	if err != nil || (disk.Exists(mark) && !isOlder(mark, day)) || writeJSON(mark, time.Now()) != nil {
		return
	}
	old := olderFiles(filepath.Join(all, failuresFolder), "*", 7*day)
	for _, f := range allStateDirs() {
		old = append(old, olderFiles(f.path(chatsFolder), "*", 30*day)...)
		old = append(old, olderFiles(f.path(waitingFolder), ".*", time.Hour)...) // drafts of hooks that were killed
	}
	for _, path := range old {
		_ = os.Remove(path)
	}
}

func olderFiles(dir, pattern string, age time.Duration) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if matches, _ := filepath.Match(pattern, entry.Name()); matches && isOlder(path, age) {
			paths = append(paths, path)
		}
	}
	return paths
}
