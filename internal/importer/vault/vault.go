// Package vault keeps a memory in step with a folder of Markdown notes, such
// as an Obsidian vault. It never writes to the folder.
package vault

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/internal/textfile"
)

// Importer reads a folder of notes, or one note.
var Importer = importer.Importer{
	Format:     "markdown",
	Recognises: func(job *importer.Job) bool { return job.Folder || document.IsMarkdown(job.Path) },
	Read:       read,
}

// places finds stored notes by their folder, and by the full path of their file.
var places = memory.NewIndex(func(n *graph.Node) []string {
	if folder := folderOf(n); folder != "" {
		return []string{folder, fullPath(folder, n.Text("file"))}
	}
	return nil
})

// folderOf returns the folder of a stored note, and nothing for any other node.
func folderOf(n *graph.Node) string {
	if document.StoredHash(n) == "" {
		return ""
	}
	return n.Text("folder")
}

func fullPath(folder, file string) string { return filepath.Join(folder, filepath.FromSlash(file)) }

// vault is one folder, as it was found and as the memory knew it.
type vault struct {
	*listing
	report *importer.Report
	stored map[string]*graph.Node // by file
	stamps map[string]stamp       // by file
	notes  []*note
	gone   []*graph.Node
	// following says that only changes in the files count, so that a watch does not take back an undo.
	following bool
	// undone holds the files that are as they were imported, while their notes are not.
	undone map[string]bool
}

// note is a file that the memory will hold after the import.
type note struct {
	file, id string
	stamp    stamp
	previous stamp              // that of the stored note, which may have had another name
	doc      *document.Document // nil if the file was not read
	hidden   bool               // the file is out of sight
}

func read(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	v := &vault{report: job.Report, following: job.Following, undone: map[string]bool{}}
	if err := v.look(ctx, job); err != nil {
		return nil, err
	}
	if len(v.found) == 0 {
		return nil, v.noNotes(job.Path)
	}
	if err := v.refuseSubfolder(job.Memory); err != nil {
		return nil, err
	}
	if err := v.loadStamps(ctx, job.Memory); err != nil {
		return nil, err
	}
	if err := v.countFiles(&job.Budget); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(v.folder)
	if err != nil {
		return nil, textfile.Unreadable(v.folder, err)
	}
	defer root.Close()
	present := map[string]bool{}
	for i, f := range v.found {
		n, err := v.readNote(ctx, root, f, job)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			v.notes, present[f.file] = append(v.notes, n), true
			if err := cmp.Or(n.charge(&job.Budget), job.FoundSomething()); err != nil {
				return nil, err
			}
		case job.Folder:
			v.fail(f.file, err)
		default:
			return nil, fault.Invalid("could not import %s: %v", job.Path, err)
		}
		job.Progress("Reading notes", i+1, len(v.found))
	}
	v.sortAbsent(present)
	return func(c *memory.Change) error { return v.apply(ctx, c) }, nil
}

// look lists the files and the notes that came from them before.
func (v *vault) look(ctx context.Context, job *importer.Job) error {
	target, err := filepath.EvalSymlinks(job.Path)
	if err != nil {
		return textfile.Unreadable(job.Path, err)
	}
	folder, known := target, []*graph.Node(nil)
	err = job.Memory.Read(func(s *memory.State) error {
		if !job.Folder {
			folder = filepath.Dir(target)
			if same := places.Find(s, target); len(same) > 0 {
				folder = folderOf(same[0])
			}
		}
		known = places.Find(s, folder)
		return nil
	})
	if err != nil {
		return err
	}
	v.stored = map[string]*graph.Node{}
	for _, n := range known {
		v.stored[n.Text("file")] = n
	}
	if job.Folder {
		v.listing, err = list(ctx, folder, v.report)
	} else {
		v.listing, err = listOne(folder, target, v.report)
	}
	return err
}

// countFiles charges the budget with the notes that must be read, and with the resolver's entries for every file.
func (v *vault) countFiles(budget *importer.Budget) error {
	const bytesPerEnding = 8
	var size int64
	endings := 0
	files := slices.Clone(v.others)
	for _, f := range v.found {
		files = append(files, f.file)
		if !v.isCurrent(f) && f.info.Size() <= document.MaxSize {
			size += f.info.Size()
		}
	}
	for _, file := range files {
		depth := 1 + strings.Count(file, "/")
		endings += depth * depth
	}
	return cmp.Or(budget.AddFile(size), budget.AddItems(0, endings*bytesPerEnding))
}

// charge adds to the budget the nodes, edges, text and words that a note will become.
func (n *note) charge(budget *importer.Budget) error {
	const idsAndSource = 100 // bytes, for each passage and link
	d := n.doc
	if d == nil {
		return nil
	}
	items := 1 + 2*len(d.Passages) + len(d.Links)
	// Each item repeats the file's name, and document.RecordKey repeats the names of the properties.
	bytes := 2*items*len(n.file) + 2*len(d.Properties) + len(d.Title) + len(strings.Join(d.Labels, ""))
	texts := append([]string{string(d.Properties)}, d.Labels...)
	for _, p := range d.Passages {
		texts = append(texts, p.Text)
		bytes += idsAndSource + importer.StoredSize(p.Text) + len(p.Heading)
	}
	for _, link := range d.Links {
		bytes += idsAndSource + link.Size()
	}
	return cmp.Or(budget.AddNodes(1+len(d.Passages)), budget.AddWords(texts...), budget.AddItems(items, bytes))
}

// isCurrent reports whether the memory holds the file as it is.
func (v *vault) isCurrent(f found) bool {
	s := v.stamps[f.file]
	return s.fits(f.info) && s.Hash == document.StoredHash(v.stored[f.file])
}

func (v *vault) readNote(ctx context.Context, root *os.Root, f found, job *importer.Job) (*note, error) {
	n := &note{file: f.file, stamp: v.stamps[f.file], previous: v.stamps[f.file]}
	if v.isCurrent(f) {
		return n, nil
	}
	text, err := document.ReadFile(root, f.target, job.Memory.Location().Path)
	if err != nil {
		return nil, err
	}
	// Whatever its name, a file that was imported as a note is Markdown.
	if n.doc, err = document.ParseWithout(ctx, job.Secrets, ".md", text); err != nil {
		return nil, err
	}
	if v.following && n.doc.Hash == n.stamp.Hash && n.doc.Hash != document.StoredHash(v.stored[f.file]) {
		v.undone[f.file] = true
		return &note{file: f.file, stamp: n.stamp, hidden: true}, nil
	}
	n.stamp = newStamp(f.info, n.doc)
	return n, nil
}

// sortAbsent parts the stored notes whose files are gone from those that are only out of sight.
func (v *vault) sortAbsent(present map[string]bool) {
	for _, file := range slices.Sorted(maps.Keys(v.stored)) {
		if present[file] {
			continue
		}
		// An import that removes a note removes its stamp, so a note with none was brought back by an undo.
		hidden := v.unseen["."] || v.following && v.stamps[file].Hash == ""
		for at := file; !hidden && at != path.Dir(at); at = path.Dir(at) {
			hidden = v.unseen[at]
		}
		if hidden && !document.IsWithdrawn(v.stored[file]) {
			v.notes = append(v.notes, &note{file: file, stamp: v.stamps[file], hidden: true})
		} else {
			v.gone = append(v.gone, v.stored[file])
		}
	}
}
