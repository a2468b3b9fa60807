package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/internal/disk"
)

// Uninstall removes the entry, its hooks, and the rules once no entry is left that
// they serve, from every file that an install may have put them in.
func (m Machine) Uninstall(c Client, name string) (Result, error) {
	r := Result{Client: c.Name, Name: name}
	settings, inUse, err := r.removeEntry(c)
	if err != nil {
		return r, err
	}
	var rules []*file
	if !inUse && !m.sharesRules(c) {
		for _, path := range append([]string{c.Rules}, c.otherRules...) {
			if !hasRules(path) || slices.ContainsFunc(rules, func(f *file) bool { return disk.SameFile(f.path, path) }) {
				continue
			}
			f, err := c.editRules(path, false)
			if err != nil {
				return r, err
			}
			rules = append(rules, f)
		}
	}
	hooks, err := r.editHooks(c, settings[0], nil)
	if err != nil {
		return r, err
	}
	err = r.save(settings, rules, hooks)
	if folder := filepath.Dir(c.Rules); err == nil && rules != nil && filepath.Base(folder) == DefaultName {
		_ = os.Remove(folder) // the skill's folder stays if the user has files in it
	}
	return r, err
}

// removeEntry edits every settings file that has the entry, and returns those files, or the
// client's current one if none has it. inUse says that Loregraph is left under another name.
func (r *Result) removeEntry(c Client) (edited []*file, inUse bool, err error) {
	var present *file
	for i, place := range c.withEachConfig() {
		settings, previous, err := place.edit(r.Name, nil)
		switch {
		case err != nil && i == 0:
			return nil, false, err
		case err != nil: // a file that the client no longer reads must not stop the uninstall
			r.Warn("%s was passed over: %v", place.Config, err)
			continue
		case previous != nil:
			edited = append(edited, settings.file)
		case i == 0:
			present = settings.file
		}
		if left, _ := settings.entries(); len(left) > 0 { // edit has read the text
			inUse = true
			r.Warn("Loregraph is still in %s as %s. Remove an entry with --name", place.Config, strings.Join(left, ", "))
		}
	}
	if edited == nil {
		edited = []*file{present}
	}
	return edited, inUse, nil
}

// sharesRules reports whether an entry in another settings file relies on the client's rules.
func (m Machine) sharesRules(c Client) bool {
	return slices.ContainsFunc(m.Clients(), func(other Client) bool {
		if other.Config == c.Config || disk.SameFile(other.Config, c.Config) || !disk.SameFile(other.Rules, c.Rules) {
			return false
		}
		names, _ := other.Entries() // a client can't start a server from broken settings
		return len(names) > 0
	})
}
