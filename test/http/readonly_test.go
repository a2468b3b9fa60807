package http_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	_ "github.com/duckdb/duckdb-go/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// dump returns every row of every table of a memory that nobody has open.
func dump(t *testing.T, path string) map[string]string {
	db, err := sql.Open("duckdb", path+"?access_mode=read_only")
	must(t, err)
	defer db.Close()
	var names string
	must(t, db.QueryRow(`SELECT string_agg(table_name, ' ') FROM duckdb_tables()`).Scan(&names))
	tables := map[string]string{}
	for name := range strings.FieldsSeq(names) {
		var rows sql.NullString
		must(t, db.QueryRow(`SELECT string_agg(r::VARCHAR, chr(10) ORDER BY r::VARCHAR) FROM `+name+` r`).Scan(&rows))
		tables[name] = rows.String
	}
	return tables
}

func seed(s server) {
	s.expect(200, "POST /api/v1/tools/batch", `{"ops":[
		{"tool":"add_node","args":{"id":"ana","type":"person","properties":{"name":"Ana"}}},
		{"tool":"add_node","args":{"id":"atlas","type":"project","properties":{"name":"Atlas"}}},
		{"tool":"add_edge","args":{"id":"ana-atlas","type":"works_on","source_id":"ana","target_id":"atlas"}},
		{"tool":"remember","args":{"text":"Ana leads Atlas","about":["ana"]}}]}`)
}

// attempts are arguments to try a tool with: its own example, and some that suit many.
func attempts(tool *mcp.Tool) []string {
	list := []string{`{}`, `{"id":"ana"}`, `{"query":"Ana"}`, `{"change":1}`, `{"ops":[{"tool":"delete_node","args":{"id":"ana"}}]}`}
	if _, example, ok := strings.Cut(tool.Description, "Example: "); ok {
		example = gjson.Get("["+example+"]", "0").Raw
		if gjson.Valid(example) {
			list = append(list, example)
		}
	}
	return list
}

func sweepMCP(c *harness.Client, inventory map[string]*mcp.Tool) {
	for name, tool := range inventory {
		for _, arguments := range attempts(tool) {
			result, err := c.CallTool(context.Background(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
			if !tool.Annotations.ReadOnlyHint && (err != nil || !result.IsError || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, "read-only")) {
				c.T.Errorf("%s %s was not refused as a write: %v", name, arguments, err)
			}
		}
	}
	c.OK("get_node", `{"id":"ana"}`)
	must(c.T, c.Close())
}

// sweepREST tries every operation of the OpenAPI document, and returns the writes that were not refused.
func sweepREST(s server, inventory map[string]*mcp.Tool) (allowed []string) {
	paths := s.expect(200, "GET /openapi.json", "").Get("paths").Map()
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if path == "/api/v1/events" || path == "/api/v1/session" {
			continue
		}
		address := strings.NewReplacer("nodes/{id}", "nodes/ana", "edges/{id}", "edges/ana-atlas", "v1/search", "v1/search?query=Ana").Replace(path)
		for method := range paths[path].Map() {
			request, bodies, writes := strings.ToUpper(method)+" "+address, []string{""}, method != "get"
			if tool := inventory[strings.TrimPrefix(path, "/api/v1/tools/")]; tool != nil {
				bodies = attempts(tool)
				writes = !tool.Annotations.ReadOnlyHint
			}
			for _, body := range bodies {
				if r := s.do(request, body); writes && (r.status != 403 || r.Get("error.code").Str != "read_only") {
					allowed = append(allowed, request)
				}
			}
		}
	}
	return allowed
}

func TestReadOnlyChangesNothing(t *testing.T) {
	u := userWithTokens(t)
	all := []string{"--tools", "all,compat", "--quiet"}
	s := serve(u, all...)
	seed(s.as(writeToken))
	inventory := toolsOf(s.as(writeToken).connect("/mcp", sessionless, "test"))
	s.stop()
	before := dump(t, u.File("work"))

	sweep := func(s server, token string) {
		for _, route := range []string{"/mcp", "/mcp/maintenance", "/mcp/readonly", "/mcp/sse"} {
			sweepMCP(s.as(token).connect(route, withSessions, "test"), inventory)
		}
		sweepMCP(s.as(token).connect("/mcp", sessionless, "test"), inventory)
		for _, caller := range []server{s.as(token), s.signIn(token)} {
			if allowed := sweepREST(caller, inventory); len(allowed) > 0 {
				t.Errorf("not refused: %v", allowed)
			}
		}
	}
	s = serve(u, all...)
	sweep(s, readToken)
	sweepMCP(s.as(writeToken).connect("/mcp/readonly", withSessions, "test"), inventory)
	sweepMCP(s.as(writeToken).connect("/mcp/readonly", sessionless, "test"), inventory)
	s.stop()
	s = serve(u, append(all, "--read-only")...)
	sweep(s, writeToken)
	s.stop()
	for table, rows := range dump(t, u.File("work")) {
		if rows != before[table] {
			t.Errorf("the table %s changed from\n%s\nto\n%s", table, before[table], rows)
		}
	}

	// The same sweep with rights must show in both, or the comparison proves nothing.
	s = serve(u, all...)
	writer := s.as(writeToken)
	writer.expect(200, "POST /api/v1/tools/set_context", `{"id":"atlas"}`)
	sweepREST(writer, inventory)
	s.stop()
	after := dump(t, u.File("work"))
	for _, table := range []string{"journal", "extras"} {
		if after[table] == before[table] {
			t.Errorf("a writer left the table %s as it was; the tables are %v", table, slices.Collect(maps.Keys(after)))
		}
	}
}
