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
	draft  string
	origin origin
	files  []string // with slashes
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

func (f *folder) writeText(name, text string) error {
	return f.write(name, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// fill makes the draft, lets write put the files in it, and returns their checksums.
func (f *folder) fill(write func(*folder) error) (checksums, error) {
	if err := os.Mkdir(f.draft, disk.FolderMode); err != nil {
		return nil, err
	}
	if err := write(f); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(f.draft)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	sums := checksums{}
	for _, name := range f.files {
		sums[name], err = checksumOf(root, name)
		if err != nil {
			return nil, err
		}
	}
	return sums, nil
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
	draft, discard, err := disk.NewDraft(beside)
	if err != nil {
		return err
	}
	defer discard()
	out := &folder{draft: draft, origin: from}
	sums, err := out.fill(write)
	if err != nil {
		return err
	}
	if exists {
		return out.moveInto(ctx, m, target, sums, force)
	}
	if err := writeManifest(out.draft, from, sums); err != nil {
		return err
	}
	return os.Rename(out.draft, target)
}
