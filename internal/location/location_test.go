//go:build unix

package location

import (
	"os"
	"os/user"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/internal/fault"
)

// useHome gives the test a home folder of its own, and returns it.
func useHome(t *testing.T) string {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("LOREGRAPH_HOME", home)
	t.Setenv("LOREGRAPH_MEMORY", "")
	return home
}

func TestTheDataFolderOfEachSystem(t *testing.T) {
	account, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ system, home, xdg, local, want string }{
		{"linux", "/h", "", "/l", "/h/.local/share"},
		{"linux", "/h", "/x", "", "/x"},
		{"linux", "/h", "~/x", "", "/h/.local/share"},
		{"linux", "", "", "", filepath.Join(account.HomeDir, ".local/share")},
		{"darwin", "/h", "/x", "/l", "/h/Library/Application Support"},
		{"windows", "/h", "/x", "/l", "/l"},
		{"windows", "/h", "/x", "", "/h/AppData/Local"},
	} {
		t.Setenv("HOME", c.home)
		t.Setenv("XDG_DATA_HOME", c.xdg)
		t.Setenv("LOCALAPPDATA", c.local)
		if got, err := dataFolder(c.system); err != nil || got != c.want {
			t.Errorf("%+v: %s, %v", c, got, err)
		}
	}
}

func TestLocate(t *testing.T) {
	home := useHome(t)
	if err := os.Symlink(home, home+"/link"); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ arg, path, flag, backups string }{
		{"", "/memory/memory.duckdb", "", "/memory/backups"},
		{"work.duckdb", "/work/work.duckdb", " -m work", "/work/backups"},
		{home + "/link/work/work.duckdb", "/work/work.duckdb", " -m work", "/work/backups"},
		{home + "/loose.duckdb", "/loose.duckdb", " -m " + home + "/loose.duckdb", "/loose.backups"},
	} {
		loc, err := Locate(c.arg)
		if err != nil || loc.Path != home+c.path || loc.Flag() != c.flag || loc.BackupFolder() != home+c.backups || loc.Shared() || !loc.Absent() {
			t.Errorf("%q: %+v with the flag %q and backups in %s: %v", c.arg, loc, loc.Flag(), loc.BackupFolder(), err)
		}
	}
	for _, arg := range []string{"con", ".hidden", "a?b", "mysql://127.0.0.1/db", home, home + "/new/"} {
		if loc, err := Locate(arg); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("%q: %+v, %v", arg, loc, err)
		}
	}
}

func TestAMemoryInADatabaseHasNoFilesAndShowsNoPassword(t *testing.T) {
	useHome(t)
	const address = "postgres://app:s3cret@127.0.0.1:5432/agents#work"
	loc, err := Locate(address)
	if err != nil || loc.Name != "work" || !loc.Shared() || loc.Size() != nil || loc.BackupFolder() != "" || loc.SchemaFiles() != nil {
		t.Fatalf("%+v: %v", loc, err)
	}
	hint := loc.Explain(fault.Invalid("Run %s", fault.Command("check")))
	if !strings.Contains(hint, "postgres://app@127.0.0.1:5432/agents#work") {
		t.Errorf("the hint is %s", hint)
	}
	if shown := hint + loc.Argument() + Shown(address) + Shown("app:s3cret@127.0.0.1/agents"); strings.Contains(shown, "s3cret") {
		t.Errorf("the password is in %s", shown)
	}
}

func TestCheckTargetSparesTheMemorysOwnFiles(t *testing.T) {
	home := useHome(t)
	loc, err := Locate(home + "/m.duckdb")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"m.duckdb", "m.duckdb.wal", "m.duckdb.lock", "m.duckdb.token", "schema.yaml", "no folder/copy"} {
		if loc.CheckTarget(filepath.Join(home, name), true) == nil {
			t.Errorf("%s may be overwritten", name)
		}
	}
	if err := loc.CheckTarget(home+"/copy.duckdb", false); err != nil {
		t.Error(err)
	}
}
