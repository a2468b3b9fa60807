package port

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"loregraph/test/internal/harness"
)

// cappedServer starts an agent's server with 3 GB of address space, and lets it own the memory.
func cappedServer(t *testing.T, u *harness.User) *harness.Client {
	cmd := u.Command()
	cmd.Path = "/bin/sh"
	cmd.Args = []string{"sh", "-c", `ulimit -v 3000000 && exec "$0"`, u.Binary}
	agent := harness.Connect(t, cmd, harness.Options{})
	agent.OK("add_node", `{"id":"ana","type":"person"}`)
	return agent
}

func TestServerOutlivesWhatIsTooLargeToRead(t *testing.T) {
	u := harness.NewUser(t)
	agent := cappedServer(t, u)
	const size = 400 << 20
	sparse(u, "own.jsonl", `{"kind":"loregraph"}`+"\n", size)
	sparse(u, "official.jsonl", clean, size)
	sparse(u, "table.csv", "id,name\n", size)
	sparse(u, "tables/edges.csv", "source,target\n", size)
	sparse(u, "bm/memory.jsonl", `{"type":"_bm_gm"}`+"\n", size)
	sparse(u, "note.md", "text", size)
	sparse(u, "logged.duckdb.wal", "", size)
	u.Write("logged.duckdb", "")
	for i := range 25 {
		sparse(u, fmt.Sprintf("vault/%d.md", i), "", size/25)
	}
	for _, path := range []string{"own.jsonl", "official.jsonl", "table.csv", "tables", "bm", "logged.duckdb", "vault"} {
		u.Refused("limit of 256 MiB", "import", path, "--dry-run")
	}
	u.Refused("16 MiB at most", "import", "note.md")
	u.Refused("limit of 1 MiB", "schema", "apply", "note.md")
	u.Refused("limit of 1 MiB", "schema", "apply", "/dev/zero")

	// These are within the fixed limits, or have them lifted, but would not fit in the server.
	u.Write("tiny.csv", "name\n"+numbered("%d\n", 999_000))
	u.Write("wide.csv", "name"+strings.Repeat(",h", 16_000)+"\n"+strings.Repeat("a"+strings.Repeat(",", 16_000)+"\n", 2000))
	originalStore(t, filepath.Join(u.Dir, "packed.duckdb"), "SELECT range::TEXT, repeat('a', 2000) FROM range(100000)")
	sparse(u, "huge.csv", "id,name\n", 10<<30)
	for _, path := range []string{"tiny.csv", "wide.csv", "packed.duckdb", "huge.csv"} {
		u.Refused("limit of memory", "import", path, "--large")
	}

	harness.Must(t, os.Mkdir(filepath.Join(u.Dir, "piped"), 0o700))
	harness.Must(t, syscall.Mkfifo(filepath.Join(u.Dir, "piped", "nodes.csv"), 0o600))
	harness.Must(t, os.Mkdir(filepath.Join(u.Dir, "endless"), 0o700))
	harness.Must(t, os.Symlink("/dev/zero", filepath.Join(u.Dir, "endless", "memory.jsonl")))
	u.Refused("not an ordinary file", "import", "piped")
	u.Refused("not an ordinary file", "import", "endless", "--format", "mcp-memory")
	u.Refused("no Markdown notes", "import", "endless")
	u.Refused("neither a file nor a folder", "import", "/dev/zero")

	u.Write("fits.csv", "name\n"+numbered("%d\n", 3000))
	counts(t, u.Run("import", "fits.csv", "--json").JSON(), "[3000,0,0,[]]")
	agent.OK("get_node", `{"id":"2999"}`)
}

func TestADuckDBFileIsRefusedBeforeItsTextIsRead(t *testing.T) {
	u := harness.NewUser(t)
	agent := cappedServer(t, u)
	peak := func() (bytes int) {
		_, line, _ := strings.Cut(read(t, fmt.Sprintf("/proc/%d/status", agent.Cmd.Process.Pid)), "VmHWM:")
		var kilobytes int
		_, err := fmt.Sscan(line, &kilobytes)
		harness.Must(t, err)
		return kilobytes << 10
	}
	const size = 200 << 20
	long := fmt.Sprintf("SELECT range::TEXT, range || repeat('a', %d) FROM range(1000)", size/1000)
	originalStore(t, filepath.Join(u.Dir, "packed.duckdb"), long)
	originalStore(t, filepath.Join(u.Dir, "plain.duckdb")+"?force_compression=uncompressed", long)
	before := peak()
	for _, path := range []string{"packed.duckdb", "plain.duckdb"} {
		u.Refused("limit of memory", "import", path, "--dry-run")
		if grown := peak() - before; grown > size/4 {
			t.Errorf("refusing %s took %d MiB", path, grown>>20)
		}
	}
}
