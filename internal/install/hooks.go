package install

import (
	"slices"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/hooks"
	"loregraph/internal/lists"
)

// Hook is the command that a client runs for an entry at each event of a chat.
type Hook struct {
	Program string
	// Flags are all but --name and --capture.
	Flags   []string
	Capture bool
}

// HooksChange says what became of an entry's hooks.
type HooksChange struct {
	Change
	// Command is empty if they were taken out.
	Command string `json:"command,omitempty"`
	Capture bool   `json:"capture"`
	// Approval is what the person must do before the client runs them.
	Approval string `json:"approval,omitempty"`
}

// CheckHooks returns why the client can have no hooks, if so.
func (c Client) CheckHooks() error {
	switch {
	case c.hookForm == nil:
		return fault.Invalid("Loregraph has no hooks for %s, so it can't remind or capture there. Install without --hooks and --capture: "+
			"the agent gets the briefing when it calls `bootstrap`, which --rules teaches it to do", c.Title)
	case c.Hooks == "":
		return fault.Invalid("it is not known where %s reads the hooks that go with %s. Give --config a file that ends in %s, or add them by hand: --print shows them",
			c.Title, c.Config, c.hookForm.settings)
	}
	return nil
}

// RunsHooks reports whether Loregraph has hooks for the client.
func (c Client) RunsHooks() bool { return c.hookForm != nil }

// HookBorrowers names the other clients that may run this one's hooks, if any.
func (c Client) HookBorrowers() string { return c.hookForm.borrowers }

func (c Client) hookCommand(name string, h Hook) string {
	words := []string{h.Program, "hook", c.Name}
	if name != DefaultName {
		words = append(words, "--name="+name)
	}
	if h.Capture {
		words = append(words, "--capture")
	}
	return c.syntax.Join(append(words, h.Flags...))
}

// parseHook returns the hook that a command line runs and the name of its entry, or false for another's command.
func (c Client) parseHook(command string) (h Hook, name string, ours bool) {
	words := c.syntax.Split(command)
	// A person may have written variables before the program.
	for len(words) > 0 {
		variable, _, isSetting := strings.Cut(words[0], "=")
		if !isSetting || !bareKey.MatchString(variable) {
			break
		}
		h.Flags = append(h.Flags, "--env="+words[0])
		words = words[1:]
	}
	if len(words) < 3 || words[1] != "hook" || words[2] != c.Name || !isOurs(words[0]) {
		return Hook{}, "", false
	}
	h.Program, name = words[0], DefaultName
	for _, word := range words[3:] {
		switch {
		case strings.HasPrefix(word, "--name="):
			name = strings.TrimPrefix(word, "--name=")
		case word == "--capture" || word == "--capture=true":
			h.Capture = true
		default:
			h.Flags = append(h.Flags, word)
		}
	}
	return h, name, true
}

// HooksText returns a file of hooks for the client that holds only the entry's.
func (c Client) HooksText(name string, h Hook) string {
	f := hookFile{&file{}, c}
	f.put(name, &h)
	return f.text
}

// InstalledHook returns the hook of the entry of that name, or nil. It fails if the
// file of hooks can't be read.
func (c Client) InstalledHook(name string) (*Hook, error) {
	if c.Hooks == "" {
		return nil, nil
	}
	f, err := c.readHooks(nil)
	if err != nil {
		return nil, err
	}
	placed := f.of(name)
	if len(placed) == 0 {
		return nil, nil
	}
	hook := placed[0].Hook
	hook.Capture = slices.ContainsFunc(placed, func(h placedHook) bool { return h.Capture })
	return &hook, nil
}

// MayHaveHooks reports whether the file of hooks names Loregraph's command. It works on a broken file too.
func (c Client) MayHaveHooks() bool {
	f, err := readFile(c.Hooks)
	return err == nil && strings.Contains(f.text, " hook "+c.Name)
}

// editHooks gives the entry its hooks, or takes them out if wanted is nil. It returns
// the file to save, which may be that of the settings, or nil if there is none.
func (r *Result) editHooks(c Client, settings *file, wanted *Hook) (*file, error) {
	if wanted == nil && !c.MayHaveHooks() {
		return nil, nil
	}
	if err := c.CheckHooks(); err != nil {
		return nil, err
	}
	f, err := c.readHooks(settings)
	if err != nil || (wanted == nil && len(f.of(r.Name)) == 0) {
		return nil, err
	}
	before, others := f.text, f.without(r.Name)
	f.put(r.Name, wanted)
	if err := f.verify(r.Name, wanted, others); err != nil {
		return nil, err
	}
	r.Hooks = &HooksChange{Change: Change{Path: f.path, Changed: f.text != before}}
	if f.file != settings {
		f.onlyOurs = c.holdsNothing(others)
		if wanted == nil && f.onlyOurs && f.target == f.path { // a link's target is the user's to remove
			f.text = ""
			f.discard = true
		}
	}
	if wanted == nil {
		if c.hookForm.approval != "" && !f.onlyOurs {
			r.Warn("%s knows an approved hook by its place in %s, so it may ask you to approve your other hooks again", c.Title, f.path)
		}
		return f.file, nil
	}
	r.Hooks.Command, r.Hooks.Capture = c.hookCommand(r.Name, *wanted), wanted.Capture
	if f.file != settings {
		f.checkExtensions(r, c.Title, c.hookForm.refuses)
	}
	if r.Hooks.Changed && c.hookForm.approval != "" {
		r.Hooks.Approval = c.hookForm.approval
	} else if obstacle := c.obstacle(f.of(r.Name)); obstacle != "" {
		r.Warn("%s will not run the hooks, since %s", c.Title, obstacle)
	}
	return f.file, nil
}

func (c Client) obstacle(placed []placedHook) string {
	if c.hookForm.obstacle == nil {
		return ""
	}
	for _, h := range placed {
		if obstacle := c.hookForm.obstacle(c, h); obstacle != "" {
			return obstacle
		}
	}
	return ""
}

// HookState is what a client's files say of one entry's hooks.
type HookState struct {
	Hook
	Name string
	// Entry is nil if the server's entry is gone. Its Env has only what picks the memory.
	Entry *Entry
	// MissingEvents are those at which the hook should run, and does not.
	MissingEvents []string
	// Obstacle is what in the client's settings keeps the hooks from running.
	Obstacle string
}

// HookStates returns the hooks that the client has for each entry.
func (c Client) HookStates() (states []HookState, err error) {
	if !c.MayHaveHooks() {
		return nil, nil
	}
	f, err := c.readHooks(nil)
	if err != nil {
		return nil, err
	}
	for _, first := range f.ours() {
		if slices.ContainsFunc(states, func(s HookState) bool { return s.Name == first.name }) {
			continue
		}
		placed := f.of(first.name)
		state := HookState{Hook: first.Hook, Name: first.name, Obstacle: c.obstacle(placed)}
		state.MissingEvents = lists.Map(f.missingEvents(first.name), func(e hooks.Event) string { return e.Name })
		if entry, found := c.Installed(first.name); found {
			state.Entry = &entry
		}
		states = append(states, state)
	}
	return states, nil
}
