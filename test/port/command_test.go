package port

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestOriginalStoreTravelsUntouched(t *testing.T) {
	u := harness.NewUser(t)
	folder := u.Unpack(harness.Testdata("original-store/store.tar.gz"), "old")
	path := filepath.Join(folder, "memory.duckdb")
	before := u.Read(path)
	counts(t, u.Run("import", "old/memory.duckdb", "--json", "-m", "first").JSON(), `[8,6,0,[]]`)
	if entries, _ := os.ReadDir(folder); len(entries) != 2 || u.Read(path) != before {
		t.Errorf("the import changed its source: %v", entries)
	}
	u.Run("export", "first.jsonl", "-m", "first")
	u.Run("import", "first.jsonl", "-m", "second")
	want := u.Run("export", "-", "-m", path).Stdout
	if got := u.Run("export", "-", "-m", "second").Stdout; got != want || strings.Count(got, "\n") != 15 || !strings.Contains(got, `"revision: 1\n`) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestLiveMemories(t *testing.T) {
	u := harness.NewUser(t)
	work, home := u.Start("work"), u.Start("home")
	work.OK("add_node", `{"id":"ana","type":"person"}`)
	home.OK("get_schema", `{}`)
	counts(t, u.Run("import", u.File("work"), "-m", "home", "--json").JSON(), `[1,0,0,[]]`)
	home.OK("get_node", `{"id":"ana"}`)
	u.Refused("own file", "import", u.File("work"), "-m", "work")

	u.Run("export", "out.graphml", "-m", "work")
	if !strings.Contains(u.Read("out.graphml"), `<node id="ana">`) {
		t.Error("the extension did not choose the format")
	}
	harness.Want(t, u.Run("export", "-", "--format", "mcp-memory", "-m", "work").JSON(), "name", `"ana"`)
	u.Refused("several files", "export", "-", "--format", "csv", "-m", "work")
	u.Refused("no memory", "export", "x.jsonl", "-m", "absent")

	u.Write("bad.jsonl", clean+strings.Repeat("broken\n", 10_005))
	out := u.Run("import", "bad.jsonl", "-m", "work").Stdout
	for _, want := range []string{"Skipped line 10003:", "Skipped 5 more", "Added 2 nodes, 1 edge and 1 fact; 0 merged, 10005 skipped."} {
		if !strings.Contains(out, want) {
			t.Errorf("want %q at the end of %q", want, out[len(out)-300:])
		}
	}
}
