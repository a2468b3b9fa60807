package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/shell"
	"loregraph/internal/wording"
)

func dreamCommand(a *app) *cobra.Command {
	in := engine.DreamingRequest{Focus: "issues"}
	var care engine.UpkeepRequest
	var rates map[string]string
	var coldBelow, dismiss string
	var health bool
	cmd := &cobra.Command{
		Use: "dream", Short: "List what is amiss in the memory, each with its fix", GroupID: careGroup,
		Annotations: needsWaitingTurns,
		Long: `List duplicates, contradictions, loose ends, cold memories and chats to distil, the
most pressing first. Listing changes nothing. Each fix is a command to run if you agree.`,
		Example: "  loregraph dream\n  loregraph dream --kind duplicate\n  loregraph dream --checkup\n  loregraph dream --upkeep run\n  loregraph dream --decay event=0.1 --cold-below 0.05",
		Args:    takes(0, 0), PreRunE: a.needMemory,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case health:
				return show(a, cmd, engine.Checkup, engine.None{}, printCheckup)
			case dismiss != "":
				return show(a, cmd, engine.Dismiss, engine.IDRequest{ID: dismiss}, func(p *printer, _ engine.Result[engine.DismissReply]) {
					p.line("Dismissed until its nodes change.")
				})
			case care.Action != "" || rates != nil || coldBelow != "":
				if err := readDecay(&care, rates, coldBelow); err != nil {
					return err
				}
				care.Action = cmp.Or(care.Action, "status")
				return show(a, cmd, engine.Upkeep, care, func(p *printer, out engine.Result[engine.UpkeepReply]) { printUpkeep(p, a.flag(), out.Reply) })
			}
			return show(a, cmd, engine.Dreaming, in, func(p *printer, out engine.Result[engine.DreamingReply]) { printFindings(p, a.flag(), out.Reply) })
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&in.Kind), "kind", "", "only findings of this kind, such as duplicate")
	flags.IntVar(&in.Limit, "limit", 10, "how many to show")
	flags.IntVar(&in.Offset, "offset", 0, "how many to skip")
	flags.BoolVar(&health, "checkup", false, "count the findings instead of listing them")
	flags.StringVar(&dismiss, "dismiss", "", "hide the finding with this id until its nodes change")
	flags.StringVar(&care.Action, "upkeep", "", "mend what is certain: run (once), start, pause, resume, stop or status")
	flags.StringToStringVar(&rates, "decay", nil, "set a kind's decay per day, as in event=0.1")
	flags.StringVar(&coldBelow, "cold-below", "", "set the strength below which a node is cold")
	for _, setting := range []string{"upkeep", "decay", "cold-below"} {
		cmd.MarkFlagsMutuallyExclusive("kind", "checkup", "dismiss", setting)
	}
	return cmd
}

func readDecay(in *engine.UpkeepRequest, rates map[string]string, coldBelow string) (err error) {
	number := func(flag, text string) float64 {
		value, bad := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if bad != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			err = cmp.Or(err, fault.Invalid("%s needs a number such as 0.05, not %s", flag, fault.Quote(text)))
		}
		return value
	}
	in.Rates = map[string]float64{}
	for kind, rate := range rates {
		in.Rates[kind] = number("--decay", rate)
	}
	if coldBelow != "" {
		in.ColdBelow = new(number("--cold-below", coldBelow))
	}
	return err
}

func printFindings(p *printer, flag string, out engine.DreamingReply) {
	for _, f := range out.Findings {
		p.line("%s (score %.2f)", f.ID, f.Score)
		p.line("  %s", f.Reason)
		p.line("  loregraph call%s %s %s\n", flag, f.Fix.Tool, shell.Word(string(f.Fix.Args)))
	}
	switch {
	case *out.Total == 0:
		p.line("Nothing is amiss.")
	case out.NextOffset != nil:
		p.line("%s in all. --offset %d shows more.", wording.Count(*out.Total, "finding"), *out.NextOffset)
	default:
		p.line("%s in all.", wording.Count(*out.Total, "finding"))
	}
	printUndistilled(p, out.UndistilledChats)
}

func printUndistilled(p *printer, chats int) {
	if chats > 0 {
		p.line("Not yet distilled into facts: %s, which --kind undistilled lists. An agent does that when you ask it to tidy your memory.", wording.Count(chats, "chat"))
	}
}

func printCheckup(p *printer, result engine.Result[engine.CheckupReply]) {
	out := result.Reply
	p.line("%s. Mean strength %.2f. Upkeep is %s.", sizeInWords(out.Size), out.MeanStrength, out.Upkeep)
	p.line("%s, %d dismissed.", wording.Count(out.Open, "open finding"), out.Dismissed)
	for _, kind := range slices.Sorted(maps.Keys(out.Findings)) {
		p.line("  %s\t%d", kind, out.Findings[kind])
	}
	printUndistilled(p, out.UndistilledChats)
}

func printUpkeep(p *printer, flag string, out engine.UpkeepReply) {
	p.line("Upkeep is %s. Left for you to judge: %s.", out.State, wording.Count(out.Queued, "finding"))
	if out.Round != nil && out.Round.Mended > 0 {
		p.line("It mended %s; `loregraph history --client upkeep%s` lists its changes.", wording.Count(out.Round.Mended, "finding"), flag)
	}
	if out.Round != nil && out.Round.Problem != "" {
		p.line("Problem: %s", out.Round.Problem)
	}
	var rates []string
	for _, kind := range slices.Sorted(maps.Keys(out.Decay.Rates)) {
		rates = append(rates, kind+" "+strconv.FormatFloat(out.Decay.Rates[kind], 'g', -1, 64))
	}
	p.line("Decay per day: %s. Cold below %v.", strings.Join(rates, ", "), out.Decay.ColdBelow)
}
