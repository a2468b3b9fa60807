package main

import (
	"cmp"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/rawjson"
	"loregraph/internal/search"
)

func searchCommand(a *app) *cobra.Command {
	var in engine.SearchRequest
	var flags whenFlags
	var filters filterFlags
	cmd := &cobra.Command{
		Use: "search [WORDS...]", Short: "Find nodes and facts; with no words, list the newest", GroupID: useGroup,
		Annotations: needsWaitingTurns,
		Example: `  loregraph search what did we decide about the database
  loregraph search --type person --limit 50
  loregraph search port --valid-at 2025-03-01`,
		Args: takes(0, math.MaxInt), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			in.Query = new(strings.Join(args, " "))
			in.When, err = flags.parse()
			if err != nil {
				return err
			}
			in.Filters, err = filters.parse()
			if err != nil {
				return err
			}
			return show(a, cmd, engine.Search, in, func(p *printer, out engine.Result[engine.SearchReply]) {
				for _, hit := range out.Reply.Nodes {
					printNodeLine(p, "", hit.Node)
				}
				if out.Reply.Count == 0 {
					p.line("Nothing found.")
				} else if out.Reply.HasMore {
					p.line("More follow: add --offset %d", in.Offset+out.Reply.Count)
				}
				printHidden(p, out.Reply.Hidden)
			})
		},
	}
	cmd.Flags().StringVar(&in.Type, "type", "", "only nodes of this type; _fact for facts, _message for what was said")
	cmd.Flags().StringVar(&in.Label, "label", "", "only nodes with this label")
	cmd.Flags().IntVar(&in.Limit, "limit", 20, "how many to show, at most 100")
	cmd.Flags().IntVar(&in.Offset, "offset", 0, "how many to skip")
	flags.addTo(cmd)
	filters.addTo(cmd)
	return cmd
}

func printHidden(p *printer, hidden search.Hidden) {
	if hidden.Any() {
		p.line("Left out for their dates: %d ended, %d upcoming. --include-obsolete shows them.", hidden.Ended, hidden.Upcoming)
	}
}

func printNodeLine(p *printer, indent string, n engine.Node) {
	p.line("%s%s\t%s\t%s%s", indent, n.ID, n.Type, clip(gist(n), 100), datesOf(n))
}

// gist is a node's content in a line: a fact's text, or the values of anything else.
func gist(n engine.Node) string {
	switch n.Type {
	case graph.Fact:
		return n.Properties.Get("text").Text()
	case graph.Message:
		return n.Properties.Get("role").Text() + ": " + n.Properties.Get("text").Text()
	}
	var values []string
	for value := range rawjson.Value(n.Properties).Leaves() {
		values = append(values, value.Text())
	}
	return strings.Join(values, " · ")
}

// datesOf is dates, but tells when an event happens, and when a task is due or was done.
func datesOf(n engine.Node) string {
	due, _ := moment.Parse(n.Properties.Get("due").Text()) // what is no date counts as none
	switch from, to := localDays(n.Validity, n.Days); {
	case n.Type == graph.Message:
		return " (on " + from + ")"
	case n.Done != 0:
		return " (done " + localDay(n.Done) + ")"
	case due != 0 && n.ValidTo == 0:
		return " (due " + cmp.Or(n.DueDay, localDay(due)) + ")"
	case n.When != "" && n.Status != graph.Active:
		return " (" + string(n.Status) + ")" + dates(n.Validity, n.Days)
	case n.When != "" && from != "" && (to == "" || to == from):
		return " (on " + from + ")"
	}
	return dates(n.Validity, n.Days)
}

func dates(v graph.Validity, days graph.Days) string {
	switch from, to := localDays(v, days); {
	case from != "" && to != "":
		return " (" + from + " to " + to + ")"
	case from != "":
		return " (since " + from + ")"
	case to != "":
		return " (until " + to + ")"
	}
	return ""
}
