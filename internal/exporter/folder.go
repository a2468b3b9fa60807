package exporter

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

// folder is an export in the making, out of sight until it is whole.
type folder struct {
	draft string
	files []string // with slashes
	sums  checksums
}

// add enters a file in the export, and returns where to write it.
func (f *folder) add(name string) string {
	f.files = append(f.files, name)
	return filepath.Join(f.draft, filepath.FromSlash(name))
}

func (f *folder) write(name string, fill func(io.Writer) error) error {
	full := f.add(name)
	if err := os.MkdirAll(filepath.Dir(full), disk.FolderMode); err != nil {
		return err
	}
	return disk.Create(full, fill)
}

// withDraft lets write fill a new folder beside a path, and shows that to use.
// It then deletes whatever use has not moved away.
func withDraft(beside string, write, use func(*folder) error) error {
	draft, discard, err := disk.NewDraft(beside)
	if err != nil {
		return err
	}
	defer discard()
	if err := os.Mkdir(draft, disk.FolderMode); err != nil {
		return err
	}
	f := &folder{draft: draft, sums: checksums{}}
	if err := write(f); err != nil {
		return err
	}
	for _, name := range f.files {
		f.sums[name], err = disk.ChecksumOf(os.Open, filepath.Join(draft, name))
		if err != nil {
			return err
		}
	}
	return use(f)
}

// writeFolder makes a new folder appear at once. In one that exists, files
// move into place only when all are written, and other people's files stay.
func writeFolder(ctx context.Context, m *memory.Memory, target string, from origin, force bool, write func(*folder) error) error {
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		return fault.New(fault.Conflict, "%s is a file, and this format is a folder. Choose another path", target)
	}
	disk.ClearAbandoned(target) // or what a killed export left would count as somebody's files
	entries, err := os.ReadDir(target)
	exists := !errors.Is(err, fs.ErrNotExist)
	if exists && err != nil {
		return err
	}
	if len(entries) > 0 && !force && !disk.Exists(filepath.Join(target, manifestName)) {
		return fault.New(fault.Conflict, "%s is not empty, and is not an earlier export. Choose a new folder, or pass --force to write beside its files", target)
	}
	beside := target
	if exists {
		beside = filepath.Join(target, "export")
	}
	defer m.Location().WillWriteIn(filepath.Dir(beside))()
	return withDraft(beside, write, func(out *folder) error {
		if exists {
			return out.moveInto(ctx, m, target, from, force)
		}
		if err := writeManifest(out.draft, from, out.sums); err != nil {
			return err
		}
		return os.Rename(out.draft, target)
	})
}
