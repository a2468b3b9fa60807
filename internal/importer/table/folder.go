package table

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/document"
	"loregraph/internal/importer"
)

var (
	tableFile = regexp.MustCompile(`(?i)\.(csv|tsv|tab|xlsx|xlsm|xlsb|xls|ods)$`)
	// otherMemory matches the files of chats and of other memory servers.
	otherMemory = regexp.MustCompile(`(?i)\.jsonl(\.zst)?$|(memory|conversation|session|chat).*\.json$`)
	aboutFolder = regexp.MustCompile(`(?i)^(readme|licen[cs]e)\.[^/]*$`)
)

// filesOf returns the file to import, or the tables that lie directly in the folder.
func filesOf(job *importer.Job) []string {
	if !job.Folder {
		return []string{job.Path}
	}
	nodes := filepath.Join(job.Path, NodesFile)
	if start, err := job.ReadStart(nodes, importer.HeadSize); err == nil && isExport(job.HeadOf(start)) {
		// Any other table beside an export was put there later, and is no part of it.
		return slices.DeleteFunc([]string{nodes, filepath.Join(job.Path, EdgesFile)}, func(path string) bool { return !disk.Exists(path) })
	}
	return tablesIn(job.Path)
}

func tablesIn(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // a folder that can't be read has no tables either
	for _, entry := range entries {
		if !entry.IsDir() && !isHidden(entry.Name()) && tableFile.MatchString(entry.Name()) {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// isHidden includes the file "~$name", with which Office locks a file that is open.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") }

// isFolderOfTables reports whether a folder has tables, and no notes, chats or memories that
// they might only lie among. Beside nodes.csv or edges.csv, only notes in the folder itself count.
func isFolderOfTables(folder string) bool {
	isGraph := disk.Exists(filepath.Join(folder, NodesFile)) || disk.Exists(filepath.Join(folder, EdgesFile))
	return len(tablesIn(folder)) > 0 && fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return nil
		}
		name := entry.Name()
		switch {
		case entry.IsDir() && (isGraph || isHidden(name)):
			return fs.SkipDir
		case entry.IsDir(), isHidden(name), aboutFolder.MatchString(path):
		case document.IsMarkdown(name), !isGraph && (document.IsImportable(name) || otherMemory.MatchString(name)):
			return fs.ErrExist
		}
		return nil
	}) == nil
}
