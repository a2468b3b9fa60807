package main

import (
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
	run := func(cmd *cobra.Command, args []string, usageErr error) error {
		if term.IsTerminal(int(os.Stdin.Fd())) { // a person, who can't have meant to type an event
			return cmd.Help()
		}
		command := hooks.Command{Memory: a.memoryArgument(), Capture: capture, FixedProject: !caller.IsUnset(a.project), Caller: a.caller, UsageErr: usageErr}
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
