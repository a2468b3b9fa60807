package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestUninstallFollowsAClientThatHasMoved(t *testing.T) {
	for _, c := range []struct{ os, client, before, after string }{
		{"linux", "codex", ".codex/AGENTS.md", ".codex/AGENTS.override.md"},
		{"linux", "antigravity", ".gemini/antigravity/state", ".gemini/config/state"},
		{"windows", "desktop", "AppData/Roaming/Claude/state", "AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/state"},
	} {
		for _, again := range []bool{false, true} {
			m := newMachine(t)
			m.OS = c.os
			write(t, filepath.Join(m.Home, c.before), "Mine\n", 0o600)
			first := find(t, m, c.client)
			_, err := m.Install(first, DefaultName, short, Extras{Rules: true})
			check(t, err)
			write(t, filepath.Join(m.Home, c.after), "Mine\n", 0o600)
			moved := find(t, m, c.client)
			if e, found := moved.Installed(DefaultName); !found || !slices.Equal(e.Args, short.Args) {
				t.Errorf("%s: the entry is not found: %+v", c.client, e)
			}
			if again {
				_, err = m.Install(moved, DefaultName, short, Extras{Rules: true})
				check(t, err)
			}
			r, err := m.Uninstall(moved, DefaultName)
			if err != nil || !r.Config.Changed || (len(r.OtherConfigs)+len(r.OtherRules) == 1) != again {
				t.Errorf("%s: %+v, %v", c.client, r, err)
			}
			for _, place := range []Client{first, moved} {
				if names, err := place.Entries(); err != nil || len(names) > 0 || place.HasRules() {
					t.Errorf("something is left in %s or %s (%v)", place.Config, place.Rules, err)
				}
			}
		}
	}
}

func TestAnOldPlaceDoesNotStandInTheWay(t *testing.T) {
	m := newMachine(t)
	c, old := find(t, m, "antigravity"), filepath.Join(m.Home, ".gemini", "antigravity", "mcp_config.json")
	cycle := func() Result {
		_, err := m.Install(c, DefaultName, short, Extras{})
		check(t, err)
		r, err := m.Uninstall(c, DefaultName)
		if err != nil || !r.Config.Changed || len(r.OtherConfigs) > 0 {
			t.Errorf("%+v, %v", r, err)
		}
		return r
	}
	write(t, old, "{broken", 0o600)
	if r := cycle(); len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "passed over") {
		t.Errorf("warnings: %q", r.Warnings)
	}
	check(t, os.Remove(old))
	check(t, os.Symlink(c.Config, old))
	cycle()
}

func TestUninstallFromOneFileLeavesTheOthers(t *testing.T) {
	m := newMachine(t)
	write(t, filepath.Join(m.Home, ".gemini", "antigravity", "state"), "", 0o600)
	old := find(t, m, "antigravity")
	_, err := m.Install(old, DefaultName, short, Extras{})
	check(t, err)
	write(t, filepath.Join(m.Home, ".gemini", "config", "state"), "", 0o600)
	_, err = m.Uninstall(find(t, m, "antigravity").WithConfig(filepath.Join(m.Home, "own.json")), DefaultName)
	if names, _ := old.Entries(); err != nil || len(names) != 1 {
		t.Errorf("left %v, %v", names, err)
	}
}

func TestABlankOverrideIsNotFilled(t *testing.T) {
	m := newMachine(t)
	write(t, filepath.Join(m.Home, ".codex", "AGENTS.override.md"), " \r\n", 0o600)
	if rules := find(t, m, "codex").Rules; filepath.Base(rules) != "AGENTS.md" {
		t.Errorf("rules in %s would hide the user's own", rules)
	}
}
