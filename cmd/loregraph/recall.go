package main

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/recall"
)

func recallCommand(a *app) *cobra.Command {
	var in engine.RecallRequest
	var when whenFlags
	var filters filterFlags
	cmd := &cobra.Command{
		Use: "recall [QUESTION...]", Short: "Gather what is known on a question, with sources and dates", GroupID: useGroup,
		Annotations: needsWaitingTurns,
		Example: `  loregraph recall what did we decide about the database
  loregraph recall where does Ana live --valid-at 2022-06-01
  loregraph recall --kind task --until +7d`,
		Args: takes(0, math.MaxInt), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			in.Query = strings.Join(args, " ")
			in.When, err = when.parse()
			if err != nil {
				return err
			}
			in.Filters, err = filters.parse()
			if err != nil {
				return err
			}
			return show(a, cmd, engine.Recall, in, printAnswer)
		},
	}
	cmd.Flags().IntVar(&in.Budget, "budget", 1500, "the most tokens to gather")
	cmd.Flags().StringVar(&in.Scope, "scope", "", "local, or global for the broad themes")
	cmd.Flags().StringArrayVar(&in.Also, "also", nil, "another wording of the question; may be repeated")
	when.addTo(cmd)
	filters.addTo(cmd)
	return cmd
}

func printAnswer(p *printer, result engine.Result[engine.RecallReply]) {
	out := result.Reply
	switch {
	case !out.Found && out.Hidden.Any():
		p.line("Nothing that holds now matches.")
	case !out.Found:
		p.line("Nothing is known about that.")
	case len(out.Items) == 0:
		p.line("Nothing fits. Raise --budget.")
		return
	}
	for _, item := range out.Items {
		p.line("- %s [%s]", item.Text, strings.Join(citation(item), ", "))
		if len(item.Contradicts) > 0 {
			p.line("  contradicts %s", strings.Join(item.Contradicts, ", "))
		}
	}
	if out.Confidence == recall.Low && len(out.Unmatched) > 0 {
		p.line("These may not answer it. None has: %s", strings.Join(out.Unmatched, ", "))
	} else if out.Confidence == recall.Low {
		p.line("These may not answer it.")
	}
	if out.More > 0 {
		p.line("Not shown: %d more.", out.More)
	}
	printHidden(p, out.Hidden)
}

// citation returns what identifies an item, dates it and tells where it stands.
func citation(item recall.Item) []string {
	parts := []string{item.ID, item.Role, item.Source, cmp.Or(item.FirstDay, localDay(cmp.Or(item.ValidFrom, item.StoredAt))), string(item.Status)}
	if item.When != graph.WhenPast {
		parts = append(parts, item.When)
	}
	if item.Done != 0 {
		parts = append(parts, "done "+localDay(item.Done))
	} else if item.Due != 0 {
		parts = append(parts, "due "+cmp.Or(item.DueDay, localDay(item.Due)))
	}
	if item.Project != "" {
		parts = append(parts, "in "+item.Project)
	}
	return lists.Filter(slices.Concat(parts, item.Names), func(part string) bool { return part != "" })
}
