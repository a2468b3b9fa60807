package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/lists"
	"loregraph/internal/wording"
)

// isAllTerminal reports whether a person sees both the list and the question, and can answer.
func isAllTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

func askForPicks(cmd *cobra.Command, offers []offer, memory string) ([]offer, error) {
	cmd.PrintErrln()
	if slices.ContainsFunc(offers, isChats) {
		cmd.PrintErrf("Chats that you bring in become readable by every agent that uses the memory %s.\n", fault.Quote(memory))
	}
	if slices.ContainsFunc(offers, func(o offer) bool { return o.Excluded }) {
		cmd.PrintErrln("The chats of a project that you have excluded from capture stay out. Its notes come in only by their number.")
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
var dash = regexp.MustCompile(`\s*(-|–|\.\.|\bto\b)\s*`)

// parsePicks reads an answer in lower case. It returns each offer once, in the order of the list.
func parsePicks(answer string, offers []offer) ([]offer, error) {
	if slices.Contains([]string{"", "n", "no", "none", "nothing", "q", "quit"}, answer) {
		return nil, nil
	}
	var wanted []func(offer) bool
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"`, r) }
	for _, word := range strings.FieldsFunc(dash.ReplaceAllString(answer, "-"), isSeparator) {
		from, to, isRange := strings.Cut(word, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		switch {
		case word == "all", word == "memories":
			wanted = append(wanted, func(o offer) bool { return !o.Excluded && (word == "all" || !isChats(o)) })
		case cmp.Or(firstErr, lastErr) != nil || first < 1 || last < first || last > len(offers):
			return nil, fault.Invalid(`%s is not in the list. Type numbers from 1 to %d, "all" or "memories"`, fault.Quote(word), len(offers))
		default:
			wanted = append(wanted, func(o offer) bool { return first <= o.Number && o.Number <= last })
		}
	}
	return lists.Filter(offers, func(o offer) bool {
		return slices.ContainsFunc(wanted, func(wants func(offer) bool) bool { return wants(o) })
	}), nil
}

// request returns the import of an offer, with the flags that were given.
func (o offer) request(in engine.ImportRequest) engine.ImportRequest {
	in.Path, in.Format, in.BeganIn = o.Path, o.Format, o.BeganIn
	in.AllowEmpty = true
	return in
}

// importPicks makes a change of each pick. One pick gets the whole report, and several get a line each.
func (l offerList) importPicks(a *app, cmd *cobra.Command, in engine.ImportRequest, picks []offer) error {
	switch len(picks) {
	case 0:
		return printFor(cmd, func(p *printer) { p.line("Nothing was picked, so nothing was changed.") })
	case 1:
		return importOne(a, cmd, picks[0].request(in))
	}
	say := func(format string, args ...any) {
		_ = printFor(cmd, func(p *printer) { p.line(format, args...) }) // the imports matter more than their report
	}
	labels := columns(lists.Map(picks, func(o offer) string { return l.label(o) + "\t" }))
	var failed []string
	var lastChange int64
	var withSkips *offer
	for i, o := range picks {
		done := a.showProgress()
		result, err := run(a, cmd, engine.Import, o.request(in))
		done()
		if err != nil && cmd.Context().Err() != nil {
			say("Stopped at number %d. What came in before it stays.", o.Number)
			return errReported
		}
		if err != nil {
			say("%sFailed: %s", labels[i], err.Error())
			failed = append(failed, strconv.Itoa(o.Number))
			continue
		}
		say("%s%s", labels[i], briefOutcome(result))
		for _, warning := range result.Warnings {
			say("      warning: %s", warning)
		}
		lastChange = max(lastChange, result.Change)
		if withSkips == nil && result.Reply.SkippedCount > 0 {
			withSkips = &o
		}
	}
	say("")
	if withSkips != nil {
		say("To see what was skipped, pick that number alone, as with %d.", withSkips.Number)
	}
	switch {
	case in.DryRun:
		say("This was a dry run, so nothing was changed.")
	case lastChange == 0:
		say("Nothing was changed.")
	default:
		say("Each is a change of its own. `loregraph undo %d%s` takes back the last.", lastChange, a.flag())
	}
	if len(failed) > 0 {
		return fmt.Errorf("%d of %d picks failed: %s", len(failed), len(picks), strings.Join(failed, ", "))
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
