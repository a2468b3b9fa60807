package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/briefing"
	"loregraph/internal/engine"
)

func briefCommand(a *app) *cobra.Command {
	var in engine.BriefRequest
	cmd := &cobra.Command{
		Use: "brief", Short: "Print the briefing that a chat in this folder starts with", GroupID: useGroup,
		Annotations: needsWaitingTurns,
		Example:     "  loregraph brief\n  loregraph brief --budget 3000 --project ~/code/shop",
		Args:        takes(0, 0), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(a, cmd, engine.Brief, in, func(p *printer, result engine.Result[briefing.Text]) { p.text(result.Reply.Text + "\n") })
		},
	}
	cmd.Flags().IntVar(&in.Budget, "budget", engine.DefaultBriefingBudget, "the most tokens that it may take")
	return cmd
}
