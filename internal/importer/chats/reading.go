package chats

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/lists"
	"loregraph/internal/wording"
)

// Compressed files may unpack to freeUnpacked, plus unpackRatio times their size.
// Real chats shrink to about a tenth, and a zip bomb to a thousandth or less.
const (
	freeUnpacked = 1 << 30
	unpackRatio  = 100
)

// reading is one import's pass through its files.
type reading struct {
	ctx   context.Context
	job   *importer.Job
	found *listing
	// err ends the whole import: it was cancelled, or has met a limit.
	err error

	file  file
	place string      // in the file, such as "line 3"
	zip   *zip.Reader // the one that holds the file, or nil

	chats       []*transcript
	counts      importer.ChatCounts
	cutLines    int
	agentFiles  int   // those of sub-agents, whose prompts are not the person's
	unplaced    int   // chats of no known folder, while some folder is excluded
	done, total int64 // bytes
	unpackRoom  int64
	// chatOfID has the chat that each message id of the source belongs to. lostIDs counts the messages that can't have theirs.
	chatOfID map[string]string
	lostIDs  int
	// codexTitles has each session_index.jsonl that was looked for, by its folder.
	codexTitles map[string]map[string]string
	// excludedByHash has the excluded folders and all below them, by Gemini CLI's hash. It is filled when first needed.
	excludedByHash map[string]string
}

func newReading(ctx context.Context, job *importer.Job, found *listing) *reading {
	return &reading{
		ctx: ctx, job: job, found: found,
		counts:      importer.ChatCounts{UnknownLines: map[string]int{}},
		unpackRoom:  freeUnpacked + unpackRatio*found.packedSize,
		chatOfID:    map[string]string{},
		codexTitles: map[string]map[string]string{},
	}
}

func (r *reading) readFiles() error {
	for _, f := range r.found.files {
		r.total += f.size
		if f.zip != "" {
			_ = r.unpack(f.size) // it sets r.err. A zip says its sizes, and archive/zip holds it to them
		}
	}
	for files := r.found.files; len(files) > 0 && r.err == nil; {
		together := 1
		for together < len(files) && files[together].zip == files[0].zip {
			together++
		}
		r.readTogether(files[:together])
		files = files[together:]
	}
	return r.err
}

// readTogether reads the files of one zip, or some on the disk.
func (r *reading) readTogether(files []file) {
	r.zip = nil
	if path := files[0].zip; path != "" {
		archive, closer, err := openZip(r.job, path)
		if err != nil {
			r.found.skipUnreadable(path, err)
			return
		}
		defer closer.Close()
		r.zip = archive
	}
	for _, f := range files {
		r.file = f
		err := r.readFile()
		if r.err != nil {
			return
		}
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("it is cut short")
		} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = fmt.Errorf("its JSON is broken at byte %d", syntax.ByteOffset)
		}
		if err != nil {
			r.found.skipUnreadable(f.path, err)
		}
	}
}

func (r *reading) readFile() error {
	raw, err := r.open(r.file.path)
	if err != nil {
		return err
	}
	defer raw.Close()
	text, release, err := asText(metered{raw, r.advance}, encodingOf(r.job), r.unpack)
	if err != nil {
		return err
	}
	defer release()
	return r.file.source.read(r, text)
}

// open opens the present file, or one near it.
func (r *reading) open(path string) (io.ReadCloser, error) {
	if r.zip == nil {
		return r.job.Open(path)
	}
	inside, err := filepath.Rel(r.file.zip, path)
	if err != nil {
		return nil, err
	}
	return r.zip.Open(filepath.ToSlash(inside))
}

// readNear returns a small file that a client keeps beside its chats, or nothing.
func (r *reading) readNear(path string) string {
	const most = 16 << 20
	near, err := r.open(path)
	if err != nil {
		return ""
	}
	defer near.Close()
	data, _ := io.ReadAll(io.LimitReader(near, most)) // a chat is whole without it
	return string(data)
}

func (r *reading) advance(bytes int64) error {
	r.done += bytes
	r.job.Progress("Reading chats (KiB)", int(min(r.done, r.total)>>10), int(r.total>>10))
	return r.stop(nil)
}

func (r *reading) unpack(bytes int64) error {
	r.unpackRoom -= bytes
	if r.unpackRoom >= 0 || r.job.Budget.Large {
		return r.stop(nil)
	}
	return r.stop(fault.New(fault.TooLarge, "%s unpacks to more than the limit of %d GiB plus %d times its size, so nothing was changed. If you trust it, pass --large",
		r.job.Path, freeUnpacked>>30, unpackRatio))
}

// stop ends the import if there is an error, or if it was cancelled.
func (r *reading) stop(err error) error {
	r.err = cmp.Or(r.err, err, r.ctx.Err())
	return r.err
}

// hold counts a text that a reader keeps, and returns it.
func (r *reading) hold(text string) string {
	const perRecord = 40 // times the budget's factor, about what a reader keeps beside the text
	_ = r.stop(r.job.Budget.AddText(len(text) + perRecord))
	return text
}

// skip reports the present place of the file as damaged.
func (r *reading) skip(format string, args ...any) {
	r.job.Report.Skip(r.found.name(r.file.path)+", "+r.place, format, args...)
}

// countUnknown counts a line of a kind that the reader has never heard of.
func (r *reading) countUnknown(kind string) {
	const mostKinds = 100
	kind = r.file.source.name + " " + cmp.Or(fault.Shorten(kind, 200), "(no type)")
	if r.counts.UnknownLines[kind] == 0 {
		kind = r.job.Secrets.Text(kind)
		if len(r.counts.UnknownLines) >= mostKinds {
			kind = "other kinds"
		}
	}
	r.counts.UnknownLines[kind]++
}

// add keeps a chat that a reader has finished.
func (r *reading) add(t *transcript) {
	t.source = r.file.source
	t.dropPrivateTurns()
	t.messages = slices.DeleteFunc(t.messages, func(m message) bool { return m.Text == "" })
	switch {
	case len(t.messages) == 0 && t.resumesAt == 0:
	case t.id == "":
		r.job.Report.Skip(r.found.name(r.file.path), "a chat in it has no id")
	default:
		r.chats = append(r.chats, t)
		_ = r.stop(r.job.FoundSomething())
	}
}

func (r *reading) noteLines() {
	report := r.job.Report
	if unknown := r.counts.UnknownLines; len(unknown) > 0 {
		kinds := lists.Map(slices.Sorted(maps.Keys(unknown)), func(kind string) string { return fmt.Sprintf("%s (%d)", kind, unknown[kind]) })
		report.Note("lines of unknown kinds stayed out: %s", strings.Join(kinds, ", "))
	}
	if r.counts.OtherRoles > 0 {
		report.Note("%s of the system or of tools stayed out", wording.Count(r.counts.OtherRoles, "message"))
	}
	if r.agentFiles > 0 {
		report.Note("%s of sub-agents stayed out", wording.Count(r.agentFiles, "file"))
	}
	if r.cutLines > 0 {
		report.Note("the last line of %s is not finished. A later import will bring it in", wording.Count(r.cutLines, "file"))
	}
}
