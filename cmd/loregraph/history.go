package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
)

func historyCommand(a *app) *cobra.Command {
	var in engine.HistoryRequest
	var since, until string
	cmd := &cobra.Command{
		Use: "history [ID]", Short: "Show who changed what, and when", GroupID: careGroup,
		Example: "  loregraph history\n  loregraph history ana --since 2025-03-01\n  loregraph history --client claude-code\n  loregraph history --change 42",
		Args:    takes(0, 1), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.ID, in.Client = cmp.Or(strings.Join(args, ""), in.ID), a.client
			if err := cmp.Or(readFlag("since", since, &in.Since), readFlag("until", until, &in.Until)); err != nil {
				return err
			}
			return show(a, cmd, engine.History, in, printHistory)
		},
	}
	cmd.Flags().StringVar(&in.ID, "id", "", "only changes to this edge, or to this node and its edges and facts")
	cmd.Flags().StringVar(&since, "since", "", "only changes from this date on")
	cmd.Flags().StringVar(&until, "until", "", "only changes up to this date")
	cmd.Flags().BoolVar(&in.Captures, "captures", false, "also show the changes that stored captured chats")
	cmd.Flags().Int64Var(&in.Change, "change", 0, "show one change's items, before and after")
	cmd.Flags().IntVar(&in.Limit, "limit", 0, "how many to show (default 20 changes, or 100 items)")
	cmd.Flags().IntVar(&in.Offset, "offset", 0, "how many to skip")
	return cmd
}

func printHistory(p *printer, result engine.Result[engine.HistoryReply]) {
	out := result.Reply
	if len(out.Changes) == 0 {
		p.line("No changes.")
	}
	for _, c := range out.Changes {
		what := c.Summary
		if len(c.IDs) > 0 {
			what += ": " + clip(strings.Join(c.IDs, ", "), 60)
		}
		if c.Undoes != 0 {
			c.Op += fmt.Sprintf(" %d", c.Undoes)
		}
		if c.UndoneBy != 0 {
			what += fmt.Sprintf(" (undone by %d)", c.UndoneBy)
		}
		p.line("%d\t%s\t%s\t%s\t%s", c.Change, localTime(c.At), c.Client, c.Op, what)
		for _, fact := range c.Facts {
			p.line("\t\t\t\t  %s: %s", fact.Action, clip(fact.Text, 70))
		}
	}
	for _, item := range out.Items {
		p.line("\n%s %s\n  before\t%s\n  after\t%s", item.Kind, item.ID, cmp.Or(item.Before.Text(), "none"), cmp.Or(item.After.Text(), "none"))
	}
	if out.NextOffset != nil {
		p.line("More follow: add --offset %d", *out.NextOffset)
	}
	if out.CapturesLeftOut {
		p.line("Captured chats are left out: add --captures")
	}
}

func undoCommand(a *app) *cobra.Command {
	var change string
	cmd := &cobra.Command{
		Use: "undo [CHANGE]", Short: "Reverse a change", GroupID: careGroup,
		Long: `Reverse a change, by its number in history. With no number, reverse the latest
change made from the command line, but never the capture of a chat. An undo is a
change too, and can be undone.`,
		Example: "  loregraph undo 42", Args: takes(0, 1), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("change") {
				args = slices.Compact(append(args, change))
			}
			if len(args) > 1 {
				return fault.Invalid("two changes are named, %s and %s. Give one", fault.Quote(args[0]), fault.Quote(args[1]))
			}
			var in engine.UndoRequest
			// A script's unset variable must not undo the latest change.
			if len(args) == 1 && (readFlag("change", args[0], &in.Change) != nil || in.Change < 1) {
				return fault.Invalid("CHANGE must be a number from history; got %s", fault.Quote(args[0]))
			}
			return show(a, cmd, engine.Undo, in, func(p *printer, out engine.Result[engine.UndoReply]) {
				p.line("Undid change %d (%s): %s. This is change %d.", out.Reply.Undone, out.Reply.Op, out.Reply.Summary, out.Change)
			})
		},
	}
	cmd.Flags().StringVar(&change, "change", "", "the same as CHANGE")
	return cmd
}
