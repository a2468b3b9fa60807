// Package vault keeps a memory in step with a folder of Markdown notes, such as an Obsidian
// vault. The PDF and Word files in it count as notes too. It never writes to the folder.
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
	"loregraph/internal/secrets"
	"loregraph/internal/textfile"
)

// Importer reads a folder of notes, or one note or document.
var Importer = importer.Importer{
	Format: "markdown",
	Recognises: func(job *importer.Job) bool {
		return job.Folder || document.IsImportable(job.Path) || isOtherDocument(job)
	},
	Read: read,
}

// isOtherDocument recognises what is read only when it is named by itself. In a folder,
// web pages and files of plain text are mostly no notes, but licences, logs and manuals.
func isOtherDocument(job *importer.Job) bool {
	return strings.TrimSpace(job.Head) != "" && (job.HasExtension(".txt") || document.HasKnownFormat(job.Path))
}

// byPath finds stored notes by their folder, and by the full path of their file.
var byPath = memory.NewIndex(func(n *graph.Node) []string {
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

// vault is one import of a folder: its files, and what the memory holds of them.
type vault struct {
	*listing
	// formerFolder is where the folder was before it moved. The stored notes and the stamps are then of that one.
	formerFolder string
	stored       map[string]*graph.Node // by file
	stamps       map[string]stamp       // by file
	notes        []*note
	gone         []*graph.Node   // the stored notes whose files no longer exist
	renamed      map[string]bool // by id: the stored notes that are some note's renamedFrom
	// following says that only changes in the files count, so that a watch does not take back an undo.
	following bool
	undone    map[string]bool // by file: its import was undone, and it has not changed since
	encoding  string          // what the user has named, if anything
	secrets   *secrets.Filter
	// unread lists the PDF and Word files that gave no document. The failures are by file.
	unread               []string
	firstUnread          string // with the reason
	failed, failedBefore map[string]failure
	upgraded             int // how many unchanged notes were saved by a newer document.Reader
	// The types of the relations that the schema lacks, and of those that a strict one refuses.
	newTypes, refusedTypes []string
}

// note is a file that the memory will hold after the import.
type note struct {
	file, id    string
	stamp       stamp
	renamedFrom *graph.Node            // the stored note that a new file used to be, if any
	before      *graph.Node            // the stored note as this import found it, under any name; nil if there was none
	previous    stamp                  // that of before
	doc         *document.Document     // nil if the file was not read
	leftAlone   bool                   // the file can't be seen, or its import was undone
	unchanged   bool                   // the file was read, and is still the one that the stored note came from
	drawn       map[string]graph.Drawn // by key: what had been drawn from it before this import
}

func read(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	v := &vault{following: job.Following, encoding: job.Encoding, secrets: job.Secrets}
	v.undone, v.renamed = map[string]bool{}, map[string]bool{}
	if err := v.load(ctx, job); err != nil {
		return nil, err
	}
	v.origins = newOrigins(job, v.folder)
	if len(v.found) == 0 {
		return nil, v.noNotesError(job.Path)
	}
	if err := v.refuseSubfolder(job.Memory); err != nil {
		return nil, err
	}
	if err := cmp.Or(v.loadStamps(ctx, job.Memory, v.folder), v.loadFailures(ctx, job.Memory)); err != nil {
		return nil, err
	}
	if err := v.chargeFiles(&job.Budget); err != nil {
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
			v.notes = append(v.notes, n)
			present[f.file] = true
			if err := cmp.Or(n.charge(&job.Budget), job.FoundSomething()); err != nil {
				return nil, err
			}
		case job.Folder && isPDFOrWord(f.file):
			v.skipPDFOrWord(f.file, err)
		case job.Folder:
			v.skipUnreadable(f.file, err)
		default:
			return nil, fault.Invalid("could not import %s: %v", job.Path, err)
		}
		job.Progress("Reading notes", i+1, len(v.found))
	}
	if len(v.unread) == len(v.found) {
		return nil, v.noNotesError(job.Path)
	}
	if len(v.stored) == 0 {
		if err := v.findFormerFolder(ctx, job.Memory); err != nil {
			return nil, err
		}
	}
	v.classifyAbsent(present)
	return func(c *memory.Change) error { return v.apply(ctx, c) }, nil
}

// load lists the files, and the stored notes that came from them before.
func (v *vault) load(ctx context.Context, job *importer.Job) error {
	target, err := filepath.EvalSymlinks(job.Path)
	if err != nil {
		return textfile.Unreadable(job.Path, err)
	}
	folder := target
	v.stored = map[string]*graph.Node{}
	err = job.Memory.Read(func(s *memory.State) error {
		if !job.Folder {
			folder = filepath.Dir(target)
			if same := byPath.Find(s, target); len(same) > 0 {
				folder = folderOf(same[0])
			}
		}
		for _, n := range byPath.Find(s, folder) {
			v.stored[n.Text("file")] = n
		}
		return nil
	})
	if err != nil {
		return err
	}
	if job.Folder {
		v.listing, err = list(ctx, folder, job.Report)
	} else {
		v.listing, err = listOne(folder, target, job.Report)
	}
	return err
}

// chargeFiles adds to the budget the notes that must be read, and the resolver's entries for every file.
// PDF and Word files count only by their text: one is held at a time, and most of its bytes are pictures and fonts.
func (v *vault) chargeFiles(budget *importer.Budget) error {
	const bytesPerEnding = 8
	var size int64
	files := slices.Clone(v.others)
	for _, f := range v.found {
		files = append(files, f.file)
		if !v.isCurrent(f) && !isPDFOrWord(f.file) && f.info.Size() <= document.MaxSize {
			size += f.info.Size()
		}
	}
	endings := 0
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
	items := 1 + 2*len(d.Passages) + len(d.Links) + 2*len(d.Observations) + len(d.Relations)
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
	for _, o := range d.Observations {
		bytes += 2*idsAndSource + importer.StoredSize(o.Text)
	}
	bytes += 2 * idsAndSource * len(d.Relations)
	return cmp.Or(budget.AddNodes(1+len(d.Passages)+len(d.Observations), texts...), budget.AddItems(items, bytes))
}

// isCurrent reports whether the memory holds the file as it would be read now.
func (v *vault) isCurrent(f noteFile) bool {
	s := v.stamps[f.file]
	sameEncoding := s.Encoding == "" || v.encoding == "" || s.Encoding == v.encoding
	return s.isCurrentFor(f.info) && s.describes(v.stored[f.file]) && sameEncoding
}

func (v *vault) readNote(ctx context.Context, root *os.Root, f noteFile, job *importer.Job) (*note, error) {
	last, stored := v.stamps[f.file], v.stored[f.file]
	n := &note{file: f.file, stamp: last}
	if v.isCurrent(f) {
		return n, nil
	}
	// The memory holds something else than was last imported, so the user undid that import.
	wasUndone := v.following && last.Reader == document.Reader && !last.describes(stored)
	if wasUndone && last.isCurrentFor(f.info) {
		return v.leaveUndone(n), nil
	}
	looksUnchanged := last.hasSizeAndTimeOf(f.info) && last.describes(stored)
	data, doc, err := v.parse(ctx, root, f, job)
	switch {
	case err != nil && looksUnchanged:
		v.report.Note("%s has not changed, and stays as it was stored. It could not be read again: %v", f.file, err)
		return n, nil
	case err != nil:
		return nil, err
	case wasUndone && doc.Hash == last.Hash:
		return v.leaveUndone(n), nil
	}
	n.doc, n.stamp = doc, stampOf(f.info)
	n.stamp.Hash, n.stamp.Links, n.stamp.Relations = doc.Hash, doc.Links, doc.Relations
	if !isPDFOrWord(f.file) {
		n.stamp.Encoding = textfile.Needed(data, job.Encoding)
	}
	// The hash can't show this if credentials are now removed from the text, so the size and the time count too.
	n.unchanged = looksUnchanged && !last.Racy && n.stamp.Encoding == ""
	return n, nil
}

func (v *vault) leaveUndone(n *note) *note {
	v.undone[n.file] = true
	n.leftAlone = true
	return n
}

// parse returns the content of a file, and the document in it.
func (v *vault) parse(ctx context.Context, root *os.Root, f noteFile, job *importer.Job) ([]byte, *document.Document, error) {
	if err := v.knownFailure(f); err != nil {
		return nil, nil, err
	}
	data, err := document.ReadFile(root, f.target, job.Memory.Location().Path)
	if err != nil {
		return nil, nil, err
	}
	name := f.file
	if !document.HasKnownFormat(name) {
		name = ".md" // it is a .txt file, or --format markdown has named it
	}
	doc, err := document.ParseFile(ctx, job.Secrets, name, data, job.Encoding)
	if err != nil && isPDFOrWord(f.file) {
		v.noteFailure(f, err)
	}
	if err == nil {
		v.readAsPage(doc, f.file)
	}
	return data, doc, err
}

// classifyAbsent looks at the stored notes whose files were not read. A note is gone,
// unless its file may still be there, or an undo has brought the note back during a watch.
func (v *vault) classifyAbsent(present map[string]bool) {
	others := map[string]bool{}
	for _, file := range v.others {
		others[file] = true
	}
	for _, file := range slices.Sorted(maps.Keys(v.stored)) {
		if present[file] {
			continue
		}
		// An import that removes a note removes its stamp, so a note with none was brought back by an undo.
		keep := v.unseen["."] || v.following && v.stamps[file].Hash == ""
		keep = keep || others[file] // it was imported by itself
		for at := file; !keep && at != path.Dir(at); at = path.Dir(at) {
			keep = v.unseen[at]
		}
		if keep && !document.IsWithdrawn(v.stored[file]) {
			v.notes = append(v.notes, &note{file: file, stamp: v.stamps[file], leftAlone: true})
		} else {
			v.gone = append(v.gone, v.stored[file])
		}
	}
}
