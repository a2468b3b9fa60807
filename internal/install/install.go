// Package install adds Loregraph to an MCP client's settings, rules and hooks, and
// takes it out again. It leaves the rest of those files as they are.
package install

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"loregraph/internal/fault"
)

// DefaultName is the entry's name unless the user gives another.
const DefaultName = "loregraph"

// Result says what was done.
type Result struct {
	Client string  `json:"client"`
	Name   string  `json:"name"`
	Entry  *Entry  `json:"entry,omitempty"`
	Config Change  `json:"config"`
	Rules  *Change `json:"rules,omitempty"`
	Model  *Model  `json:"model,omitempty"`
	// Hooks is absent if the entry has none and had none.
	Hooks *HooksChange `json:"hooks,omitempty"`
	// What Uninstall changed in further files, where the client has more than one place.
	OtherConfigs []Change `json:"other_configs,omitempty"`
	OtherRules   []Change `json:"other_rules,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
}

// Model is how the entry's server will search by meaning.
type Model struct {
	// Name is empty if it will search by words alone.
	Name    string `json:"name,omitempty"`
	Problem string `json:"problem,omitempty"`
}

func checkName(name string) error {
	const longest = 40 // clients put it before each tool's name, which may have 64 characters
	if !bareKey.MatchString(name) || len(name) > longest {
		return fault.Invalid(`%s can't name a server in every client. Use up to %d of a to z, digits, "-" and "_"`, fault.Quote(name), longest)
	}
	return nil
}

// EntryText returns a settings file for the client that holds only the entry.
func (c Client) EntryText(name string, e Entry) (string, error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	e.Type = c.transport
	return c.format.add("", []string{c.section, name}, e.fields()), nil
}

// Extras is what Install sets up beside the entry. It leaves alone what is not named.
type Extras struct {
	Rules bool
	Hook  *Hook
	// NoHook takes the entry's hooks out.
	NoHook bool
}

// Install adds the entry or brings it up to date, and likewise the extras.
func (m Machine) Install(c Client, name string, e Entry, extras Extras) (Result, error) {
	e.Type = c.transport
	r := Result{Client: c.Name, Name: name, Entry: &e, Warnings: e.warnings(m)}
	settings, previous, err := c.edit(name, &e)
	if err != nil {
		return r, err
	}
	if previous != nil && !slices.Equal(previous.Args, e.Args) {
		r.Warn("the entry had the arguments `%s`, which are now replaced. To go back, install with those flags; to have both entries, add --name too", strings.Join(previous.Args, " "))
	}
	if previous != nil && previous.Env[HomeVariable] != "" && e.Env[HomeVariable] == "" {
		r.Warn("the entry keeps its %s=%s, which is not set here, so commands may use another memory", HomeVariable, previous.Env[HomeVariable])
	}
	if !c.Found && !settings.exists {
		r.Warn("%s was not found, so its settings file was made. If it keeps them elsewhere, use --config", c.Title)
	}
	settings.checkExtensions(&r, c.Title, c.refuses)
	var rules []*file
	if extras.Rules && c.Rules == "" {
		r.Warn("%s reads no rules file. `loregraph install %s --rules --print` shows the text to paste into its preferences", c.Title, c.Name)
	} else if extras.Rules {
		f, err := c.editRules(c.Rules, true)
		if err != nil {
			return r, err
		}
		rules = append(rules, f)
	}
	var hooks *file
	if extras.Hook != nil || extras.NoHook {
		hooks, err = r.editHooks(c, settings.file, extras.Hook)
		if err != nil {
			return r, err
		}
	}
	err = r.save([]*file{settings.file}, rules, hooks)
	return r, err
}

// Entries returns the names under which the client starts Loregraph.
func (c Client) Entries() ([]string, error) {
	settings, err := readConfig(c)
	if err != nil {
		return nil, err
	}
	return settings.entries()
}

// Installed returns the entry of that name, if a readable file has it and it is
// Loregraph. Its Env has only what picks the memory, since the rest may be secret.
func (c Client) Installed(name string) (Entry, bool) {
	for _, place := range c.withEachConfig() {
		if _, previous, err := place.edit(name, nil); err == nil && previous != nil {
			maps.DeleteFunc(previous.Env, func(name, _ string) bool {
				return name != HomeVariable && name != "XDG_DATA_HOME" && name != "LOREGRAPH_MEMORY"
			})
			return *previous, true
		}
	}
	return Entry{}, false
}

// Variables returns those that Install would keep in the entry of that name. They may be secret.
func (c Client) Variables(name string) map[string]string {
	_, previous, err := c.edit(name, nil)
	if err != nil || previous == nil {
		return nil
	}
	return previous.Env
}

// CheckEntry returns what would keep Install from editing the settings.
func (c Client) CheckEntry(name string, e Entry) error {
	e.Type = c.transport
	_, _, err := c.edit(name, &e)
	return err
}

// edit reads the client's settings and applies config.put to them. It saves nothing.
func (c Client) edit(name string, wanted *Entry) (settings config, previous *Entry, err error) {
	settings, err = readConfig(c)
	if err := cmp.Or(checkName(name), err); err != nil {
		return settings, nil, err
	}
	previous, err = settings.put(name, wanted)
	return settings, previous, err
}

// Warn adds a warning.
func (r *Result) Warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// save writes one or more files of settings, any of rules, and that of the hooks, which may be nil.
func (r *Result) save(settings, rules []*file, hooks *file) error {
	files := slices.Concat(settings, rules)
	if hooks != nil && !slices.Contains(settings, hooks) {
		files = append(files, hooks)
	}
	for _, f := range files {
		if err := f.checkWritable(); err != nil {
			return err
		}
	}
	var changes []Change
	for i, f := range files {
		change, err := f.save()
		if err != nil && i > 0 {
			return fmt.Errorf("%s is done, but %w", files[i-1].path, err)
		} else if err != nil {
			return err
		}
		changes = append(changes, change)
	}
	r.Config, r.OtherConfigs = changes[0], changes[1:len(settings)]
	if ofRules := changes[len(settings):][:len(rules)]; len(ofRules) > 0 {
		r.Rules, r.OtherRules = &ofRules[0], ofRules[1:]
	}
	if len(files) > len(settings)+len(rules) {
		r.Hooks.Backup = changes[len(files)-1].Backup
	}
	return nil
}
