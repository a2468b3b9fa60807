package vault

import (
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/shell"
)

// importable are the endings of other memories' files, the likeliest first.
var importable = []string{".duckdb", ".jsonl", "memory.json", ".csv"}

// noNotesError explains a folder without notes, and names a file in it that may have been meant.
func (v *vault) noNotesError(folder string) error {
	if v.firstUnread != "" {
		return fault.Invalid("nothing could be imported from %s, and nothing was changed. %s", folder, v.secrets.Text(v.firstUnread))
	}
	if len(v.stored) > 0 {
		return fault.New(fault.NotFound, "%s now holds no notes that can be read, so the %d from before were kept. Check that it is mounted and synced", folder, len(v.stored))
	}
	for _, ending := range importable {
		files := slices.DeleteFunc(slices.Clone(v.others), func(file string) bool { return !strings.HasSuffix(strings.ToLower(file), ending) })
		if len(files) > 0 {
			slices.SortFunc(files, shorterFirst)
			return fault.New(fault.NotFound, "%s holds no Markdown notes (.md), PDF or Word files, but it holds %s. Name the file to import, as in %s",
				folder, firstFew(files), fault.Command("import "+shell.Word(fullPath(folder, files[0]))))
		}
	}
	return fault.New(fault.NotFound, "%s holds no Markdown notes (.md), PDF or Word files that can be read. Check the path, or name one file to import", folder)
}

// refuseSubfolder keeps notes that came in with a folder above this one from being stored twice.
func (v *vault) refuseSubfolder(m *memory.Memory) error {
	return m.Read(func(s *memory.State) error {
		for _, f := range v.found {
			if v.stored[f.file] != nil {
				continue
			}
			for _, old := range byPath.Find(s, fullPath(v.folder, f.file)) {
				if above := folderOf(old); len(above) < len(v.folder) {
					return fault.New(fault.Conflict, "%s came in with the folder above it, so its notes would be stored twice. To catch up, run %s",
						v.folder, fault.Command("import "+shell.Word(above)))
				}
			}
		}
		return nil
	})
}
