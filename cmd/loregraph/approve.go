package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/engine"
)

func approveCommand(a *app) *cobra.Command {
	var in engine.ApproveRequest
	cmd := &cobra.Command{
		Use: "approve [ID]", Short: "List or answer what an agent has asked your approval for", GroupID: useGroup,
		Long: `An agent needs your approval to apply a gated skill or to loosen a constraint.
With no ID, list its requests. An approval is good for one use within an hour.
A denial holds for a day: the agent is told of it, and can't ask for the same again.`,
		Example: "  loregraph approve\n  loregraph approve deploy\n  loregraph approve deploy --deny --reason 'Not on a Friday'\n  loregraph approve deploy --take-back",
		Args:    takes(0, 1), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return show(a, cmd, engine.Approvals, engine.None{}, printRequests)
			}
			in.ID = args[0]
			return show(a, cmd, engine.Approve, in, func(p *printer, out engine.Result[engine.ApproveReply]) {
				p.line("%s", out.Reply.Request.Question)
				switch {
				case in.Deny:
					p.line("Denied. For a day, the agent is told so if it tries again.")
				case in.TakeBack:
					p.line("Taken back. The request is waiting again.")
				default:
					p.line("Approved for one use within an hour. The agent can now call again.")
				}
			})
		},
	}
	cmd.Flags().BoolVar(&in.Deny, "deny", false, "refuse the request for a day; to only withdraw an approval, use --take-back")
	cmd.Flags().StringVar(&in.Reason, "reason", "", "with --deny: tell the agent why")
	cmd.Flags().BoolVar(&in.TakeBack, "take-back", false, "take your answer back, so that the request waits again")
	return cmd
}

func printRequests(p *printer, out engine.Result[engine.ApprovalsReply]) {
	if len(out.Reply.Requests) == 0 {
		p.line("Nothing is waiting for approval.")
	}
	for _, r := range out.Reply.Requests {
		status := "waiting"
		if r.Approved {
			status = "approved"
		}
		p.line("%s\t%s\t%s\t%s", r.ID, status, r.Client, r.Question)
	}
	for _, r := range out.Reply.Denied {
		p.line("%s\tdenied\t%s\t%s", r.ID, r.Client, r.Question)
	}
	for _, r := range out.Reply.Outdated {
		p.line("%s\toutdated\t%s\t%s", r.ID, r.Client, r.Why)
	}
}
