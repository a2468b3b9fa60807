package main

import (
	"os/exec"
	"strings"

	"loregraph/internal/capture"
	"loregraph/internal/hooks"
	"loregraph/internal/install"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/wording"
)

// hooksHealth is read from files alone, so doctor has it whatever the state of the memories.
type hooksHealth struct {
	Clients []clientHooks `json:"clients"`
	// Reports has one for doctor's own home folder, and one for each other that a hook uses.
	Reports []hooksReport `json:"reports"`
}

// clientHooks is the hooks of one entry in one client.
type clientHooks struct {
	Client   string      `json:"client"`
	Name     string      `json:"name,omitempty"`
	File     string      `json:"file"`
	Memory   string      `json:"memory,omitempty"`
	Capture  bool        `json:"capture"`
	Worked   moment.Time `json:"last_worked,omitzero"`
	Problems []string    `json:"problems,omitempty"`
	Notes    []string    `json:"notes,omitempty"`

	title, home string
}

// hooksReport is what the hooks have recorded in one home folder.
type hooksReport struct {
	Home string `json:"home"`
	hooks.Report
	PausedSince moment.Time `json:"paused_since,omitzero"`
	Excluded    []string    `json:"excluded,omitempty"`
	Problem     string      `json:"problem,omitempty"`
}

func (a *app) examineHooks(ownHome string) hooksHealth {
	h := hooksHealth{Clients: a.examineClients()}
	homes := []string{ownHome}
	for _, c := range h.Clients {
		if c.home != "" {
			homes = append(homes, c.home)
		}
	}
	h.Reports = lists.Map(lists.Unique(homes), readHooksReport)
	for _, report := range h.Reports {
		for i, c := range h.Clients {
			if c.home == report.Home {
				h.Clients[i].Worked = report.Worked[c.Client]
			}
		}
	}
	return h
}

// haveWorked reports whether a hook has ever reached a memory from doctor's own home folder.
func (h hooksHealth) haveWorked() bool { return len(h.Reports) > 0 && len(h.Reports[0].Worked) > 0 }

func (a *app) examineClients() []clientHooks {
	found := []clientHooks{}
	machine, err := install.ThisMachine()
	if err != nil {
		return found // with no home folder there are no clients' settings
	}
	for _, c := range machine.Clients() {
		states, err := c.HookStates()
		if err != nil {
			found = append(found, clientHooks{Client: c.Name, File: c.Hooks, Problems: []string{err.Error()}, title: c.Title})
		}
		for _, state := range states {
			found = append(found, a.examineHook(c, state))
		}
	}
	return found
}

func (a *app) examineHook(c install.Client, state install.HookState) clientHooks {
	h := clientHooks{Client: c.Name, Name: state.Name, File: c.Hooks, Capture: state.Capture, title: c.Title}
	words := c.Name
	if state.Name != install.DefaultName {
		words += " --name=" + state.Name
	}
	problem := func(text string) {
		h.Problems = append(h.Problems, text+". Run `loregraph install "+words+" --hooks`")
	}
	onlyTheShellKnows := strings.HasPrefix(state.Program, "~") || strings.HasPrefix(state.Program, "$")
	if _, err := exec.LookPath(state.Program); err != nil && !onlyTheShellKnows {
		problem("their program " + state.Program + " is missing or can't be run")
	}
	if len(state.MissingEvents) > 0 {
		problem("there is none for " + strings.Join(state.MissingEvents, ", "))
	}
	if state.Obstacle != "" {
		h.Notes = append(h.Notes, c.Title+" does not run them, since "+state.Obstacle)
	}
	target := a.targetOf(state.Hook)
	if target == nil {
		problem("their flags are wrong, or name no memory that is the same in every folder")
		return h
	}
	h.Memory, h.home = target.location.Path, target.home
	if state.Entry == nil {
		h.Notes = append(h.Notes, c.Config+" has no entry "+state.Name+" for the server. `loregraph uninstall "+words+"` takes the hooks out too")
		return h
	}
	defer borrowSettings(state.Entry.Env)()
	switch server := a.serverOf(*state.Entry); {
	case server == nil:
	case server.location != target.location:
		problem("the server uses another memory, " + server.location.Path)
	case server.readOnly && !target.readOnly:
		problem("the server is read-only, and they are not")
	}
	return h
}

func readHooksReport(home string) hooksReport {
	defer borrowSettings(map[string]string{install.HomeVariable: home})()
	r := hooksReport{Home: home, Report: hooks.ReadReport()}
	rules, err := capture.Load()
	if err != nil {
		r.Problem = err.Error()
	}
	r.PausedSince, r.Excluded = rules.PausedSince(), rules.Excluded
	return r
}

// ok is about the hooks of doctor's own home folder. A failure that they have
// recorded leaves it true: if its cause lasts, the check of the memory finds it.
func (h hooksHealth) ok() bool {
	own := h.Reports[0]
	for _, c := range h.Clients {
		if len(c.Problems) > 0 && (c.home == "" || c.home == own.Home) {
			return false
		}
	}
	return own.Problem == ""
}

func (h hooksHealth) isEmpty() bool {
	own := h.Reports[0]
	return len(h.Clients)+len(own.Worked)+len(own.Failures)+len(own.Waiting) == 0
}

func (h hooksHealth) print(p *printer) {
	p.line("\nHooks")
	if h.isEmpty() {
		p.line("  None in the clients' usual settings; `loregraph install CLIENT --hooks` adds them.")
	}
	for _, c := range h.Clients {
		c.print(p)
	}
	for i, r := range h.Reports {
		where := ""
		if i > 0 {
			where = "With " + install.HomeVariable + "=" + r.Home + ": "
		}
		r.print(p, where)
	}
}

func (c clientHooks) print(p *printer) {
	title := c.title
	if c.Name != "" && c.Name != install.DefaultName {
		title += " (" + c.Name + ")"
	}
	p.line("  %s: %s", title, c.File)
	if c.Memory != "" {
		job, worked := "Briefing and reminders from", "They have not reached it yet"
		if c.Capture {
			job = "Briefing, reminders and capture, with"
		}
		if c.Worked != 0 {
			worked = "Last worked " + localTime(c.Worked)
		}
		p.line("    %s %s\n    %s", job, c.Memory, worked)
	}
	for _, problem := range c.Problems {
		p.line("    Problem: %s", problem)
	}
	for _, note := range c.Notes {
		p.line("    Note: %s", note)
	}
}

func (r hooksReport) print(p *printer, where string) {
	if r.Problem != "" {
		p.line("  %sProblem: %s", where, r.Problem)
	}
	if r.PausedSince != 0 {
		p.line("  %sCapture has been paused since %s; `loregraph capture resume` ends the pause", where, localTime(r.PausedSince))
	}
	for _, folder := range r.Excluded {
		p.line("  %sLeft out of capture: %s", where, folder)
	}
	for _, w := range r.Waiting {
		p.line("  %sWaiting to be stored: %s, for %s. The next hook or server that reaches it stores them", where, wording.Count(w.Turns, "turn"), w.Memory)
	}
	for _, f := range r.Failures {
		who, since := "A hook", ""
		if f.Client != "" {
			who = "The hook of " + f.Client
		}
		if f.Over {
			since = " (it has worked since)"
		}
		p.line("  %s%s failed at %s%s: %s", where, who, localTime(f.At), since, f.Cause)
	}
}
