package capture

import (
	"os"
	"path/filepath"
	"slices"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/project"
)

// Excludes reports whether a folder is left out: it lies in an excluded one, is
// reached from one or leads to one by a symlink, or is a worktree's copy of one.
func (r Rules) Excludes(folder string) bool { return r.excludedAbove(folder) != "" }

func (r Rules) excludedAbove(folder string) string {
	if len(r.Excluded) == 0 {
		return ""
	}
	paths := pathsOf(folder)
	for _, excluded := range r.Excluded {
		for _, top := range pathsOf(excluded) {
			if slices.ContainsFunc(paths, func(path string) bool { return liesIn(path, top) }) {
				return excluded
			}
		}
	}
	return ""
}

// pathsOf returns a path as it is, with its symlinks resolved, and as it would be in its repository's main working tree.
func pathsOf(path string) []string {
	if !filepath.IsAbs(path) {
		return nil
	}
	folder := project.Locate(path, "")
	paths := []string{filepath.Clean(path), folder.Path}
	for _, repository := range folder.Repositories {
		if rest, err := filepath.Rel(repository.Top, folder.Path); err == nil {
			paths = append(paths, filepath.Join(repository.Main, rest))
		}
	}
	return lists.Unique(paths)
}

// liesIn compares the folders themselves too, since some disks ignore the case of names.
func liesIn(path, top string) bool {
	topInfo := disk.Stat(top)
	for path != top && !os.SameFile(disk.Stat(path), topInfo) {
		if path == filepath.Dir(path) {
			return false
		}
		path = filepath.Dir(path)
	}
	return true
}

// Exclude leaves a folder out.
func (r *Rules) Exclude(folder string) {
	r.Excluded = lists.SortedSet(append(r.Excluded, folder))
}

// Include takes back Exclude. It fails if the folder would still be left out.
func (r *Rules) Include(folder string) error {
	paths := pathsOf(folder)
	r.Excluded = slices.DeleteFunc(r.Excluded, func(excluded string) bool {
		return slices.ContainsFunc(pathsOf(excluded), func(path string) bool { return slices.Contains(paths, path) })
	})
	if above := r.excludedAbove(folder); above != "" {
		return fault.Invalid("%s is left out as a part of %s. Include that folder, and exclude its other parts", folder, above)
	}
	return nil
}
