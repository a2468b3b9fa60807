package main

import (
	"bufio"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/lists"
	"loregraph/internal/wording"
)

// canAskPerson reports whether a person sees both the list and the question, and can answer.
func canAskPerson() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

func askForPicks(cmd *cobra.Command, offers []offer, memory string) ([]offer, error) {
	cmd.PrintErrln()
	if slices.ContainsFunc(offers, isChats) {
		cmd.PrintErrf("Chats that you bring in become readable by every agent that uses the memory %s.\n", fault.Quote(memory))
	}
	if slices.ContainsFunc(offers, func(o offer) bool { return o.Exclusion != "" }) {
		cmd.PrintErrln(`What is marked "excluded" or "may hold excluded" comes in only by its number. Excluded chats never do.`)
	}
	cmd.PrintErrln(`Type numbers or ranges (1 3 5-8), "all", or "memories" for all but chats. Enter picks nothing.`)
	keyboard := bufio.NewReader(os.Stdin)
	for {
		answer, err := askLine(cmd, keyboard, "Bring in:")
		if err != nil {
			return nil, err
		}
		picks, err := parsePicks(answer, offers)
		if err == nil {
			return picks, nil
		}
		cmd.PrintErrln(plain(err.Error()) + ".")
	}
}

// dash matches what stands between the ends of a range.
var dash = regexp.MustCompile(`\s*-\s*`)

// parsePicks reads an answer in lower case. It returns each offer once, in the order of the list.
func parsePicks(answer string, offers []offer) ([]offer, error) {
	if slices.Contains([]string{"n", "no", "none", "q", "quit"}, answer) {
		return nil, nil
	}
	wanted := map[int]bool{}
	for word := range strings.FieldsSeq(strings.ReplaceAll(dash.ReplaceAllString(answer, "-"), ",", " ")) {
		first, last := parseRange(word)
		isGroup := word == "all" || word == "memories"
		if !isGroup && (first < 1 || last < first || last > len(offers)) {
			return nil, fault.Invalid(`%s is not in the list. Type numbers from 1 to %d, "all" or "memories"`, fault.Quote(word), len(offers))
		}
		for _, o := range offers {
			inGroup := word == "all" || word == "memories" && !isChats(o)
			inRange := first <= o.Number && o.Number <= last
			if inRange || inGroup && o.Exclusion == "" {
				wanted[o.Number] = true
			}
		}
	}
	return lists.Filter(offers, func(o offer) bool { return wanted[o.Number] }), nil
}

// parseRange reads "3" or "3-5". An end that is no number is 0.
func parseRange(word string) (first, last int) {
	from, to, isRange := strings.Cut(word, "-")
	if !isRange {
		to = from
	}
	first, _ = strconv.Atoi(from)
	last, _ = strconv.Atoi(to)
	return first, last
}

// batch is the picks that one import brings in, since they share a path.
// Codex keeps the chats of all projects in one folder, which an import for each would read again and again.
type batch []offer

func batchesOf(picks []offer) (batches []batch) {
	for _, o := range picks {
		i := slices.IndexFunc(batches, func(b batch) bool { return b[0].pathToImport() == o.pathToImport() && b[0].Format == o.Format })
		if i < 0 {
			batches = append(batches, batch{o})
		} else {
			batches[i] = append(batches[i], o)
		}
	}
	return batches
}

// request returns the import of a batch, with the flags that were given.
func (b batch) request(in engine.ImportRequest) engine.ImportRequest {
	in.Path, in.Format = b[0].pathToImport(), b[0].Format
	in.AllowEmpty = true
	for _, o := range b {
		if o.BeganIn != "" {
			in.BeganIn = append(in.BeganIn, o.BeganIn)
		}
	}
	return in
}

// numbers returns what a person types to pick the batch.
func (b batch) numbers() string {
	return strings.Join(lists.Map(b, func(o offer) string { return strconv.Itoa(o.Number) }), ", ")
}

// importPicks makes a change of each batch. One gets the whole report, and several get a line each.
func (l offerList) importPicks(a *app, cmd *cobra.Command, in engine.ImportRequest, picks []offer) error {
	batches := batchesOf(picks)
	switch len(batches) {
	case 0:
		return printFor(cmd, func(p *printer) { p.line("Nothing was picked, so nothing was changed.") })
	case 1:
		return importOne(a, cmd, batches[0].request(in))
	}
	say := func(format string, args ...any) {
		_ = printFor(cmd, func(p *printer) { p.line(format, args...) }) // the imports matter more than their report
	}
	labels := columns(lists.Map(batches, func(b batch) string {
		if len(b) > 1 {
			return fmt.Sprintf("%s and %d more\t", l.label(b[0]), len(b)-1)
		}
		return l.label(b[0]) + "\t"
	}))
	var failed, withSkips batch
	var lastChange int64
	for i, b := range batches {
		done := a.showProgress()
		result, err := run(a, cmd, engine.Import, b.request(in))
		done()
		if err != nil && cmd.Context().Err() != nil {
			say("Stopped at number %d. What came in before it stays.", b[0].Number)
			return errReported
		}
		if err != nil {
			say("%sFailed: %s", labels[i], err.Error())
			failed = append(failed, b...)
			continue
		}
		say("%s%s", labels[i], briefOutcome(result))
		for _, warning := range result.Warnings {
			say("      warning: %s", warning)
		}
		lastChange = max(lastChange, result.Change)
		if withSkips == nil && result.Reply.SkippedCount > 0 {
			withSkips = b
		}
	}
	say("")
	if withSkips != nil {
		say("To see what was skipped, pick only %s.", withSkips.numbers())
	}
	switch {
	case in.DryRun:
		say("This was a dry run, so nothing was changed.")
	case lastChange == 0:
		say("Nothing was changed.")
	default:
		say("Each line is a change of its own. `loregraph undo %d%s` takes back the last.", lastChange, a.flag())
	}
	if len(failed) > 0 {
		return fmt.Errorf("%d of %d picks failed: %s", len(failed), len(picks), failed.numbers())
	}
	return nil
}

// briefOutcome is printImport in a part of one line.
func briefOutcome(result engine.Result[importer.Report]) string {
	out := result.Reply
	text := "nothing new"
	switch {
	case result.Change > 0:
		text = fmt.Sprintf("change %d: %s", result.Change, addedBy(out))
	case out.DryRun:
		text = "would add " + addedBy(out)
	}
	if out.Updated+out.Removed > 0 {
		text += fmt.Sprintf("; %d updated, %d removed", out.Updated, out.Removed)
	}
	if c := out.Chats; c != nil && c.Excluded+c.Paused+c.Purged > 0 {
		text += "; " + wording.Count(c.Excluded+c.Paused+c.Purged, "message") + " excluded, paused or purged"
	}
	if out.SkippedCount > 0 {
		text += fmt.Sprintf("; %d skipped", out.SkippedCount)
	}
	return text
}
