package port

import (
	"cmp"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"loregraph/internal/graph"
	"loregraph/test/internal/harness"
)

func filled(t *testing.T) (store, *graph.Graph) {
	s := open(t)
	fill(s, 7)
	return s, s.state().Graph
}

func TestOfficialServerLoadsTheExport(t *testing.T) {
	program := harness.Tool(t, cmp.Or(os.Getenv("LOREGRAPH_TEST_OFFICIAL"), "mcp-server-memory"))
	s, _ := filled(t)
	s.ok("batch", `{"ops":[
		{"tool":"add_node","args":{"id":"p1","type":"project","properties":{"name":"Zebra","stars":5}}},
		{"tool":"add_node","args":{"id":"p2","type":"person","properties":{"name":"Zebra keeper"}}},
		{"tool":"add_edge","args":{"type":"works_on","source_id":"p2","target_id":"p1"}},
		{"tool":"add_edge","args":{"type":"knows","source_id":"p2","target_id":"p1","valid_to":"2020-01-01"}},
		{"tool":"remember","args":{"text":"Port 5432","key":"port","about":["p1"]}},
		{"tool":"remember","args":{"text":"Port 6543","key":"port","about":["p1"]}},
		{"tool":"remember","args":{"text":"A zebra has stripes"}}]}`)
	cmd := exec.Command(program)
	cmd.Env = append(os.Environ(), "MEMORY_FILE_PATH="+s.export("mcp-memory"))
	c := harness.Connect(t, cmd, harness.Options{Protocol: "2025-06-18"})
	var found gjson.Result
	for _, query := range []string{"", "zebra"} { // the server checks all that it returns against its own schema
		result, err := c.CallTool(t.Context(), &mcp.CallToolParams{Name: "search_nodes", Arguments: json.RawMessage(`{"query":"` + query + `"}`)})
		if err != nil || result.IsError {
			t.Fatalf("%v, %+v", err, result)
		}
		found = gjson.Parse(result.Content[0].(*mcp.TextContent).Text)
	}
	harness.Want(t, found, "entities.#.name", `["Zebra","Zebra keeper","General facts"]`)
	harness.Want(t, found, "entities.0.observations", `["stars: 5","Port 6543"]`)
	harness.Want(t, found, "relations", `[{"from":"Zebra keeper","to":"Zebra","relationType":"works_on"}]`)
}

func TestGraphMLIsSound(t *testing.T) {
	s, g := filled(t)
	type item struct {
		ID     string `xml:"id,attr"`
		Source string `xml:"source,attr"`
		Target string `xml:"target,attr"`
	}
	var doc struct {
		Nodes []item `xml:"graph>node"`
		Edges []item `xml:"graph>edge"`
	}
	if err := xml.Unmarshal([]byte(read(t, s.export("graphml"))), &doc); err != nil {
		t.Fatal(err)
	}
	ids := map[string]bool{}
	for _, n := range doc.Nodes {
		ids[n.ID] = true
	}
	if len(ids) != g.NodeCount()+1 || len(doc.Edges) != g.EdgeCount() || !ids["gone"] || !ids["cr\r\nlf\r"] {
		t.Errorf("%d distinct nodes and %d edges, want %d and %d", len(ids), len(doc.Edges), g.NodeCount()+1, g.EdgeCount())
	}
	if i := slices.IndexFunc(doc.Edges, func(e item) bool { return !ids[e.Source] || !ids[e.Target] }); i >= 0 {
		t.Errorf("%+v has a loose end", doc.Edges[i])
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	s, g := filled(t)
	folder := s.export("csv")
	for name, want := range map[string]int{"nodes.csv": g.NodeCount(), "edges.csv": g.EdgeCount()} {
		rows, err := csv.NewReader(strings.NewReader(read(t, folder, name))).ReadAll()
		if err != nil || len(rows) != want+1 {
			t.Fatalf("%s: %d rows, %v", name, len(rows), err)
		}
		for _, cell := range slices.Concat(rows...) {
			if text := strings.TrimSpace(cell); text != "" && strings.ContainsAny(text[:1], "=+-@") {
				t.Errorf("%s has the cell %q", name, cell)
			}
		}
	}
}

func TestParquetHoldsEveryRow(t *testing.T) {
	s, g := filled(t)
	folder := filepath.Join(t.TempDir(), "it's.parquet")
	s.ok("export", at(folder))
	db, err := sql.Open("duckdb", "")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	n := g.Node("東京🙂")
	var edges, matches int
	err = db.QueryRow(`SELECT (SELECT count(*) FROM read_parquet($1)), count(*) FROM read_parquet($2) WHERE id = $3 AND properties::VARCHAR = $4 AND epoch_us(created_at) = $5`,
		filepath.Join(folder, "edges.parquet"), filepath.Join(folder, "nodes.parquet"), n.ID, string(n.Properties), n.CreatedAt.Std().UnixMicro()).Scan(&edges, &matches)
	if err != nil || edges != g.EdgeCount() || matches != 1 {
		t.Errorf("%d edges of %d, %d matches, %v", edges, g.EdgeCount(), matches, err)
	}
	open(t).export("parquet") // no rows at all
}

func TestVaultSuitsEverySystem(t *testing.T) {
	s, g := filled(t)
	folder := s.export("markdown")
	unsafe := regexp.MustCompile(`(?i)[<>:"\\|?*#^\[\]\x00-\x1f]|(^|/)[. ]|[. ](/|$)|(^|/)(con|nul)(\.|/|$)`)
	notes, _ := filepath.Glob(filepath.Join(folder, "*", "*.md"))
	names, ids := map[string]bool{}, map[string]bool{}
	var links [][]string
	for _, path := range notes {
		name := strings.ToLower(norm.NFD.String(strings.TrimSuffix(filepath.Base(path), ".md")))
		if relative, _ := filepath.Rel(folder, path); unsafe.MatchString(filepath.ToSlash(relative)) || names[name] {
			t.Errorf("%q is unsafe or taken", relative)
		}
		names[name] = true
		matter, body, _ := strings.Cut(strings.TrimPrefix(read(t, path), "---\n"), "\n---\n")
		var fields struct{ ID, Type string }
		if err := yaml.Unmarshal([]byte(matter), &fields); err != nil || g.Node(fields.ID) == nil || g.Node(fields.ID).Type != fields.Type {
			t.Errorf("%s: %v in\n%s", path, err, matter)
		}
		ids[fields.ID] = true
		links = append(links, regexp.MustCompile(`\[\[(.*?)\]\]`).FindAllStringSubmatch(body, -1)...)
	}
	for _, n := range g.SortedNodes() {
		if n.Type != graph.Fact && !ids[n.ID] {
			t.Errorf("%q has no note", n.ID)
		}
	}
	if len(links) < 10 {
		t.Errorf("only %d links", len(links))
	}
	for _, link := range links {
		if !names[strings.ToLower(norm.NFD.String(link[1]))] {
			t.Errorf("%s leads nowhere", link[0])
		}
	}
}

func TestExportReplacesOnlyItsOwn(t *testing.T) {
	s := open(t)
	s.load("m.jsonl", clean)
	path := file(t, "out.jsonl", "old")
	s.ok("export", at(path, `"force":true`))
	if !strings.Contains(read(t, path), "Logroño") {
		t.Error("the file was not replaced")
	}
	own := s.Location().Path
	s.refuses("own files", "export", at(own, `"force":true`))
	s.refuses("own files", "export", at(filepath.Dir(own), `"format":"csv","force":true`))
	s.refuses("a memory's file", "export", at(file(t, "other.duckdb", "DUCK"), `"force":true`))
	s.refuses("is a file", "export", at(path, `"format":"csv"`))
	s.refuses("is a folder", "export", at(t.TempDir()))
	s.refuses("no folder", "export", at(filepath.Join(t.TempDir(), "a", "b")))
	s.refuses(`"graphml"`, "export", at(path, `"format":"graphxml"`))

	folder := filepath.Dir(file(t, "diary.md", "mine"))
	s.refuses("not an earlier export", "export", at(folder, `"format":"markdown"`))
	s.ok("export", at(folder, `"format":"markdown","force":true`))
	if note := read(t, folder, "person", "Ana.md"); !strings.Contains(note, "- Vive en Logroño") || !strings.Contains(note, "- works_on [[Atlas]]") {
		t.Errorf("the note is\n%s", note)
	}
	s.ok("delete_node", `{"id":"Atlas"}`)
	s.ok("export", at(folder, `"format":"markdown"`))
	if left, _ := filepath.Glob(filepath.Join(folder, "*")); len(left) != 3 || read(t, folder, "diary.md") != "mine" {
		t.Errorf("want the manifest, the diary and the people; got %v", left)
	}
	if err := os.WriteFile(filepath.Join(folder, "nodes.csv"), []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.refuses("--force", "export", at(folder, `"format":"csv"`))
}
