package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/graph"
	"loregraph/internal/wording"
)

func getCommand(a *app) *cobra.Command {
	var flags whenFlags
	cmd := &cobra.Command{
		Use: "get ID", Short: "Show a node with its edges and facts", GroupID: useGroup, Example: "  loregraph get ana",
		Annotations: needsWaitingTurns,
		Args:        takes(1, 1), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			when, err := flags.parse()
			if err != nil {
				return err
			}
			return show(a, cmd, engine.GetNode, engine.GetNodeRequest{ID: args[0], Include: []string{"edges", "facts"}, When: when}, printNode)
		},
	}
	flags.addTo(cmd)
	return cmd
}

func printNode(p *printer, result engine.Result[engine.GetNodeReply]) {
	out := result.Reply
	n := out.Node
	p.line("%s: %s%s", n.ID, strings.TrimSpace(n.Type+" "+string(n.Status)+" "+n.When), dates(n.Validity, n.Days))
	for key, value := range n.Properties.All() {
		p.line("  %s\t%s", key, cmp.Or(value.Text(), string(value)))
	}
	if n.Done != 0 {
		p.line("  done\t%s", localTime(n.Done))
	}
	if n.Labels != "" {
		p.line("  labels\t%s", n.Labels)
	}
	p.line("  created\t%s\n  updated\t%s", localTime(n.CreatedAt), localTime(n.UpdatedAt))
	if out.Chat != nil {
		p.line("\nChat\n  %s\n  To read it, give this id to `loregraph chats`.", describeChat(*out.Chat))
	}
	if len(out.Edges) > 0 {
		p.line("\nEdges")
	}
	for _, e := range out.Edges {
		p.line("  %s\t%s —%s→ %s%s", e.ID, e.SourceID, e.Type, e.TargetID, dates(e.Validity, graph.Days{}))
	}
	if len(out.Facts) > 0 {
		p.line("\nFacts")
	}
	for _, fact := range out.Facts {
		printNodeLine(p, "  ", fact)
	}
	if out.MoreEdges+out.MoreFacts > 0 {
		p.line("\nNot shown: %s and %s.", wording.Count(out.MoreEdges, "edge"), wording.Count(out.MoreFacts, "fact"))
	}
	if result.Truncation != "" {
		p.line("\n%s", result.Truncation)
	}
}
