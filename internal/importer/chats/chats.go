// Package chats imports past conversations. It reads each file as a stream, and
// keeps only the person's prompts and the final reply of each turn.
//
// An import is one change, so that undo and --strict work as for other formats.
// The slow work, reading and cleaning, is done before the writer's lock is taken.
package chats

import (
	"context"
	"io"
	"slices"
	"strings"

	"loregraph/internal/chat"
	"loregraph/internal/document"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/lists"
	"loregraph/internal/shell"
	"loregraph/internal/wording"
)

// source is a program whose chats can be read.
type source struct {
	// name is for --format, and is the client of its chats.
	name string
	// hasHooks says that the rules of capture apply to its chats.
	hasHooks bool
	// recognises looks at a line, or at the start of a whole file. Either may be cut short.
	recognises func(json string) bool
	read       func(*reading, io.Reader) error
}

const plainFormat = chat.PlainClient

var plain = &source{name: plainFormat, recognises: isPlain, read: readPlain}

var sources = []*source{
	plain,
	{name: "claude-code", hasHooks: true, recognises: isClaudeCode, read: readClaudeCode},
	{name: "codex", hasHooks: true, recognises: isCodex, read: readCodex},
	{name: "gemini", hasHooks: true, recognises: isGemini, read: readGemini},
	{name: "chatgpt", recognises: isChatGPT, read: readChatGPT},
	{name: "claude-ai", recognises: isClaudeAI, read: readClaudeAI},
}

// Importers has a format for each source. That of a program takes only its own files from
// a folder or a zip. The format "chat" takes them all, so it is the one that recognises a path.
var Importers = lists.Map(sources, func(s *source) importer.Importer {
	format := importer.Importer{Format: s.name, Read: s.findAndRead}
	if s == plain {
		format.Search = Search
	}
	return format
})

// Search returns the reader of the chats that a path holds, or nil. A folder of notes
// does not count, even with a transcript in it: then the report says what was passed over.
func Search(ctx context.Context, job *importer.Job) importer.Reader {
	if job.HasExtension(".zip", ".zst") {
		return plain.findAndRead
	}
	if !job.Folder && (document.IsMarkdown(job.Path) || job.HasExtension(".html")) {
		return nil
	}
	found, err := find(ctx, job, importer.NewReport())
	if err != nil || len(found.files) == 0 {
		return nil // whichever importer takes the path will meet the same error
	}
	if found.holdsNotes() {
		job.Report.Note("%s is a folder of notes, so %s of chats in it stayed out, such as %s. To import chats, run %s",
			job.Path, wording.Count(len(found.files), "file"), found.name(found.files[0].path), command(job, plainFormat))
		return nil
	}
	return func(ctx context.Context, job *importer.Job) (importer.Apply, error) {
		job.Report = found.report // it has the files that could not be read
		return read(ctx, job, found, plain)
	}
}

func command(job *importer.Job, format string) string {
	return "`loregraph import " + shell.Word(job.Path) + " --format " + format + "`"
}

func (s *source) findAndRead(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	job.Progress("Looking for chats", 0, 0)
	found, err := find(ctx, job, job.Report)
	if err != nil {
		return nil, err
	}
	return read(ctx, job, found, s)
}

func read(ctx context.Context, job *importer.Job, found *listing, named *source) (importer.Apply, error) {
	found.keep(named)
	r := newReading(ctx, job, found)
	if err := r.readFiles(); err != nil {
		return nil, err
	}
	r.noteLines()
	if len(r.chats) == 0 && (!job.AllowEmpty || job.Report.SkippedCount > 0) {
		return nil, nothingRead(job, named)
	}
	formats := lists.SortedSet(lists.Map(found.files, func(f file) string { return f.source.name }))
	job.Report.Format = strings.Join(formats, ",")
	job.Report.Chats = &r.counts
	return r.prepare()
}

// nothingRead explains an import that found no chat, with the likeliest cause that the report has.
func nothingRead(job *importer.Job, named *source) error {
	what := "chats"
	if named.name != plainFormat {
		what = named.name + " chats"
	}
	cause := "Check the path, and the format"
	if skipped := job.Report.Skipped; len(skipped) > 0 {
		first := skipped[max(0, slices.IndexFunc(skipped, func(s importer.Skip) bool { return s.Unreadable }))]
		cause = first.Where + ": " + first.Reason
	} else if len(job.Report.Notes) > 0 {
		cause = job.Report.Notes[0]
	}
	return fault.Invalid("%s holds no %s that can be read, so nothing was changed. %s", job.Path, what, job.Secrets.Text(cause))
}
