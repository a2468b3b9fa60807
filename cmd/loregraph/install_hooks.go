package main

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/install"
	"loregraph/internal/secrets"
)

// hookSetup is the part of install that sets up hooks and capture. What no
// flag and no answer decides stays as it is.
type hookSetup struct {
	*clientSetup
	// server is nil if only the client can tell the entry's memory.
	server *entryServer
	// unfit says why the entry can't have hooks, if it can't.
	unfit error

	on, capture bool
	// was is the hook that the entry has already, if any.
	was      *install.Hook
	warnings []string
}

// newHookSetup applies the flags. This process must have the entry's settings by now.
func (s *clientSetup) newHookSetup(cmd *cobra.Command, entry install.Entry, flags installFlags) (*hookSetup, error) {
	h := &hookSetup{clientSetup: s, server: s.serverOf(entry)}
	asked := flags.hooks || flags.capture
	refused := cmd.Flags().Changed("hooks") && !flags.hooks
	h.unfit = h.checkEntry(flags.onlyPrint)
	var unreadable error
	h.was, unreadable = s.target.InstalledHook(s.name)
	mayAdd := asked || (h.unfit == nil && s.mayAsk(cmd, "hooks"))
	switch {
	case refused && flags.capture:
		return nil, fault.Invalid("--capture works through the hooks, so it can't go with --hooks=false. Give one of them")
	case asked && h.unfit != nil:
		return nil, h.unfit
	case flags.capture && h.server.readOnly:
		return nil, fault.Invalid("--capture writes to the memory, so it can't go with an entry that is --read-only. Give --hooks alone, or install without --read-only")
	case unreadable != nil && !flags.onlyPrint && (mayAdd || s.target.MayHaveHooks()):
		return nil, unreadable
	}
	h.on = asked || (h.was != nil && !refused)
	h.capture = flags.capture || (h.on && h.was != nil && h.was.Capture && !cmd.Flags().Changed("capture"))
	if h.capture && h.unfit == nil && h.server.readOnly {
		h.capture = false
		h.warnings = append(h.warnings, "capture is now off, since the entry is --read-only")
	}
	return h, nil
}

func (h *hookSetup) checkEntry(onlyPrint bool) error {
	needsNoPlace := onlyPrint && h.target.RunsHooks()
	if err := h.target.CheckHooks(); err != nil && !needsNoPlace {
		return err
	}
	if h.server == nil {
		return fault.Invalid("the entry names its memory in a way that only %s can follow, such as a relative path, so a hook might reach another. Install with -m and the memory's name or path", h.target.Title)
	}
	if address, err := url.Parse(h.server.memory); err == nil && address.Query().Has("sslpassword") {
		return fault.Invalid("the address holds a password, which others could see in the hook's command line. Leave sslpassword out, and set PGSSLPASSWORD where you start %s", h.target.Title)
	}
	_, err := lastingMemory(h.server.memory) // it refuses a password
	return err
}

// decide asks about what is still off, and says what capture means before it is turned on.
func (h *hookSetup) decide(cmd *cobra.Command) (err error) {
	if h.unfit != nil {
		return nil
	}
	if !h.on && h.mayAsk(cmd, "hooks") {
		h.on, err = h.ask(cmd, "Hooks brief the agent when a chat starts, and remind it of the few memories that bear on each prompt.\n"+
			"That takes up to 1,000 tokens at the start, and up to 400 for a prompt.\nAdd hooks to "+plain(h.target.Hooks)+"?")
		if err != nil {
			return err
		}
	}
	switch {
	case h.capture && (cmd.Flags().Changed("capture") || h.movesCapture()):
		h.explainCapture(cmd)
	case h.on && !h.capture && !h.server.readOnly && h.mayAsk(cmd, "capture"):
		h.explainCapture(cmd)
		h.capture, err = h.askConsent(cmd, "Capture your chats?")
	}
	return err
}

// movesCapture reports whether chats that are captured already will go to another memory, which others may read.
func (h *hookSetup) movesCapture() bool {
	before := h.targetOf(*h.was)
	return before == nil || before.location != h.server.location
}

func (h *hookSetup) explainCapture(cmd *cobra.Command) {
	loc := h.server.location
	others := "this file"
	if loc.Shared() {
		others = "this database"
	}
	cmd.PrintErrf("Capture keeps each of your prompts in %s and each final reply, with its folder and time, in\n  %s\n", h.target.Title, plain(loc.Path))
	if borrowers := h.target.HookBorrowers(); borrowers != "" {
		cmd.PrintErrf("It does so in %s too, if they are set to run the hooks of %s.\n", borrowers, h.target.Title)
	}
	cmd.PrintErrf(`It leaves out tool output, text that looks like a credential, and what you put in <private>...</private>.
A password with no telling shape can slip through, and so can a reply that rewords something private.
Every agent and client that uses this memory can read those chats, and so can their model providers.
So can everyone with access to %s, or to a "loregraph serve" of it.
  Pause:               loregraph capture pause
  Leave a folder out:  loregraph capture exclude DIR
  Erase a chat:        loregraph purge ID --yes%s    ("loregraph chats%[2]s" lists the ids)
  Turn it off:         %s --capture=false
`, others, plain(loc.Flag()), plain(h.commandLine(cmd, nil)))
}

var (
	// hookVariable matches the variables that decide where a memory is, and how it is searched.
	hookVariable = regexp.MustCompile(`^(LOREGRAPH_(HOME|EMBED|EMBED_ENABLED|MODELS)|XDG_(DATA|CACHE)_HOME|TZ|OLLAMA_HOST|(OPENAI|VOYAGE)_BASE_URL|PG(HOST|PORT|USER|DATABASE|PASSFILE|SERVICE|SERVICEFILE|SSLMODE|SSLCERT|SSLKEY|SSLROOTCERT))$`)
	// hookSecret matches those that a hook would use too, but must not have in its command line.
	hookSecret = regexp.MustCompile(`^(PGPASSWORD|PGSSLPASSWORD|(OPENAI|VOYAGE)_API_KEY)$`)
)

// hook returns one with the memory and the settings of the entry's server, or nil if none is to be written.
func (h *hookSetup) hook(entry install.Entry) *install.Hook {
	if !h.on {
		return nil
	}
	if h.unfit != nil {
		h.warnings = append(h.warnings, "the hooks keep their own memory and settings: "+h.unfit.Error())
		return &install.Hook{Program: entry.Command, Flags: h.was.Flags, Capture: h.capture}
	}
	hook := &install.Hook{Program: entry.Command, Capture: h.capture}
	flag := func(name, value string) {
		if !caller.IsUnset(value) {
			hook.Flags = append(hook.Flags, "--"+name+"="+value)
		}
	}
	flag("memory", h.server.memory)
	flag("project", h.server.project)
	flag("client", h.server.client)
	if h.server.readOnly {
		hook.Flags = append(hook.Flags, "--read-only")
	}
	variables := map[string]string{}
	maps.Copy(variables, h.target.Variables(h.name))
	maps.Copy(variables, entry.Env)
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value := variables[name]
		mayHoldKey := secrets.Remove(value) != value || (strings.Contains(value, "://") && strings.ContainsAny(value, "@?"))
		switch {
		case hookSecret.MatchString(name) || (hookVariable.MatchString(name) && mayHoldKey):
			h.warnings = append(h.warnings, "the hooks don't get the entry's "+name+", since others can see a command line. "+
				"If they need it, set it where you start "+h.target.Title)
		case hookVariable.MatchString(name) && !caller.IsUnset(value):
			flag("env", name+"="+value)
		}
	}
	return hook
}

// describe reports the state of the hooks, and how to change it.
func (h *hookSetup) describe(p *printer, change *install.HooksChange, command string) {
	switch {
	case h.on && h.capture:
		p.line("Hooks brief and remind the agent, and capture your chats.")
	case h.on:
		p.line("Hooks brief and remind the agent. They capture no chats.")
		if h.unfit == nil && !h.server.readOnly {
			p.line("To keep your chats too, run: %s --capture", command)
		}
	case h.unfit == nil:
		p.line("To brief and remind the agent unasked, run: %s --hooks    (--capture also keeps your chats)", command)
	}
	if change != nil && change.Approval != "" {
		p.line("%s", change.Approval)
	}
	if h.server != nil && !h.server.readOnly {
		p.line("To bring in the chats and memories that you already have, run: loregraph import%s", h.server.location.Flag())
	}
}
