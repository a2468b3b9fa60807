package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loregraph/internal/caller"
	"loregraph/internal/hooks"
	"loregraph/internal/install"
)

func hookCommand(a *app) *cobra.Command {
	var capture bool
	run := func(cmd *cobra.Command, args []string, mistake error) error {
		if term.IsTerminal(int(os.Stdin.Fd())) { // a person, who can't have meant to type an event
			return cmd.Help()
		}
		command := hooks.Command{Memory: a.memoryArgument(), Capture: capture, FixedProject: !caller.IsUnset(a.project), Caller: a.caller, Mistake: mistake}
		if len(args) > 0 {
			command.Client = clientName(args[0])
		}
		hooks.Run(cmd.Context(), a.process, command)
		return nil // any other exit code would fail the person's prompt
	}
	cmd := &cobra.Command{
		Use: "hook CLIENT", Short: "Answer a client's hook event, read from standard input", GroupID: useGroup,
		Long: `Answer a client's hook event: the briefing at the start of a chat, and the
memories that bear on each prompt. Clients run this; install --hooks sets it up.

It always ends within 2 seconds with code 0. doctor tells of its failures.`,
		Example:   "  loregraph hook claude-code -m work --capture",
		ValidArgs: hooks.Clients(),
		RunE:      func(cmd *cobra.Command, args []string) error { return run(cmd, args, takes(1, 1)(cmd, args)) },
	}
	cmd.Flags().BoolVar(&capture, "capture", false, "also keep each prompt and final reply")
	addEntryFlags(cmd)
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return run(cmd, cmd.Flags().Args(), cmd.Root().FlagErrorFunc()(cmd, err))
	})
	return cmd
}

// clientName also takes the other spellings that install does.
func clientName(given string) string {
	if slices.Contains(hooks.Clients(), given) {
		return given
	}
	machine, err := install.ThisMachine()
	if err != nil {
		return given
	}
	client, _ := machine.Client(given) // the hook records a name that is unknown
	return client.Name
}

// storeWaitingFirst stores the turns that hooks could not, before a command that would show or copy them.
func (a *app) storeWaitingFirst(cmd *cobra.Command, _ []string) {
	commands := []string{"ask", "backup", "brief", "call", "chats", "dream", "export", "get", "import", "recall", "search"}
	if cmd.Parent() != cmd.Root() || !slices.Contains(commands, cmd.Name()) {
		return
	}
	hub, hubErr := a.connect()
	who, callerErr := a.caller()
	if hubErr != nil || callerErr != nil {
		return // the command says so itself
	}
	if err := hooks.StoreWaiting(cmd.Context(), hub, who); err != nil {
		cmd.PrintErrln("warning: not all the turns that hooks have left waiting could be stored:", plain(hub.Location().Explain(err)))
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
