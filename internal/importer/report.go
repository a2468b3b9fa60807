package importer

import (
	"fmt"
	"strings"

	"loregraph/internal/fault"
)

// mostListed bounds each list of a report, which has to cross a socket.
const mostListed = 10_000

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
	// Skipped lists the first 10,000 of SkippedCount.
	Skipped      []Skip   `json:"skipped"`
	SkippedCount int      `json:"skipped_count"`
	Notes        []string `json:"notes"`

	noted    int
	failures int
	first    Skip
}

// Skip is something that was left out.
type Skip struct {
	Where  string `json:"where"`
	Reason string `json:"reason"`
}

// NewReport returns an empty report.
func NewReport() *Report { return &Report{Skipped: []Skip{}, Notes: []string{}} }

// Skip records input that could not be imported. It fails a strict import.
func (r *Report) Skip(where, format string, args ...any) {
	skip := Skip{brief(where), brief(fmt.Sprintf(format, args...))}
	if r.failures++; r.failures == 1 {
		r.first = skip
	}
	r.list(skip)
}

// Ignore records input that is left out on purpose, which a strict import allows.
func (r *Report) Ignore(where, reason string) { r.list(Skip{brief(where), brief(reason)}) }

func (r *Report) list(skip Skip) {
	if r.SkippedCount++; r.SkippedCount <= mostListed {
		r.Skipped = append(r.Skipped, skip)
	}
}

// Note tells the user of something that was imported, but not just as it stood.
func (r *Report) Note(format string, args ...any) {
	if r.noted++; r.noted <= mostListed {
		r.Notes = append(r.Notes, brief(fmt.Sprintf(format, args...)))
	} else {
		r.Notes = append(r.Notes[:mostListed], fmt.Sprintf("and %d more notes", r.noted-mostListed))
	}
}

// Complete returns the error of a strict import, or nil if nothing had to be skipped.
func (r *Report) Complete() error {
	if r.failures == 0 {
		return nil
	}
	others := ""
	if r.failures > 1 {
		others = fmt.Sprintf(" (and %d more; --dry-run without --strict lists them)", r.failures-1)
	}
	return fault.Invalid("nothing was imported, because of --strict: %s: %s%s. Mend the input, or drop --strict to import the rest", r.first.Where, r.first.Reason, others)
}

func brief(text string) string {
	const longest = 400
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
