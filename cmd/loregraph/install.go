package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"loregraph/internal/embed"
	"loregraph/internal/install"
	"loregraph/internal/location"
)

// clientSetup is the client and the entry that install and uninstall work on.
type clientSetup struct {
	*app
	machine      install.Machine
	target       install.Client
	name, config string
	answers      *bufio.Reader
}

// command completes cmd so that it calls run for a client, and lists the clients without one.
func (s *clientSetup) command(cmd *cobra.Command, run func() error) *cobra.Command {
	cmd.Flags().StringVar(&s.name, "name", install.DefaultName, "the entry's name in the client; give another for a second memory")
	cmd.Flags().StringVar(&s.config, "config", "", "the settings file, if not the client's usual one")
	cmd.GroupID, cmd.Args = useGroup, takes(0, 4) // "visual studio code", and a list of memories
	cmd.ValidArgsFunction = func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if machine, err := install.ThisMachine(); err == nil {
			for _, c := range machine.Clients() {
				names = append(names, c.Name)
			}
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		s.machine, err = install.ThisMachine()
		if err != nil {
			return err
		}
		if len(args) == 0 {
			return s.list(cmd)
		}
		s.target, err = s.machine.Client(strings.Join(s.takeMemories(args), " "))
		if err != nil {
			return err
		}
		if s.config != "" {
			s.config, err = location.Absolute(s.config)
			if err != nil {
				return err
			}
			s.target = s.target.WithConfig(s.config)
		}
		return run()
	}
	return cmd
}

// takeMemories returns the client's words: "--memories a,b" leaves its list among them.
func (s *clientSetup) takeMemories(args []string) []string {
	flag := slices.Index(os.Args[:len(os.Args)-1], "--memories")
	if flag < 0 || len(args) < 2 {
		return args
	}
	list := os.Args[flag+1]
	at := slices.Index(args, list)
	_, err := s.machine.Client(strings.Join(args, " "))
	startsClient := at == 0 && err == nil && strings.ContainsFunc(list, unicode.IsLetter) // "--memories claude code"
	if at < 0 || startsClient {
		return args
	}
	s.memories = strings.Split(list, ",")
	return slices.Delete(args, at, at+1)
}

// installFlags are those that only install has.
type installFlags struct {
	toolsets                                []string
	rules, hooks, capture, model, onlyPrint bool
}

func installCommand(a *app) *cobra.Command {
	s := &clientSetup{app: a}
	var flags installFlags
	cmd := &cobra.Command{
		Use: "install [CLIENT]", Short: "Give this memory to Claude, Codex, Cursor or another client",
		Long: `Add Loregraph to a client's settings, for all your projects. The file is backed up,
and the rest of it is kept. Without CLIENT, list the clients.

On a terminal it asks about --rules, --hooks, --capture and --model. Elsewhere each is
off unless given. What is on stays on: --hooks=false and --capture=false turn those off.`,
		Example: `  loregraph install claude-code --rules --capture --model
  loregraph install cursor -m work --name work-memory
  loregraph install codex --print`,
	}
	cmd.Flags().StringSliceVar(&flags.toolsets, "tools", nil, "the toolsets to offer, if not the default")
	cmd.Flags().BoolVar(&flags.rules, "rules", false, "also add rules that teach the agent to use its memory")
	cmd.Flags().BoolVar(&flags.hooks, "hooks", false, "also brief the agent when a chat starts, and remind it on each prompt")
	cmd.Flags().BoolVar(&flags.capture, "capture", false, "also keep each prompt and final reply in the memory; it implies --hooks")
	cmd.Flags().BoolVar(&flags.model, "model", false, fmt.Sprintf("also search by meaning, with a model that runs here (a download of %d MB)", embed.DefaultMegabytes))
	cmd.Flags().BoolVar(&flags.onlyPrint, "print", false, "print the entry and its hooks, and change nothing")
	a.reachFlags(cmd)
	return s.command(cmd, func() error { return s.install(cmd, flags) })
}

func (s *clientSetup) install(cmd *cobra.Command, flags installFlags) error {
	entry, err := s.clientEntry(flags.toolsets)
	if err != nil {
		return err
	}
	entryFlags := entry.Args[1:]
	if old, found := s.target.Installed(s.name); found && onlyAboutExtras(cmd) {
		entry.Args, entry.Env = old.Args, old.Env
		entryFlags = nil
	}
	model, err := s.newModelSetup(entry, flags.model)
	if err != nil {
		return err
	}
	hooks, err := s.newHookSetup(cmd, entry, flags)
	if err != nil {
		return err
	}
	if flags.onlyPrint {
		model.addTo(&entry)
		if flags.capture {
			hooks.explainCapture(cmd)
		}
		return s.print(cmd, entry, flags.rules, hooks.hook(entry))
	}
	if err := s.target.CheckEntry(s.name, entry); err != nil { // before a person is asked anything
		return err
	}
	rules, offerRules, err := s.decideRules(cmd, flags.rules)
	if err != nil {
		return err
	}
	if err := hooks.decide(cmd); err != nil {
		return err
	}
	if err := model.decide(cmd); err != nil {
		return err
	}
	model.addTo(&entry)
	result, err := s.machine.Install(s.target, s.name, entry, install.Extras{Rules: rules, Hook: hooks.hook(entry), NoHook: !hooks.on})
	if err != nil {
		return err
	}
	result.Warnings = append(result.Warnings, hooks.warnings...)
	model.finish(cmd, &result)
	return s.tell(cmd, result, "Installed %s in %s", "%s is already in %s", func(p *printer) {
		p.line("The entry runs: %s %s", entry.Command, strings.Join(entry.Args, " "))
		if offerRules {
			p.line("Add --rules to teach the agent when to use its memory, in %s:\n  %s --rules", s.target.Rules, s.commandLine(cmd, entryFlags))
		}
		model.describe(p, *result.Model, s.commandLine(cmd, nil))
		hooks.describe(p, result.Hooks, s.commandLine(cmd, nil))
		if result.Config.Changed || (result.Hooks != nil && result.Hooks.Changed) {
			p.line("Restart %s, then ask it to remember something.", s.target.Title)
		}
	})
}

// decideRules says whether to write the rules, and whether to mention them because nobody could be asked.
func (s *clientSetup) decideRules(cmd *cobra.Command, flag bool) (wanted, offer bool, err error) {
	switch {
	case cmd.Flags().Changed("rules") || s.target.Rules == "":
		return flag, false, nil
	case s.target.HasRules():
		return true, false, nil
	case !s.mayAsk(cmd, "rules"):
		return false, true, nil
	}
	wanted, err = s.ask(cmd, "Add rules to "+s.target.Rules+" that teach the agent to use its memory?")
	return wanted, false, err
}

func uninstallCommand(a *app) *cobra.Command {
	s := &clientSetup{app: a}
	cmd := &cobra.Command{
		Use: "uninstall [CLIENT]", Short: "Take Loregraph and its hooks out of a client's settings; the memory stays",
		Example: "  loregraph uninstall cursor\n  loregraph uninstall cursor --name work-memory",
	}
	return s.command(cmd, func() error {
		result, err := s.machine.Uninstall(s.target, s.name)
		if err != nil {
			return err
		}
		return s.tell(cmd, result, "Removed %s from %s", "There is no %s in %s", func(p *printer) {
			p.line("Your memories are untouched; `loregraph doctor` shows where they are.")
		})
	})
}
