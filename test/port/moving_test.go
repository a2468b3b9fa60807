package port

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

const twoEntities = `{"type":"entity","name":"Ana","entityType":"person","observations":["Likes tea"],"createdAt":"2025-02-03T10:00:00Z","version":2}
{"type":"entity","name":"Atlas","entityType":"project","observations":["Ships in May","Uses Go"]}
{"type":"relation","from":"Ana","to":"Atlas","relationType":"works_on"}
`

// follow runs the command that a message suggests, as a person would paste it into a shell.
func follow(u *harness.User, message string) string {
	u.T.Helper()
	start, end := strings.Index(message, "`loregraph "), strings.LastIndex(message, "`")
	if start < 0 {
		u.T.Fatalf("no command in %q", message)
	}
	shell := exec.Command(harness.Program(u.T, "sh", "install a POSIX shell"), "-c", message[start+1:end])
	shell.Dir, shell.Env = u.Dir, u.Command().Env
	shell.Env = append(shell.Env, "PATH="+filepath.Dir(u.Binary))
	out, err := shell.CombinedOutput()
	if err != nil {
		u.T.Fatalf("%s: %v\n%s", shell.Args[2], err, out)
	}
	return string(out)
}

func TestPrintedCommandsReachTheSameMemory(t *testing.T) {
	u := harness.NewUser(t)
	u.Write("old.jsonl", twoEntities)
	harness.Holds(t, u.Run("import", "old.jsonl").Stdout, "`loregraph undo 1` takes")
	for _, name := range []string{"u2", "./it's $HOME `x`/m.duckdb"} {
		follow(u, u.Run("import", "old.jsonl", "-m", name).Stdout)
		harness.Holds(t, u.Run("check", "-m", name).Stdout, "OK: 0 nodes")
	}
	u.Env = []string{"LOREGRAPH_MEMORY=u2"}
	harness.Holds(t, u.Run("embed", "status").Stdout, "`loregraph embed setup -m u2`")
	u.Refused("`loregraph approve -m memory`", "approve", "nothing", "-m", "memory")
	u.Env = nil
	harness.Holds(t, u.Run("check").Stdout, "OK: 2 nodes")

	harness.Must(t, os.WriteFile(u.File("u2"), []byte("damaged"), 0o600))
	u.Refused("`loregraph restore FILE -m u2`", "doctor")
	u.Start().Fails("unavailable", "`loregraph restore FILE -m u2`", "search", `{"query":"","memory":"u2"}`)
}

func TestACallThatStoresNothingCreatesNoMemory(t *testing.T) {
	u := harness.NewUser(t)
	u.Write("old.jsonl", twoEntities)
	u.Write("bad.jsonl", twoEntities+"broken\n")
	harness.Holds(t, u.Run("import", "old.jsonl", "--dry-run", "-m", "fresh").Stdout, "Would add 2 nodes")
	u.Refused("--strict", "import", "bad.jsonl", "--strict", "-m", "fresh")
	u.Refused("no file", "import", "absent.jsonl")
	u.Refused("not a DuckDB file", "restore", "old.jsonl", "-m", "fresh")
	u.Run("call", "search", `{"query":""}`, "-m", "fresh")
	if left, err := os.ReadDir(u.Home); err == nil {
		t.Errorf("the home folder holds %v", left)
	}
	c := u.Start()
	c.Fails("not_found", "ana", "update_node", `{"id":"ana","labels":"x","memory":"worc"}`)
	harness.Want(t, c.OK("add_node", `{"type":"note","memory":"work"}`), "change", "1")
	harness.Want(t, c.OK("list_memories", `{}`), "memories.#.name", `["memory","work"]`)
}

func TestEveryCommandCountsAlike(t *testing.T) {
	u := harness.NewUser(t)
	u.Write("old.jsonl", twoEntities)
	u.Run("import", "old.jsonl", "-m", "other")
	u.Run("backup", "b.duckdb", "-m", "other")
	for _, command := range []string{"import old.jsonl", "check", "dream --checkup", "export x.jsonl", "copy memory third", "restore b.duckdb -m fourth"} {
		harness.Holds(t, u.Run(strings.Fields(command)...).Stdout, "2 nodes, 1 edge and 3 facts")
	}
	harness.Want(t, u.Run("check", "--json").JSON(), "[nodes,edges,facts,fact_edges]", "[5,4,3,3]")
	harness.Want(t, u.Run("export", "-", "--format", "mcp-memory").JSON(), "observations", `["Likes tea"]`)
	harness.Holds(t, u.Run("undo").Stdout, "deleted 2 nodes, deleted 1 edge, deleted 3 facts")
}

func TestHabitsOfTheOriginalGetTheirRemedy(t *testing.T) {
	u := harness.NewUser(t)
	const settings = `{"database": ".var/work.duckdb"}`
	u.Write("config.json", settings)
	u.Refused("not a DuckDB file", "call", "add_node", `{"type":"note"}`, "-m", "./config.json")
	u.Refused("in no format", "import", "config.json")
	if left, err := os.ReadFile(filepath.Join(u.Dir, "config.json")); string(left) != settings {
		t.Errorf("the settings file holds %q: %v", left, err)
	}
	u.Write("notes.txt", "no database")
	u.Refused("not a DuckDB file", "check", "-m", "./notes.txt")
	u.Refused("not a DuckDB file", "doctor", "-m", "./notes.txt")
	if left, _ := os.ReadDir(u.Dir); len(left) != 2 {
		t.Errorf("the folder holds %v", left)
	}

	c := u.Start()
	c.Fails("invalid_argument", "unknown argument", "update_node", `{"id":"ana","merge_from":"bo"}`)

	u.Unpack(harness.Testdata("original-store/store.tar.gz"), "old server")
	harness.Holds(t, follow(u, u.Refused("memory.duckdb", "import", "old server", "-m", "moved").Stderr), "Added 8 nodes")
	u.Run("check", "-m", "moved")
}
