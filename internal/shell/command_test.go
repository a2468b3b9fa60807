//go:build unix

package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var awkward = []string{"--memory=work", "", "My Notes", "it's ''", "$(echo x) `echo y` $HOME ${HOME}", "~", "#a", "*", `C:\a\"b\`, "a\nb'; c | d", "é ‘x’"}

func TestACommandLineIsReadBack(t *testing.T) {
	line := POSIX.Join(append([]string{"printf", "<%s>"}, awkward...))
	for _, program := range []string{"sh", "bash"} {
		out, err := exec.Command(program, "-c", line).Output()
		if err != nil || string(out) != "<"+strings.Join(awkward, "><")+">" {
			t.Errorf("%s read %s as %q (%v)", program, line, out, err)
		}
	}
	for _, syntax := range []Syntax{POSIX, PowerShell} {
		if got := syntax.Split(syntax.Join(awkward)); !slices.Equal(got, awkward) {
			t.Errorf("%s was split into %q", syntax.Join(awkward), got)
		}
	}
	if got := PowerShell.Join([]string{`C:\Mira's\a.exe`, "hook"}); got != `& 'C:\Mira''s\a.exe' hook` {
		t.Errorf("got %s", got)
	}
}

func TestLinesWrittenByHand(t *testing.T) {
	for line, want := range map[string][]string{
		` "/my bin/a"  b\ c "\"\d"`: {"/my bin/a", "b c", `"\d`},
		"a | b":                     nil,
		"a && b":                    nil,
		"a 'b":                      nil,
		`a \`:                       nil,
	} {
		if got := POSIX.Split(line); !slices.Equal(got, want) {
			t.Errorf("%s was split into %q", line, got)
		}
	}
}
