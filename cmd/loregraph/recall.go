package main

import (
	"cmp"
	"math"
	"strings"
	"time"

	"loregraph/internal/engine"

	"github.com/spf13/cobra"
)

func recallCommand(a *app) *cobra.Command {
	var in engine.RecallRequest
	var flags whenFlags
	cmd := &cobra.Command{
		Use: "recall QUESTION...", Short: "Gather what is known on a question, with sources and dates", GroupID: useGroup,
		Example: `  loregraph recall what did we decide about the database
  loregraph recall where does Ana live --valid-at 2022-06-01`,
		Args: takes(1, math.MaxInt), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.Query = strings.Join(args, " ")
			when, err := flags.parse()
			if err != nil {
				return err
			}
			in.Times = when.Times
			return show(a, cmd, engine.Recall, in, printAnswer)
		},
	}
	cmd.Flags().IntVar(&in.Budget, "budget", 1500, "the most tokens to gather")
	cmd.Flags().StringVar(&in.Scope, "scope", "", "local, or global for the broad themes")
	cmd.Flags().StringVar(&flags.validAt, "valid-at", "", "gather what was true at this date")
	cmd.Flags().StringVar(&flags.knownAt, "known-at", "", "gather what the memory held at this time")
	return cmd
}

func printAnswer(p *printer, result engine.Result[engine.RecallReply]) {
	out := result.Reply
	if !out.Found {
		p.line("Nothing is known about that.")
	} else if len(out.Items) == 0 {
		p.line("Nothing fits. Raise --budget.")
	}
	for _, item := range out.Items {
		citation := []string{item.ID}
		if item.Source != "" {
			citation = append(citation, item.Source)
		}
		if date := cmp.Or(item.ValidFrom, item.StoredAt); date != 0 {
			citation = append(citation, date.Std().Format(time.DateOnly))
		}
		p.line("- %s [%s]", item.Text, strings.Join(citation, ", "))
		if len(item.Contradicts) > 0 {
			p.line("  contradicts %s", strings.Join(item.Contradicts, ", "))
		}
	}
}
