package main

import (
	"context"

	"github.com/spf13/cobra"

	"loregraph/internal/hooks"
)

const needsWaitingKey = "needs waiting turns"

// needsWaitingTurns are the annotations of a command that shows or copies chats.
var needsWaitingTurns = map[string]string{needsWaitingKey: "yes"}

// storeWaitingTurns brings into the memory what hooks have left in files.
func (a *app) storeWaitingTurns(ctx context.Context) error {
	hub, hubErr := a.connect()
	who, callerErr := a.caller()
	if hubErr != nil || callerErr != nil {
		return nil // the command says so itself
	}
	return hooks.StoreWaiting(ctx, hub, who)
}

// storeWaitingFirst runs before every command. A dry run changes nothing, so it leaves the turns waiting.
func (a *app) storeWaitingFirst(cmd *cobra.Command, _ []string) {
	isDryRun, _ := cmd.Flags().GetBool("dry-run") // false for a command with no such flag
	if cmd.Annotations[needsWaitingKey] == "" || isDryRun {
		return
	}
	if err := a.storeWaitingTurns(cmd.Context()); err != nil {
		cmd.PrintErrln("warning: not all the turns that hooks have left waiting could be stored:", plain(a.hub.Location().Explain(err)))
	}
}

// warm starts a server's memory, and stores the turns that hooks could not.
func (a *app) warm(ctx context.Context) {
	hub := a.hub
	who, _ := a.caller() // the server has checked its flags
	hub.Warm()
	go func() {
		_ = hooks.StoreWaiting(ctx, hub, who) // the log tells of a memory that does not open, and doctor of turns that still wait
	}()
}
