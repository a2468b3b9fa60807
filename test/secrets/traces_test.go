// Package secrets tests that credentials are not stored, and that a purge leaves no trace.
package secrets

import (
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"

	"loregraph/test/internal/harness"
)

// traces returns the files under root that hold the text, in any letter case.
// DuckDB compresses strings, so a database's rows are searched as well as its
// bytes. No server may have one open.
func traces(t *testing.T, root, text string) []string {
	t.Helper()
	var paths []string
	harness.Must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		content := entry.Name() + string(data)
		if filepath.Ext(path) == ".duckdb" {
			content += rowsOf(t, path)
		}
		if strings.Contains(strings.ToLower(content), strings.ToLower(text)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// queryFile returns the one value that a query of a DuckDB file gives.
func queryFile(t *testing.T, path, query string) string {
	t.Helper()
	db, err := sql.Open("duckdb", path+"?access_mode=read_only")
	harness.Must(t, err)
	defer db.Close()
	var value sql.NullString
	harness.Must(t, db.QueryRow(query).Scan(&value))
	return value.String
}

func rowsOf(t *testing.T, path string) string {
	t.Helper()
	var selects []string
	for _, table := range strings.Fields(queryFile(t, path, `SELECT string_agg(table_name, ' ') FROM duckdb_tables()`)) {
		selects = append(selects, fmt.Sprintf(`SELECT t::VARCHAR AS line FROM %s t`, table))
	}
	return queryFile(t, path, `SELECT string_agg(line, chr(10)) FROM (`+strings.Join(selects, " UNION ALL ")+`)`)
}

func wantTraces(t *testing.T, root, text string) {
	t.Helper()
	if len(traces(t, root, text)) == 0 {
		t.Fatalf("%s can't be seen in the files, so its absence would prove nothing", text)
	}
}

func wantNoTrace(t *testing.T, root, text string) {
	t.Helper()
	if left := traces(t, root, text); len(left) > 0 {
		t.Errorf("%s is still in %v", text, left)
	}
}

// everyReply returns what the memory tells of its present and of each change.
func everyReply(c *harness.Client) string {
	latest := c.OK("history", `{"limit":1}`).Get("changes.0.change").Int()
	replies := c.OK("search", `{"query":"","limit":100,"include_obsolete":true}`).Raw + c.OK("list_edges", `{"limit":100}`).Raw + c.OK("get_schema", `{}`).Raw
	for change := int64(1); change <= latest; change++ {
		entry := c.OK("history", `{"change":%d,"limit":100}`, change)
		replies += entry.Raw + c.OK("search", `{"query":"","limit":100,"known_at":%s}`, entry.Get("changes.0.at").Raw).Raw
	}
	return replies
}

func purgeText(u *harness.User, text string, args ...string) harness.Result {
	u.T.Helper()
	r := u.Pipe(text+"\n", append([]string{"purge", "--text", "--yes"}, args...)...)
	if r.Code != 0 {
		u.T.Fatalf("purge --text: exit %d\n%s%s", r.Code, r.Stdout, r.Stderr)
	}
	return r
}
