package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/install"
	"loregraph/internal/shell"
)

// tell reports a result. changed and same are formats for the entry's name and file.
func (s *clientSetup) tell(cmd *cobra.Command, r install.Result, changed, same string, more func(*printer)) error {
	return report(s.app, cmd, r, func(p *printer) {
		for _, warning := range r.Warnings {
			cmd.PrintErrln("warning:", plain(warning))
		}
		files := func(name string, first install.Change, others []install.Change) {
			for _, c := range append([]install.Change{first}, others...) {
				if !c.Changed {
					p.line(same, name, c.Path)
					continue
				}
				p.line(changed, name, c.Path)
				if c.Backup != "" {
					p.line("  The old file is kept as %s", c.Backup)
				}
			}
		}
		files(`"`+r.Name+`"`, r.Config, r.OtherConfigs)
		if r.Rules != nil {
			files("the block of rules", *r.Rules, r.OtherRules)
		}
		if r.Hooks != nil {
			tellHooks(p, *r.Hooks)
		}
		more(p)
	})
}

func tellHooks(p *printer, h install.HooksChange) {
	switch {
	case h.Command == "":
		p.line("Removed the hooks from %s", h.Path)
	case h.Changed:
		p.line("Installed the hooks in %s", h.Path)
	default:
		p.line("The hooks are already in %s", h.Path)
	}
	if h.Backup != "" {
		p.line("  The old file is kept as %s", h.Backup)
	}
}

// commandLine returns a command that installs the same entry from any folder.
func (s *clientSetup) commandLine(cmd *cobra.Command, entryFlags []string) string {
	words := []string{cmd.CommandPath(), s.target.Name}
	if s.name != install.DefaultName {
		words = append(words, "--name="+s.name)
	}
	if s.config != "" {
		words = append(words, "--config="+shell.Word(s.config))
	}
	for _, flag := range entryFlags {
		if name, value, ok := strings.Cut(flag, "="); ok {
			flag = name + "=" + shell.Word(value)
		}
		words = append(words, flag)
	}
	return strings.Join(words, " ")
}

func (s *clientSetup) print(cmd *cobra.Command, entry install.Entry, withRules bool, hook *install.Hook) (err error) {
	var out struct {
		Config    string `json:"config"`
		Text      string `json:"text"`
		Rules     string `json:"rules,omitempty"`
		RulesText string `json:"rules_text,omitempty"`
		Hooks     string `json:"hooks,omitempty"`
		HooksText string `json:"hooks_text,omitempty"`
	}
	out.Config = s.target.Config
	out.Text, err = s.target.EntryText(s.name, entry)
	if err != nil {
		return err
	}
	if withRules {
		out.Rules, out.RulesText = s.target.Rules, s.target.RulesText()
	}
	if hook != nil {
		out.Hooks, out.HooksText = s.target.Hooks, s.target.HooksText(s.name, *hook)
	}
	return report(s.app, cmd, out, func(p *printer) {
		cmd.PrintErrln("For", plain(out.Config)+":")
		p.text(out.Text)
		if hook != nil {
			p.line("\nFor %s:", cmp.Or(out.Hooks, "the hooks of "+s.target.Title))
			p.text(out.HooksText)
		}
		if withRules {
			p.line("\nFor %s:", cmp.Or(out.Rules, "the preferences of "+s.target.Title))
			p.text(out.RulesText)
		}
	})
}

func (s *clientSetup) list(cmd *cobra.Command) error {
	type row struct {
		install.Client
		Entries []string `json:"entries"`
		Problem string   `json:"problem,omitempty"`
	}
	var rows []row
	for _, c := range s.machine.Clients() {
		names, err := c.Entries()
		r := row{Client: c, Entries: append([]string{}, names...)}
		if err != nil {
			r.Problem = err.Error()
		}
		rows = append(rows, r)
	}
	return report(s.app, cmd, map[string][]row{"clients": rows}, func(p *printer) {
		for _, r := range rows {
			state := "not found"
			switch {
			case r.Problem != "":
				state = "settings unreadable"
			case len(r.Entries) > 0:
				state = "installed as " + strings.Join(r.Entries, ", ")
			case r.Found:
				state = "found"
			}
			p.line("%s\t%s\t%s", r.Name, state, r.Config)
		}
		p.line("\nRun `%s CLIENT` with one of these.", cmd.CommandPath())
	})
}
