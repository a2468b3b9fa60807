// Package importer is what all importers share: how one is chosen and run, how
// much it may read, and how it reports. The formats are in sub-packages.
package importer

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"loregraph/internal/capture"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/secrets"
	"loregraph/internal/textfile"
)

// HeadSize is how much of a file is read to tell its format.
const HeadSize = 64 << 10

// Importer reads one format.
type Importer struct {
	// Format is its name in --format and in the report.
	Format string
	// Recognises takes a quick look at a path for which no format was named.
	Recognises func(*Job) bool
	// Search is for a format that must look through a whole folder instead. It returns a
	// Reader of what it found, or nil. Then it may have noted in the report what is passed over.
	Search func(context.Context, *Job) Reader
	Read   Reader
}

// Reader does the slow work, while others may still write to the memory.
type Reader func(context.Context, *Job) (Apply, error)

// Apply writes what was read into the change. It is called once.
type Apply func(*memory.Change) error

// Job is one import under way.
type Job struct {
	Path   string // absolute
	Folder bool
	Head   string // the start of a file, as text
	// Memory is for Read, which may look at what an earlier import stored. It is nil in a job that is only to be recognised.
	Memory *memory.Memory
	// Progress is cheap enough to call for every item.
	Progress func(stage string, done, total int)
	Report   *Report
	// MayDiscard says that what is read may be dropped after all: in a dry run, or a strict one.
	MayDiscard bool
	// Following says that this is a later pass of a watch, which brings in only what has changed in the files.
	Following bool
	Budget    Budget
	// Encoding is what --encoding named, if anything.
	Encoding string
	// BeganIn keeps only the clients' chats that began in one of these folders, if any is set.
	BeganIn []string
	// AllowEmpty says that transcripts in which nothing was said are no failure, since the person did not type the path.
	AllowEmpty bool
	// Zone is the one in which a table's dates are read.
	Zone *time.Location
	// Secrets takes the credentials out of what is read. It is nil if they are to be kept.
	Secrets *secrets.Filter
	// HomeFolder is the caller's, which is no project.
	HomeFolder string
	// Capture says what stays out of the clients' chats. CaptureFault says why that is not known, if it is not.
	Capture      capture.Rules
	CaptureFault string

	rawHead []byte // Head, before decoding
}

// NewJob looks at the path, and returns a job with an empty report.
func NewJob(path, encoding string, m *memory.Memory, progress func(stage string, done, total int)) (*Job, error) {
	if err := textfile.CheckName(encoding); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	job := &Job{Path: path, Folder: info.IsDir(), Encoding: encoding, Memory: m, Progress: progress, Report: NewReport(), Budget: Budget{path: path}, Zone: time.UTC}
	if job.Folder {
		return job, nil
	}
	if !info.Mode().IsRegular() {
		return nil, fault.Invalid("%s is neither a file nor a folder. Save its content to a file first", path)
	}
	job.rawHead, err = job.ReadStart(path, HeadSize)
	job.Head = job.HeadOf(job.rawHead)
	return job, err
}

// FoundSomething must be called as soon as there is something to store. A rehearsal
// only asks whether a call would store anything. There this fails, which ends
// the rehearsal before the whole input has been read.
func (j *Job) FoundSomething() error {
	if j.MayDiscard {
		return nil
	}
	return j.Memory.MayStore()
}

// HasMagic reports whether the file has these bytes at the offset.
func (j *Job) HasMagic(offset int, magic string) bool {
	return len(j.rawHead) > offset && bytes.HasPrefix(j.rawHead[offset:], []byte(magic))
}

// HasExtension reports whether the path ends in one of the extensions, in any letter case.
func (j *Job) HasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(j.Path)))
}

// Choose returns the importer of the format or, with none named, the first that recognises the path.
func (j *Job) Choose(ctx context.Context, importers []Importer, format string) (Importer, error) {
	var names []string
	for _, importer := range importers {
		isChosen := strings.EqualFold(format, importer.Format)
		switch {
		case format != "":
		case importer.Search != nil:
			importer.Read = importer.Search(ctx, j)
			isChosen = importer.Read != nil
		case importer.Recognises != nil:
			isChosen = importer.Recognises(j)
		}
		if ctx.Err() != nil {
			return Importer{}, ctx.Err()
		}
		if isChosen {
			j.Report.Format = importer.Format
			return importer, nil
		}
		names = append(names, importer.Format)
	}
	switch {
	case format != "":
		return Importer{}, fault.Invalid("there is no import format %s.%s The formats are %s", fault.Quote(format), fault.SuggestClose(format, names), strings.Join(names, ", "))
	case !j.Folder && strings.TrimSpace(j.Head) == "":
		return Importer{}, fault.Invalid("%s is empty, so there is nothing to import. Check the path", j.Path)
	}
	if _, err := textfile.Decode(wholeLines(j.rawHead), j.Encoding); err != nil {
		return Importer{}, fault.Invalid("%s is in no format that can be imported, so nothing was changed. If it is text: %v", j.Path, err)
	}
	return Importer{}, fault.Invalid("%s is in no format that can be imported (%s), so nothing was changed. Check the path, or name the format with --format", j.Path, strings.Join(names, ", "))
}

// wholeLines drops the last line of a file's start, which may end in half a character.
func wholeLines(start []byte) []byte { return start[:bytes.LastIndexByte(start, '\n')+1] }
