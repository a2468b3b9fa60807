package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"loregraph/test/skip"
)

// Tool returns the path of a program that scripts/tools.sh installs.
func Tool(t testing.TB, name string) string {
	t.Helper()
	return Program(t, name, skip.InstallAll)
}

// Program returns the path of a program that a test needs. remedy says how to get it.
func Program(t testing.TB, name, remedy string) string {
	t.Helper()
	return findProgram(t, skip.Need{What: name, Remedy: remedy}, name)
}

// SystemPackage returns the path of a program that only the system's packages
// offer, under any of its names. scripts/tools.sh is sure to get it only on
// Debian, so on other systems the test is skipped even under --all.
func SystemPackage(t testing.TB, names ...string) string {
	t.Helper()
	need := skip.Need{What: names[0], Remedy: skip.InstallAll}
	if OSRelease("ID") != "debian" {
		need.Remedy = "install it with the system's package manager"
		need.Optional = true
	}
	return findProgram(t, need, names...)
}

func findProgram(t testing.TB, need skip.Need, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	skip.Without(t, need)
	return ""
}

// OSRelease returns a field of /etc/os-release, or "" if there is none.
func OSRelease(field string) string {
	text, _ := os.ReadFile("/etc/os-release") // only Linux has it
	for line := range strings.Lines(string(text)) {
		if value, ok := strings.CutPrefix(line, field+"="); ok {
			return strings.Trim(value, "\"'\n")
		}
	}
	return ""
}

// NeedLinux skips the test on other systems.
func NeedLinux(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		skip.Without(t, skip.Need{What: "Linux", Remedy: "run ./test.sh there", Optional: true})
	}
}

// NeedRoot skips a test that acts as a second account, which only root can do.
func NeedRoot(t testing.TB) {
	t.Helper()
	if os.Getuid() != 0 {
		skip.Without(t, skip.Need{What: "root, to act as a second account", Remedy: "run ./test.sh as root in a container", Optional: true})
	}
}

// Shared returns the path of a data set that an evaluation reads. Those are
// not part of the project; other tests use Testdata.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", "data", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		skip.Without(t, skip.Need{What: "the evaluations' data sets", Remedy: "put them in ../shared/data, as docs/development.md describes", Optional: true})
	}
	return path
}
