package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/textfile"
)

// file is one of the user's files. Edits go to text, and reach the disk with save.
type file struct {
	path, target string // target is path with its links followed
	original     string // the whole content, as it was read
	mark, text   string // the content to save: a byte order mark, if any, and the rest
	mode         fs.FileMode
	exists       bool
	// onlyOurs says that the file held nothing of the user's, so it needs no backup.
	onlyOurs bool
	// discard asks save to delete the file.
	discard bool
}

func readFile(path string) (*file, error) {
	const largest = 256 << 20
	f := &file{path: path, target: followLinks(path), mode: disk.FileMode}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() > largest:
		return nil, fault.Invalid("%s is not a file of settings. Check the path", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if slices.Contains(content, 0) {
		return nil, fault.Invalid("%s is not UTF-8 text; it may be UTF-16, which clients don't read. Save it as UTF-8 and try again; nothing was changed", path)
	}
	f.exists = true
	f.mode = info.Mode().Perm()
	f.original = string(content)
	f.text = strings.TrimPrefix(f.original, textfile.Mark)
	f.mark = strings.TrimSuffix(f.original, f.text)
	return f, nil
}

// followLinks also follows a link whose target is yet to be made.
func followLinks(path string) string {
	const most = 40
	for range most {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return path
}

// Change says what became of a file.
type Change struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	Backup  string `json:"backup,omitempty"`
}

func (f *file) changed() bool { return f.mark+f.text != f.original }

// checkWritable refuses to change a read-only file. The system would not: save replaces it by a rename.
func (f *file) checkWritable() error {
	if f.changed() && f.mode&0o200 == 0 {
		return fault.New(fault.ReadOnly, "%s is read-only, so nothing was changed. Make it writable, or edit it by hand; install with the same options and --print shows what to add", f.path)
	}
	return nil
}

func (f *file) save() (change Change, err error) {
	change = Change{Path: f.path, Changed: f.changed()}
	if !change.Changed {
		return change, nil
	}
	if f.exists && !f.onlyOurs {
		change.Backup = backupName(f.path)
		err = disk.WriteText(change.Backup, f.original)
	}
	if err == nil {
		err = f.replace()
	}
	if err != nil {
		return change, fault.New(fault.Unavailable, "%s can't be written: %v. Check the folder's permissions and free space", f.path, err)
	}
	return change, nil
}

func (f *file) replace() error {
	if f.discard && f.target == f.path {
		return os.Remove(f.path)
	}
	if err := os.MkdirAll(filepath.Dir(f.target), disk.FolderMode); err != nil {
		return err
	}
	if err := disk.WriteText(f.target, f.mark+f.text); err != nil {
		return err
	}
	_ = os.Chmod(f.target, f.mode) // some file systems have no modes
	return nil
}

// backupName never names an earlier backup.
func backupName(path string) string {
	stem := path + "." + time.Now().Format("20060102-150405")
	name := stem + ".bak"
	for n := 2; disk.Exists(name); n++ {
		name = fmt.Sprintf("%s-%d.bak", stem, n)
	}
	return name
}
