package http_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"loregraph/internal/rawjson"
	"loregraph/test/internal/harness"
)

func TestResources(t *testing.T) {
	s := serve(harness.NewUser(t))
	const ana = `{"type":"person","id":"ana","properties":{"name":"Ana Ruiz","n":9007199254740993}}`
	s.expect(201, "POST /api/v1/nodes", "\ufeff"+ana+"\r\n")
	s.refuses(409, "conflict", "POST /api/v1/nodes", ana)
	s.expect(201, "POST /api/v1/nodes", `{"id":"team/atlas","type":"project"}`)
	want(t, s.expect(200, "PATCH /api/v1/nodes/ana", `{"properties":{"m":1.00000000000000000001}}`).Result, "node.properties.[n,m]", "[9007199254740993,1.00000000000000000001]")

	const link = `{"type":"works_on","source_id":"ana","target_id":"team/atlas","properties":{"role":"lead"}}`
	edge := s.expect(201, "POST /api/v1/edges", link).header.Get("Location")
	want(t, s.expect(200, "POST /api/v1/edges", link).Result, "existing", "true")
	s.expect(200, "PATCH "+edge, `{"remove":["role"]}`)
	want(t, s.expect(200, "GET "+edge, "").Result, "edge.[target_id,properties]", `["team/atlas",{}]`)
	want(t, s.expect(200, "GET /api/v1/edges?source_id=ana", "").Result, "count", "1")
	want(t, s.expect(200, "GET /api/v1/nodes/team/atlas?include=edges,facts", "").Result, "[edges.#,facts.#]", "[1,0]")
	want(t, s.expect(200, "GET /api/v1/nodes?limit=1&offset=1", "").Result, "[count,has_more]", "[1,false]")
	want(t, s.expect(200, "GET /api/v1/nodes?type=project", "").Result, "nodes.#.id", `["team/atlas"]`)
	want(t, s.expect(200, "GET /api/v1/search?q=ruiz", "").Result, "nodes.#.id", `["ana"]`)
	s.expect(200, "DELETE "+edge, "")
	s.refuses(404, "not_found", "GET "+edge, "")

	s.expect(200, "PATCH /api/v1/schema?dry_run=true", `{"yaml":"strict: true"}`)
	want(t, s.expect(200, "GET /api/v1/schema", "").Result, "revision", "0")
	s.expect(200, "PATCH /api/v1/schema", `{"yaml":"strict: true"}`)
	s.refuses(422, "schema_violation", "POST /api/v1/nodes", `{"type":"dragon"}`)

	for _, id := range []string{"notes/a.md", "https://example.com/a?b#c", "..", "a/../ana", "ana/", "50% ü", "<img src=x onerror=alert(1)>"} {
		quoted := string(rawjson.String(id))
		address := s.expect(201, "POST /api/v1/nodes", `{"type":"note","id":`+quoted+`}`).header.Get("Location")
		want(t, s.expect(200, "GET "+address, "").Result, "node.id", quoted)
		want(t, s.expect(200, "DELETE "+address, "").Result, "id", quoted)
	}

	for request, body := range map[string]string{
		"DELETE /api/v1/nodes/a/../ana": "", "DELETE /api/v1/nodes/ana?id=team/atlas": "", "PATCH /api/v1/nodes/ana": `{"id":"team/atlas"}`,
		"GET /api/v1/nodes?limit=many": "", "GET /api/v1/nodes?limt=1": "", "GET /api/v1/nodes?type=%zz": "", "GET /api/v1/search": "",
		"POST /api/v1/nodes": `{"type":`, "POST /api/v1/edges": `[]`, "GET /api/v1/status?memory=other": "",
	} {
		s.refuses(400, "invalid_argument", request, body)
	}
	s.refuses(413, "too_large", "POST /api/v1/nodes", strings.Repeat("[", 100_000))
	s.refuses(404, "not_found", "GET /api/v2/nodes", "")
	if allow := s.refuses(405, "method_not_allowed", "DELETE /api/v1/nodes", "").header.Get("Allow"); allow != "GET, POST" {
		t.Errorf("Allow: %s", allow)
	}
	s.expect(200, "GET /api/v1/nodes/ana", "")
}

func TestToolsAndTheirDocuments(t *testing.T) {
	s := serve(harness.NewUser(t), "--tools", "all,compat")
	doc, manual := s.expect(200, "GET /openapi.json", ""), s.expect(200, "GET /api-docs", "").body
	offered := toolsOf(s.connect("/mcp", sessionless, "test"))
	listed := 0
	for path := range doc.Get("paths").Map() {
		if name, ok := strings.CutPrefix(path, "/api/v1/tools/"); ok {
			listed++
			if offered[name] == nil || !strings.Contains(manual, path) {
				t.Errorf("%s is not a tool, or not in the manual", path)
			}
		}
	}
	if listed != len(offered) {
		t.Errorf("%d tools are described, and %d offered", listed, len(offered))
	}
	for _, link := range regexp.MustCompile(`(?:href|src)="([^#"][^"]*)"`).FindAllStringSubmatch(manual, -1) {
		if address, err := url.Parse(link[1]); err != nil || address.Host != "" {
			t.Fatalf("the manual reaches out to %s", link[1])
		}
		s.expect(200, "GET "+link[1], "")
	}
	s.expect(200, "POST /api/v1/tools/create_entities", `{"entities":[{"name":"Ana","entityType":"person","observations":[]}]}`)
	s.refuses(404, "not_found", "POST /api/v1/tools/add_observations", `{"observations":[{"entityName":"Bo","contents":["x"]}]}`)
	s.refuses(424, "not_set_up", "POST /api/v1/tools/ask", `{"question":"Who is Ana?"}`)

	for _, name := range []string{"restore", "purge", "import", "export", "backup", "check", "embed_setup", "status"} {
		s.refuses(404, "not_found", "POST /api/v1/tools/"+name, `{}`)
		s.refuses(400, "invalid_argument", "POST /api/v1/tools/batch", `{"ops":[{"tool":"`+name+`","args":{}}]}`)
		want(t, s.do("POST /mcp", toolCall("1", name, `{}`)).Result, "error.code", "-32602")
	}
}

func TestOtherMemories(t *testing.T) {
	s := serve(harness.NewUser(t), "--memories=home")
	s.expect(201, "POST /api/v1/nodes?memory=home", `{"id":"cat","type":"note"}`)
	s.expect(200, "GET /api/v1/nodes/cat?memory=home", "")
	s.refuses(404, "not_found", "GET /api/v1/nodes/cat", "")
	s.refuses(404, "not_found", "POST /api/v1/nodes?memory=third", `{"type":"note"}`)
	want(t, s.expect(200, "GET /api/v1/status?memory=home", "").Result, "[memory.name,counts.nodes]", `["home",1]`)
}
