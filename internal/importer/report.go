package importer

import (
	"cmp"
	"fmt"

	"loregraph/internal/fault"
	"loregraph/internal/secrets"
)

// maxListed bounds each list of a report, which has to cross a socket.
const maxListed = 10_000

// Report says what an import did, or would do.
type Report struct {
	Format string `json:"format"`
	DryRun bool   `json:"dry_run,omitempty"`
	// What was added. Nodes leaves out facts, and Edges those from facts to their subjects.
	Nodes int `json:"nodes"`
	Edges int `json:"edges"`
	Facts int `json:"facts"`
	// Merged counts the items that joined one which was there already.
	Merged int `json:"merged"`
	// Updated and Removed count the items that followed a change in their source.
	Updated int `json:"updated"`
	Removed int `json:"removed"`
	// Chats is set by an import of chats.
	Chats *ChatCounts `json:"chats,omitempty"`
	// Skipped lists the first 10,000 of SkippedCount.
	Skipped      []Skip   `json:"skipped"`
	SkippedCount int      `json:"skipped_count"`
	Notes        []string `json:"notes"`

	noteCount    int
	failureCount int // the skips that fail a strict import
	firstFailure Skip
}

// ChatCounts says what became of the chats and their messages.
type ChatCounts struct {
	Added int `json:"added"`
	// Known chats were in the memory already. They may have gained messages.
	Known         int `json:"known"`
	Messages      int `json:"messages_added"`
	KnownMessages int `json:"messages_known"`
	// The messages that stayed out, by the reason.
	Purged     int `json:"purged"`
	Excluded   int `json:"excluded"`
	Paused     int `json:"paused"`
	OtherRoles int `json:"other_roles"`
	// UnknownLines counts lines by their source and kind.
	UnknownLines map[string]int `json:"unknown_lines"`
}

// Skip is something that was left out.
type Skip struct {
	Where  string `json:"where"`
	Reason string `json:"reason"`
	// Unreadable marks a file or folder that should have been imported, but could not be read.
	Unreadable bool `json:"unreadable,omitempty"`
}

// NewReport returns an empty report.
func NewReport() *Report { return &Report{Skipped: []Skip{}, Notes: []string{}} }

// Skip records input that could not be imported. It fails a strict import.
func (r *Report) Skip(where, format string, args ...any) {
	r.fail(Skip{Where: brief(where), Reason: brief(fmt.Sprintf(format, args...))})
}

// SkipUnreadable is Skip for a file or folder that could not be read.
func (r *Report) SkipUnreadable(path string, err error) {
	r.fail(Skip{Where: brief(path), Reason: brief("could not be read: " + err.Error()), Unreadable: true})
}

// Ignore records input that is left out on purpose, which a strict import allows.
func (r *Report) Ignore(where, reason string) {
	r.list(Skip{Where: brief(where), Reason: brief(reason)})
}

func (r *Report) fail(skip Skip) {
	r.failureCount++
	r.firstFailure = cmp.Or(r.firstFailure, skip)
	r.list(skip)
}

func (r *Report) list(skip Skip) {
	r.SkippedCount++
	if r.SkippedCount <= maxListed {
		r.Skipped = append(r.Skipped, skip)
	}
}

// Note tells the user of something that was imported, but not just as it stood.
func (r *Report) Note(format string, args ...any) {
	r.noteCount++
	if r.noteCount <= maxListed {
		r.Notes = append(r.Notes, brief(fmt.Sprintf(format, args...)))
	} else {
		r.Notes = append(r.Notes[:maxListed], fmt.Sprintf("and %d more notes", r.noteCount-maxListed))
	}
}

// Check fails if all the input had to be skipped or, in a strict import, any of it.
// The filter cleans the error, which may quote a line.
func (r *Report) Check(strict bool, filter *secrets.Filter) error {
	cause := filter.Text(r.firstFailure.Where + ": " + r.firstFailure.Reason)
	if r.failureCount > 1 {
		cause += fmt.Sprintf(" (and %d more)", r.failureCount-1)
	}
	// An import of chats has failed by now if it read none.
	tookSome := r.Nodes+r.Edges+r.Facts+r.Merged+r.Updated+r.Removed > 0 || r.Chats != nil
	switch {
	case r.failureCount > 0 && !tookSome:
		return fault.Invalid("nothing could be imported: %s", cause)
	case r.failureCount > 0 && strict:
		return fault.Invalid("nothing was imported, because of --strict: %s. Mend the input, or drop --strict to import the rest; --dry-run then lists what is skipped", cause)
	}
	return nil
}

func brief(text string) string { return fault.Shorten(text, 400) }
