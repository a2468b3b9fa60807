package main

import (
	"crypto/rand"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loregraph"
	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/mcpserver"
	"loregraph/internal/owner"
	"loregraph/internal/presence"
	"loregraph/internal/toolkit"
	"loregraph/tools"
)

// commands lists the subcommands.
func commands() []func(*app) *cobra.Command {
	return []func(*app) *cobra.Command{
		mcpCommand, serveCommand, uiCommand, installCommand, uninstallCommand, demoCommand,
		hookCommand, captureCommand,
		briefCommand, searchCommand, recallCommand, askCommand, getCommand, chatsCommand, callCommand, approveCommand,
		createCommand, schemaCommand, importCommand, exportCommand, copyCommand,
		historyCommand, undoCommand, dreamCommand, embedCommand, purgeCommand,
		backupCommand, restoreCommand, checkCommand, doctorCommand, versionCommand,
	}
}

func (a *app) root() *cobra.Command {
	cobra.MousetrapHelpText = "" // a client on Windows may be started from Explorer
	root := a.serving(&cobra.Command{
		Use:   "loregraph [MEMORY]",
		Short: "Long-term memory for AI agents",
		Long: `Loregraph is long-term memory for AI agents: a typed knowledge graph in one file.

Started by an MCP client, it serves MCP on stdio. MEMORY is a name, kept in your
data folder, or a path if it holds a slash. Any number of clients and commands
can use one memory at once.`,
		Example: `  loregraph demo                        see it work on a sample memory
  claude mcp add memory -- loregraph    give it to Claude Code
  loregraph search "who works on Atlas?" -m work`,
		Version: loregraph.Version, SilenceUsage: true, SilenceErrors: true, SuggestionsMinimumDistance: 2,
		PersistentPreRun: a.storeWaitingFirst,
	}, true)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.memory, "memory", "m", "", `the memory's name or path (default $LOREGRAPH_MEMORY, else "memory")`)
	flags.StringVar(&a.client, "client", "", "the name under which changes and the context are kept")
	flags.StringVar(&a.project, "project", "", "the folder that decides the project (default the client's, else the working folder)")
	flags.BoolVar(&a.json, "json", false, "print JSON")
	flags.BoolVar(&a.readOnly, "read-only", false, "refuse every write")
	flags.BoolVar(&a.keepSecrets, "keep-secrets", false, "store tokens, private keys and passwords as given, rather than remove them")
	_ = root.RegisterFlagCompletionFunc("memory", completeMemory) // the flag exists
	_ = root.MarkPersistentFlagDirname("project")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fault.Invalid("%v. See `%s --help`", err, cmd.CommandPath())
	})
	root.AddGroup(&cobra.Group{ID: useGroup, Title: "Use a memory:"}, &cobra.Group{ID: careGroup, Title: "Look after a memory:"})
	for _, command := range commands() {
		root.AddCommand(command(a))
	}
	return root
}

func mcpCommand(a *app) *cobra.Command {
	return a.serving(&cobra.Command{
		Use: "mcp [MEMORY]", Short: "Serve MCP on stdio, even for a memory named like a command", GroupID: useGroup,
		Example: "  loregraph mcp history --tools core --read-only",
	}, false)
}

func completeMemory(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return memoryNames(), cobra.ShellCompDirectiveNoFileComp
}

// serving makes a command serve MCP on stdio.
func (a *app) serving(cmd *cobra.Command, helpOnTerminal bool) *cobra.Command {
	sets := cmd.Flags().StringSlice("tools", []string{"default"}, "the toolsets to offer: "+strings.Join(tools.Sets(), ", "))
	_ = cmd.RegisterFlagCompletionFunc("tools", cobra.FixedCompletions(tools.Sets(), cobra.ShellCompDirectiveNoFileComp))
	a.reachFlags(cmd)
	cmd.Args, cmd.ValidArgsFunction = cobra.ArbitraryArgs, completeMemory
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := a.takeMemory(cmd, args); err != nil {
			return err
		}
		if helpOnTerminal && term.IsTerminal(int(os.Stdin.Fd())) {
			return helpOrHint(cmd, args)
		}
		chosen, err := tools.Select(*sets...)
		if err != nil {
			return err
		}
		hub, err := a.connect()
		if err != nil {
			return err
		}
		who, err := a.caller()
		if err != nil {
			return err
		}
		who.Connection = rand.Text()
		page := &agentPage{hub: hub, who: who}
		defer page.close()
		session := &toolkit.Session{Hub: hub, Caller: who, OpenPage: page.open}
		defer presence.Publish(session.Visits)()
		a.warm(cmd.Context())
		return mcpserver.ServeStdio(cmd.Context(), mcpserver.New(session, chosen, session.Call), os.Stdin, os.Stdout)
	}
	return cmd
}

// reachFlags adds the flags that say what tools may reach.
func (a *app) reachFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&a.allow, "allow", nil, "a folder whose files ingest_document may read; repeat it for more")
	cmd.Flags().StringSliceVar(&a.memories, "memories", nil, "let tools pick a named memory: any, or with =a,b only those")
	cmd.Flags().Lookup("memories").NoOptDefVal = owner.AnyMemory
}

// takeMemory reads the MEMORY argument.
func (a *app) takeMemory(cmd *cobra.Command, args []string) error {
	// "--memories a,b" leaves its list among the arguments.
	if last := len(args) - 1; len(a.memories) == 1 && a.memories[0] == owner.AnyMemory && (last == 1 || (last == 0 && strings.Contains(args[0], ","))) {
		a.memories, args = strings.Split(args[last], ","), args[:last]
	}
	switch {
	case len(args) > 1:
		return unknownCommand(cmd, args[0])
	case len(args) == 0 || caller.IsUnset(args[0]):
	case !caller.IsUnset(a.memory) && a.memory != args[0]:
		return fault.Invalid("two memories are named, %s and %s. Give one", fault.Quote(location.Shown(args[0])), fault.Quote(location.Shown(a.memory)))
	default:
		a.memory = args[0]
	}
	return nil
}

// helpOrHint answers a person, who can't have meant to speak MCP by hand.
func helpOrHint(cmd *cobra.Command, args []string) error {
	if len(args) == 1 && len(cmd.SuggestionsFor(args[0])) > 0 {
		if loc, err := location.Locate(args[0]); err != nil || !loc.Exists() {
			return unknownCommand(cmd, args[0])
		}
	}
	return cmd.Help()
}

func unknownCommand(cmd *cobra.Command, name string) error {
	return fault.Invalid("there is no command %s.%s A server takes one MEMORY; quote a name that has spaces. See `loregraph --help`",
		fault.Quote(location.Shown(name)), fault.SuggestClose(name, cmd.Root().SuggestionsFor(name)))
}
