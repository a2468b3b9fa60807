package install

import (
	"strings"
	"testing"

	"loregraph/internal/textfile"
)

func TestAMarkGoesWhereTheClientMayFailOnIt(t *testing.T) {
	m := newMachine(t)
	for _, c := range m.Clients() {
		text, err := c.EntryText(DefaultName, short) // the mark alone needs a change
		check(t, err)
		write(t, c.Config, textfile.Mark+text, 0o600)
		r, err := m.Install(c, DefaultName, short, Extras{})
		check(t, err)
		warned := strings.Contains(strings.Join(r.Warnings, "\n"), "byte order mark")
		if c.Name == "codex" || c.Name == "vscode" {
			if warned || r.Config.Changed {
				t.Errorf("%s: %+v", c.Name, r)
			}
		} else if !warned || read(t, c.Config) != text || read(t, r.Config.Backup) != textfile.Mark+text {
			t.Errorf("%s: %+v left %q", c.Name, r, read(t, c.Config))
		}
	}
}

func TestWhatAClientCannotReadGetsAWarning(t *testing.T) {
	for _, c := range []struct {
		client, text   string
		comment, comma bool
	}{
		{"gemini", `{"a": [1, 2,]}`, false, true},
		{"gemini", "{\"a\": {\"b\": 1, // one\n}}", false, true},
		{"gemini", "{\"a\": [\",]\" /* , */ ], \"b\": {} // one\n}", false, false},
		{"claude-desktop", `{"a": "https://example.com/*,}" , "b": [ ] }`, false, false},
		{"claude-desktop", `{"a": [/* none */]}`, true, false},
		{"claude-desktop", `{"a" /* key */ : 1}`, true, false},
		{"claude-code", `{"a": 1,} // end`, true, true},
		{"vscode", `{"a": 1,} // end`, false, false},
	} {
		m := newMachine(t)
		client := find(t, m, c.client)
		write(t, client.Config, c.text, 0o600)
		r, err := m.Install(client, DefaultName, short, Extras{})
		check(t, err)
		if said := strings.Join(r.Warnings, "\n"); strings.Contains(said, "has comments") != c.comment || strings.Contains(said, "trailing comma") != c.comma {
			t.Errorf("%+v: %q", c, said)
		}
	}
}
