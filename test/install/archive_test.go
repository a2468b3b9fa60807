package install

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"loregraph/internal/disk"
	"loregraph/test/internal/harness"
	"loregraph/test/skip"
)

// installSteps is what a user types to verify and unpack an archive.
const installSteps = `mkdir -p ~/.local/bin
sha256sum --check --ignore-missing loregraph-$PLATFORM.sha256 &&
  tar -xzf loregraph-$PLATFORM.tar.gz -C ~/.local/bin loregraph`

// installArchive installs the archive that lies in a folder, and makes it the user's binary.
func installArchive(u *harness.User, folder string) (string, error) {
	harness.Program(u.T, "sha256sum", "install coreutils")
	shell := exec.Command("sh", "-c", installSteps)
	shell.Dir = folder
	shell.Env = append(os.Environ(), "HOME="+u.Dir, "LC_ALL=C", "PLATFORM="+runtime.GOOS+"-"+runtime.GOARCH)
	u.Binary = filepath.Join(u.Dir, ".local", "bin", "loregraph")
	out, err := shell.CombinedOutput()
	return string(out), err
}

// joinChecksums runs the release job's own step.
func joinChecksums(t *testing.T, folder string) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Name, Run string } }
	}
	text, err := os.ReadFile(filepath.Join(harness.Root(), ".github", "workflows", "release.yml"))
	must(t, err)
	must(t, yaml.Unmarshal(text, &workflow))
	for _, step := range workflow.Jobs["release"].Steps {
		if strings.Contains(step.Name, "checksums") {
			run(t, folder, "bash", "-ec", step.Run)
		}
	}
	run(t, folder, "sha256sum", "--check", "SHA256SUMS")
}

func wantDownloadsChecked(t *testing.T, newcomer func(*testing.T) *harness.User, stem string) {
	harness.Program(t, "sha256sum", "install coreutils")
	folder := t.TempDir()
	download := filepath.Join(folder, filepath.Base(stem))
	run(t, folder, "cp", stem+".tar.gz", stem+".mcpb", stem+".sha256", ".")
	joinChecksums(t, folder)
	must(t, os.Remove(download+".mcpb")) // few fetch both

	u := newcomer(t)
	if out, err := installArchive(u, folder); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	u.Run("version")

	u = newcomer(t)
	u.Write(download+".tar.gz", u.Read(download+".tar.gz")+"\x00") // tar would still unpack it
	if out, err := installArchive(u, folder); err == nil || disk.Exists(u.Binary) {
		t.Errorf("an altered archive was installed: %s", out)
	}
}

// wantPromisedLibraries checks the newest library versions that a release
// needs. They decide which systems it runs on, so docs/install.md names them.
func wantPromisedLibraries(t *testing.T, binary string) {
	if harness.OSRelease("VERSION_CODENAME") != "bookworm" || runtime.GOARCH != "amd64" {
		skip.Without(t, skip.Need{What: "Debian 12 on amd64, which builds the releases", Remedy: "run ./test.sh there", Optional: true})
	}
	file, err := elf.Open(binary)
	must(t, err)
	defer file.Close()
	symbols, err := file.ImportedSymbols()
	must(t, err)
	for series, promised := range map[string]int{"GLIBC_2.": 34, "GLIBCXX_3.4.": 30} {
		var needed []int
		for _, symbol := range symbols {
			if minor, err := strconv.Atoi(strings.TrimPrefix(symbol.Version, series)); err == nil {
				needed = append(needed, minor)
			}
		}
		if newest := slices.Max(needed); newest != promised {
			t.Errorf("the program needs %s%d, and users are told %[1]s%[3]d", series, newest, promised)
		}
	}
}
