package port

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/datastore/duckdb"
	"loregraph/test/internal/harness"
)

// numbered repeats a format that takes the number of the repeat.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// sparse makes a file that starts with the text, and takes no room on the disk.
func sparse(u *harness.User, path, text string, size int64) {
	harness.Must(u.T, os.Truncate(u.Write(path, text), size))
}

// originalStore makes a file of mcp-memory-graphdb with the nodes that a query gives ids and properties for.
func originalStore(t *testing.T, path, query string) string {
	db, err := sql.Open("duckdb", path)
	harness.Must(t, err)
	defer db.Close()
	_, err = db.Exec(`CREATE TABLE edges (id TEXT, type TEXT, source_id TEXT, target_id TEXT, properties TEXT, created_at TIMESTAMPTZ);
		CREATE TABLE nodes AS SELECT id, 'a' AS type, '' AS labels, properties, now() AS created_at, now() AS updated_at FROM (` + query + `) AS given(id, properties)`)
	harness.Must(t, err)
	return path
}

func TestInputPastALimitIsRefused(t *testing.T) {
	s := open(t)
	for _, c := range []struct{ name, text, want string }{
		{"a.csv", "name\n" + strings.Repeat("a\n", 1_000_001), "over the limit"},
		{"a.jsonl", clean + strings.Repeat("{}\n", 1_000_001), "over the limit"},
		{"a.jsonl", `{"type":"entity","name":"a","observations":[` + strings.Repeat(`"a",`, 500_000) + `"a"]}`, "over the limit"},
		{"a.csv", "name," + strings.Repeat("h", 500_000) + "\n" + strings.Repeat("a,b\n", 2000), "over the limit"},
		{"a.csv", "name" + strings.Repeat(",h", 16_384) + "\na", "16384 columns"},
		{"a.jsonl", numbered(`{"type":"entity","name":"a","k%d":1}`+"\n", 1002), "1000 lines that add"},
		{"a.csv", "name,type\n" + numbered("a,t%d\n", 10_001), "10000 different types"},
	} {
		s.refuses(c.want, "import", at(file(t, c.name, c.text)))
	}
	s.refuses("1000000 nodes and edges", "import", at(originalStore(t, filepath.Join(t.TempDir(), "a.duckdb"), "SELECT 'a', '{}' FROM range(1000001)")))
}

func TestOneNameOnManyLinesIsWithinTheLimits(t *testing.T) {
	report := open(t).load("a.csv", "name,visit\n"+numbered("Ana,%d\n", 1500))
	harness.Want(t, report, "[nodes,merged]", "[1,1499]")
}

func TestItemPastALimitIsSkipped(t *testing.T) {
	s := open(t)
	counts(t, s.load("a.csv", "name\na"+strings.Repeat(",", 16_384)+"\nb"), `[1,0,0,["line 2"]]`)

	folder := filepath.Dir(file(t, "top.md", "top"))
	deep := filepath.Join(folder, strings.Repeat("d/", 33))
	harness.Must(t, os.MkdirAll(deep, 0o700))
	write(t, filepath.Join(deep, "deep.md"), "deep")
	harness.Holds(t, s.ok("import", at(folder)).Get("skipped.0.reason").Str, "32 folders deep")
}

// Each line opens a quote that the next one closes, so that a row from any of them runs to the end.
func TestRowsThatRunOnAreSkipped(t *testing.T) {
	report := open(t).load("a.csv", "name,note\nb,c\n"+strings.Repeat(`a","a`+"\n", 50_000))
	harness.Want(t, report, "skipped_count", "50000")
}

func TestLargeLiftsTheLimitOfSize(t *testing.T) {
	u := harness.NewUser(t)
	sparse(u, "a.duckdb.wal", "", 257<<20)
	u.Write("a.duckdb", "this is no database")
	u.Refused("--large", "import", "a.duckdb")
	// With the flag, it gets as far as a look at the file.
	u.Refused("not a DuckDB file", "import", "a.duckdb", "--large")
}

func TestLongTextsWithinTheLimitsAreMeasured(t *testing.T) {
	const rows, each = 100, 500_000 // more than DuckDB may unpack at its first try
	query := fmt.Sprintf("SELECT 'x', repeat('a', %d) || (range + 100) FROM range(%d)", each-len("xa100"), rows)
	for _, options := range []string{"", "?force_compression=uncompressed"} {
		path := filepath.Join(t.TempDir(), "a.duckdb")
		originalStore(t, path+options, query)
		var measured int
		harness.Must(t, duckdb.MeasureFile(t.Context(), path, rows+1, func(_, bytes int) error {
			if bytes > rows*each {
				t.Errorf("an estimate of %d bytes is too high", bytes)
			}
			measured = bytes
			return nil
		}))
		if measured != rows*each {
			t.Errorf("measured %d bytes, want %d", measured, rows*each)
		}
	}
}
