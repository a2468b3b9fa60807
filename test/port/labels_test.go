package port

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/test/internal/harness"
)

// originalFile writes a file as mcp-memory-graphdb does, with a node for each text of labels, a day apart.
func originalFile(t *testing.T, labels ...string) string {
	path := filepath.Join(t.TempDir(), "memory.duckdb")
	db, err := sql.Open("duckdb", path)
	harness.Must(t, err)
	statements := `CREATE TABLE nodes (id VARCHAR PRIMARY KEY, type VARCHAR, labels VARCHAR, properties JSON, created_at TIMESTAMPTZ, updated_at TIMESTAMPTZ);
		CREATE TABLE edges (id VARCHAR PRIMARY KEY, type VARCHAR, source_id VARCHAR, target_id VARCHAR, properties JSON, created_at TIMESTAMPTZ);`
	for i, text := range labels {
		statements += fmt.Sprintf(`INSERT INTO nodes VALUES ('n%d', 'note', '%s', '{"name":"Note %[1]d"}', '2024-01-1%[1]d 00:00:00Z', '2024-01-1%[1]d 00:00:00Z');`, i, text)
	}
	_, err = db.Exec(statements)
	harness.Must(t, err)
	harness.Must(t, db.Close())
	return path
}

func (s store) labels() string {
	return strings.Join(lists.Map(s.state().Graph.SortedNodes(), func(n *graph.Node) string { return n.Labels }), "|")
}

func TestTheOriginalsLabels(t *testing.T) {
	for name, c := range map[string]struct{ stored, want string }{
		"later":        {"ai duckdb|work|", "ai,duckdb|work|"},
		"earlier":      {"team lead|work,big plan|a,b|Pinned work", "team lead|work,big plan|a,b|Pinned,work"},
		"used by both": {"work,big plan|a b|c d e", "work,big plan|a,b|c,d,e"},
	} {
		s := open(t)
		s.ok("import", at(originalFile(t, strings.Split(c.stored, "|")...)))
		if got := s.labels(); got != c.want {
			t.Errorf("%s: the labels are %s", name, got)
		}
	}
}

func TestTheOriginalsLabelsInPlace(t *testing.T) {
	t.Parallel()
	u, path := harness.NewUser(t), originalFile(t, "pinned work")
	harness.Holds(t, u.Run("brief", "-m", path).Stdout, "Pinned:\n- Note 0")
	u.Run("call", "add_node", `{"id":"own","type":"note","labels":"on call"}`, "-m", path)
	u.Run("check", "-m", path)
	s := open(t)
	s.ok("import", at(path))
	if got := s.labels(); got != "pinned,work|on call" {
		t.Errorf("the labels are %s", got)
	}
}

func TestLabelsThatWereImportedAsOneAreSeparated(t *testing.T) {
	s, path := open(t), originalFile(t, "pinned work")
	s.load("earlier.jsonl", `{"kind":"node","id":"n0","type":"note","labels":"pinned work,my own","properties":{"name":"Note 0"},"created_at":"2024-01-10T00:00:00Z"}`)
	harness.Want(t, s.ok("import", at(path)), "[nodes,updated]", "[0,1]")
	if n := s.state().Graph.Node("n0"); n.Labels != "pinned,work,my own" || n.UpdatedAt != n.CreatedAt {
		t.Errorf("the node is %+v", n)
	}
	harness.Want(t, s.ok("import", at(path)), "change", "")
}
