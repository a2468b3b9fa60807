package exporter

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// refresh puts a finished export into a folder that exists.
type refresh struct {
	memory *memory.Memory
	// root keeps an edited manifest, or a link, from leading out of the folder.
	root    *os.Root
	force   bool
	earlier manifest
	next    checksums
}

func (f *folder) moveInto(ctx context.Context, m *memory.Memory, target string, from origin, force bool) error {
	root, err := os.OpenRoot(target)
	if err != nil {
		return err
	}
	defer root.Close()
	earlier, err := readManifest(root)
	if err != nil {
		return err
	}
	r := refresh{memory: m, root: root, force: force, earlier: earlier, next: f.sums}
	if !force {
		if err := r.checkOrigin(ctx, from.format); err != nil {
			return err
		}
	}
	unedited, err := r.check(ctx)
	if err != nil {
		return err
	}
	// Until all files have moved, the list holds the old and the new, so that a rerun can finish the job.
	if err := writeManifest(target, from, unedited, f.sums); err != nil {
		return err
	}
	for name := range r.earlier.files {
		if _, stays := f.sums[name]; !stays && r.checkNotOwn(name) == nil && root.Remove(name) == nil {
			_ = root.Remove(path.Dir(name)) // only if that left it empty
		}
	}
	for _, name := range f.files {
		if err := root.MkdirAll(path.Dir(name), disk.FolderMode); err != nil {
			return err
		}
		if err := root.Rename(path.Join(filepath.Base(f.draft), name), name); err != nil {
			return err
		}
	}
	return writeManifest(target, from, f.sums)
}

// checkOrigin fails if the folder holds an export of another memory, or in another format.
func (r refresh) checkOrigin(ctx context.Context, format string) error {
	const remedy = "so nothing was changed. Choose another folder, or pass --force to replace that export"
	switch {
	case len(r.earlier.files) == 0:
		return nil
	case r.earlier.format() != format:
		return fault.New(fault.Conflict, "%s holds an export in the format %s, %s", r.root.Name(), r.earlier.format(), remedy)
	case r.earlier.unchecked: // the files of another memory will then count as edited
		return r.recoverChecksums(ctx)
	}
	same, err := r.memory.Continues(ctx, r.earlier.origin.Position)
	if err == nil && !same {
		return fault.New(fault.Conflict, "%s holds an export of another memory, %s", r.root.Name(), remedy)
	}
	return err
}

func (r refresh) fullPath(name string) string { return filepath.Join(r.root.Name(), name) }

func (r refresh) checkNotOwn(name string) error {
	return r.memory.Location().CheckTarget(r.fullPath(name), true)
}

// check looks at every file that would be replaced or removed, and fails if
// somebody's work would be lost. It returns the files that are as exported.
func (r refresh) check(ctx context.Context) (checksums, error) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(r.next)), maps.Keys(r.earlier.files))
	// Some disks take ana.md and Ana.md for one file.
	exported := map[string][]disk.Checksum{}
	for name, sums := range r.earlier.files {
		exported[foldName(name)] = append(exported[foldName(name)], sums...)
	}
	unedited := checksums{}
	var edited []string
	for _, name := range lists.SortedSet(names) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		info, err := r.root.Lstat(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		next, needed := r.next[name]
		if err != nil || needed && info.IsDir() {
			return nil, fault.New(fault.Conflict, "%s can't be written, since a folder, a file or a link is in its way. Move that, or choose another folder", r.fullPath(name))
		}
		if err := r.checkNotOwn(name); err != nil {
			return nil, err
		}
		if sum, ok := r.matches(name, info, append(exported[foldName(name)], next)); ok {
			unedited[name] = sum
		} else {
			edited = append(edited, name)
		}
	}
	if len(edited) > 0 && !r.force {
		return nil, r.refusal(edited)
	}
	return unedited, nil
}

// matches reports whether a file has one of the checksums. It reads no file whose size rules that out.
func (r refresh) matches(name string, info fs.FileInfo, sums []disk.Checksum) (disk.Checksum, bool) {
	if !info.Mode().IsRegular() || !slices.ContainsFunc(sums, func(s disk.Checksum) bool { return s.Size == info.Size() }) {
		return disk.Checksum{}, false
	}
	sum, err := disk.ChecksumOf(r.root.Open, name)
	return sum, err == nil && slices.Contains(sums, sum)
}

func (r refresh) refusal(edited []string) error {
	cause := "was edited since it was exported"
	if sums := r.earlier.files[edited[0]]; len(sums) == 0 {
		cause = "exists, and is not from an earlier export"
	} else if r.earlier.unchecked {
		cause = "may have been edited since it was exported, or be of another memory"
	}
	if len(edited) > 1 {
		cause += fmt.Sprintf(" (and %d more, such as %s)", len(edited)-1, edited[1])
	}
	return fault.New(fault.Conflict, "%s %s, so nothing was changed. Choose another folder, or pass --force to give up what it holds", r.fullPath(edited[0]), cause)
}

// recoverChecksums tells edited files from unedited ones in a folder whose list
// has no checksums. It exports the memory again as it was when the list was
// written: a file with the same bytes was not edited. The times of the files
// would prove nothing, since a copy of the folder has new ones.
func (r refresh) recoverChecksums(ctx context.Context) error {
	format, err := Choose(r.earlier.format(), "")
	if err != nil {
		return err
	}
	at := moment.Of(r.earlier.written)
	var then *memory.State
	err = r.memory.ReadAt(ctx, at, func(s *memory.State) error {
		then = &memory.State{Graph: s.Graph.Clone(), Schema: s.Schema}
		return nil
	})
	if err != nil {
		return err
	}
	write := func(out *folder) error {
		return format.folder(ctx, out, source{then, graph.View{Graph: then.Graph, ValidAt: at}})
	}
	return withDraft(r.fullPath("export"), write, func(again *folder) error {
		for name := range r.earlier.files {
			r.earlier.files[name] = append(r.earlier.files[name], again.sums[name])
		}
		return nil
	})
}
