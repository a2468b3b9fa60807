package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/owner"
	"loregraph/internal/rawjson"
	"loregraph/internal/toolkit"
)

// commandCaller returns the caller of a command. All commands count as one
// connection, so that `undo` takes back the last one's change.
func (a *app) commandCaller() (caller.Caller, error) {
	if _, err := a.connect(); err != nil {
		return caller.Caller{}, err
	}
	who, err := a.caller()
	who = who.Named("cli")
	who.Connection = "command line: " + who.Client
	who.Progress = a.progress
	return who, err
}

// run carries out an operation on the command's memory.
func run[Request, Reply any](a *app, cmd *cobra.Command, op *engine.Operation[Request, Reply], req Request) (engine.Result[Reply], error) {
	who, err := a.commandCaller()
	if err != nil {
		return engine.Result[Reply]{}, err
	}
	who.LongReplies, who.FirstUse = true, true
	return owner.Run(cmd.Context(), a.hub, "", op, who, req)
}

// show runs an operation and prints its result: as JSON with --json, else through forPeople.
func show[Request, Reply any](a *app, cmd *cobra.Command, op *engine.Operation[Request, Reply], req Request, forPeople func(*printer, engine.Result[Reply])) error {
	result, err := run(a, cmd, op, req)
	if err != nil {
		return err
	}
	return showResult(a, cmd, op.Traits, result, forPeople)
}

func showResult[Reply any](a *app, cmd *cobra.Command, op engine.Traits, result engine.Result[Reply], forPeople func(*printer, engine.Result[Reply])) error {
	if a.json {
		return printJSON(cmd, op, result)
	}
	result, err := toolkit.Shorten(result, replyLimit(op))
	if err != nil {
		return err
	}
	if result.CreatedMemory != "" {
		cmd.PrintErrf("Created the memory %s.\n", plain(result.CreatedMemory))
	}
	for _, warning := range result.Warnings {
		cmd.PrintErrln("warning:", plain(warning))
	}
	return printFor(cmd, func(p *printer) { forPeople(p, result) })
}

func replyLimit(op engine.Traits) int { return toolkit.Limit(op, caller.Caller{LongReplies: true}) }

// printJSON prints a result in the form of a tool's reply.
func printJSON[Reply any](cmd *cobra.Command, op engine.Traits, result engine.Result[Reply]) error {
	text, err := toolkit.Render(result, replyLimit(op))
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
	}
	return err
}

// report prints what a command has worked out by itself.
func report[Out any](a *app, cmd *cobra.Command, out Out, forPeople func(*printer)) error {
	if !a.json {
		return printFor(cmd, forPeople)
	}
	text, err := rawjson.Marshal(out)
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
	}
	return err
}
