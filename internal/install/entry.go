package install

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// HomeVariable names the folder of the memories.
const HomeVariable = "LOREGRAPH_HOME"

// Entry tells a client how to start the server.
type Entry struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

// field is one value of an entry, spelled so that JSON and TOML both read it.
type field struct {
	path    []string
	literal string
}

func (e Entry) fields() []field {
	var all []field
	if e.Type != "" {
		all = append(all, field{[]string{"type"}, quote(e.Type)})
	}
	args := lists.Map(e.Args, quote)
	all = append(all, field{[]string{"command"}, quote(e.Command)}, field{[]string{"args"}, "[" + strings.Join(args, ", ") + "]"})
	for _, name := range slices.Sorted(maps.Keys(e.Env)) {
		all = append(all, field{[]string{"env", name}, quote(e.Env[name])})
	}
	return all
}

// quote returns a string that JSON and TOML both read. TOML forbids a bare DEL character.
func quote(text string) string {
	return strings.ReplaceAll(string(rawjson.String(text)), "\x7f", `\u007f`)
}

// isOurs reports whether a command is Loregraph: by its name, or because it is this program.
func isOurs(command string) bool {
	self, _ := os.Executable()
	name := command[strings.LastIndexAny(command, `/\`)+1:]
	return strings.HasPrefix(strings.ToLower(name), "loregraph") || disk.SameFile(command, self)
}

// goRun matches where `go run` puts a program: its work folder, or the build cache.
var goRun = regexp.MustCompile(`/go-build\d+/b\d+/exe/|/[0-9a-f]{64}-d/`)

// Program returns the absolute path by which clients should start this program.
func Program() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if goRun.MatchString(filepath.ToSlash(path)) {
		return "", fault.Invalid("this program is a temporary one of `go run`, which a client would not find later. Run `go install ./cmd/loregraph`, then `loregraph install`")
	}
	// Prefer the symlink that the user ran: it still works after an upgrade moves its target.
	if ran, err := exec.LookPath(os.Args[0]); err == nil && disk.SameFile(ran, path) {
		return filepath.Abs(ran)
	}
	return path, nil
}

// warnings says what may keep the entry from working later.
func (e Entry) warnings(m Machine) (warnings []string) {
	for _, folder := range []string{os.TempDir(), filepath.Join(m.Home, "Downloads")} {
		if within, err := filepath.Rel(folder, e.Command); err == nil && filepath.IsLocal(within) {
			warnings = append(warnings, "the program is in "+folder+", which may be emptied. Move it to a lasting place and install again with the same flags")
			break
		}
	}
	if slices.ContainsFunc(e.fields(), func(f field) bool { return strings.Contains(f.literal, "$") }) {
		warnings = append(warnings, "the entry holds a $, which some clients take for the start of a variable. If the server fails to start, use a path without one")
	}
	return warnings
}
