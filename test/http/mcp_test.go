package http_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func TestEveryRouteAndProtocol(t *testing.T) {
	s := serve(userWithTokens(t), "--tools", "core").as(writeToken)
	s.expect(201, "POST /api/v1/nodes", `{"id":"ana","type":"person","properties":{"n":9007199254740993}}`)
	for _, route := range []string{"/mcp", "/mcp/readonly", "/mcp/maintenance", "/mcp/sse"} {
		for _, protocol := range []string{"2024-11-05", "2025-03-26", "2025-06-18", withSessions, sessionless} {
			name := route + " " + protocol
			c := s.connect(route, protocol, name)
			if got := c.InitializeResult().ProtocolVersion; got != protocol {
				t.Errorf("%s: agreed on %s", name, got)
			}
			offered := toolsOf(c)
			if (offered["add_node"] != nil) != (route != "/mcp/readonly") || (offered["history"] != nil) != (route == "/mcp/readonly" || route == "/mcp/maintenance") {
				t.Errorf("%s offers the wrong tools", name)
			}
			want(t, c.OK("get_node", `{"id":"ana"}`), "node.properties.n", "9007199254740993")
			_, err := c.ReadResource(context.Background(), &mcp.ReadResourceParams{URI: "loregraph://nodes/ana"})
			must(t, err)
			if route != "/mcp/readonly" {
				c.OK("add_node", `{"type":"note"}`)
				want(t, s.expect(200, "POST /api/v1/tools/history", "").Result, "changes.0.client", `"`+name+`"`)
			}
		}
	}
	s.stop()
}

func TestUndoIsPerWindow(t *testing.T) {
	s := serve(harness.NewUser(t))
	for _, c := range []struct{ route, protocol, secondName string }{
		{"/mcp", withSessions, "editor"}, {"/mcp/sse", "2024-11-05", "editor"}, {"/mcp", sessionless, "other"},
	} {
		first, second := s.connect(c.route, c.protocol, "editor"), s.connect(c.route, c.protocol, c.secondName)
		first.OK("add_node", `{"id":"first","type":"note"}`)
		second.OK("add_node", `{"id":"second","type":"note"}`)
		first.OK("undo", `{}`)
		want(t, first.OK("get_node", `{"ids":["first","second"]}`), "missing", `["first"]`)
		second.OK("undo", `{}`)
	}
}

func TestHeaderNamesClientAndContext(t *testing.T) {
	s := serve(harness.NewUser(t))
	ana := s.with("X-MCP-Client", "ana's laptop")
	c := ana.connect("/mcp", withSessions, "editor")
	c.OK("add_node", `{"id":"atlas","type":"project"}`)
	c.OK("set_context", `{"id":"atlas"}`)
	want(t, c.OK("history", `{}`), "changes.0.client", `"ana's laptop"`)
	want(t, ana.connect("/mcp/sse", "2024-11-05", "other").OK("set_context", `{}`), "context", `"atlas"`)
	want(t, ana.connect("/mcp", sessionless, "other").OK("set_context", `{}`), "context", `"atlas"`)
	want(t, s.connect("/mcp", withSessions, "editor").OK("set_context", `{}`), "context", "null")
	s.with("X-MCP-Client", strings.Repeat("x", 201)).refuses(400, "invalid_argument", "POST /mcp", initialize)
}

func TestSharedNameIsWarnedOfOnce(t *testing.T) {
	s := serve(harness.NewUser(t))
	warned := func(c *harness.Client) bool {
		return strings.Contains(c.OK("list_edges", `{}`).Get("warnings.0").Str, "X-MCP-Client")
	}
	for _, protocol := range []string{withSessions, sessionless} {
		named := s.with("X-MCP-Client", "twin "+protocol)
		gone := named.connect("/mcp", protocol, "editor")
		gone.OK("list_edges", `{}`)
		must(t, gone.Close())
		first := named.connect("/mcp", protocol, "editor")
		if warned(first) || strings.Contains(s.Log(), "twin "+protocol) {
			t.Errorf("%s: a client that came back was taken for two", protocol)
		}
		second := named.connect("/mcp", protocol, "terminal")
		early := warned(second)
		if !warned(first) || early == warned(second) || warned(first) || !strings.Contains(s.Log(), "twin "+protocol) {
			t.Errorf("%s: want one warning for each client, and one in the log", protocol)
		}
	}
}

func TestSessionKeepsItsRights(t *testing.T) {
	s := serve(userWithTokens(t))
	write := toolCall("1", "add_node", `{"type":"note"}`)
	reader, onReadRoute, writer := s.as(readToken).session("/mcp"), s.as(writeToken).session("/mcp/readonly"), s.as(writeToken).session("/mcp")
	reader.as(writeToken).refuses(403, "forbidden", "POST /mcp", write)
	onReadRoute.refuses(403, "forbidden", "POST /mcp", write)
	writer.refuses(403, "forbidden", "POST /mcp/readonly", write)
	writer.as(readToken).refuses(403, "forbidden", "POST /mcp", write)
	writer.as(readToken).refuses(403, "forbidden", "DELETE /mcp", "")
	writer.as("").refuses(401, "unauthorized", "POST /mcp", write)
	writer.refuses(403, "forbidden", "POST /mcp/sse?sessionid="+writer.headers.Get("Mcp-Session-Id"), write)
	s.as(readToken).refuses(403, "forbidden", "POST "+s.as(writeToken).stream("/mcp/sse")(), write)
	want(t, writer.expect(200, "POST /mcp", write).Result, "result.structuredContent.change", "1")
	writer.expect(204, "DELETE /mcp", "")
	writer.refuses(404, "not_found", "POST /mcp", write)
}

func TestIdleSessionsExpire(t *testing.T) {
	s := serve(harness.NewUser(t), "--idle", "1s")
	listening := s.with("X-MCP-Client", "listening").session("/mcp")
	listening.stream("/mcp")
	idle := s.session("/mcp")
	eventually(t, "only the client with a stream is left", func() bool {
		return s.do("GET /api/v1/status", "").Get("clients.#.name").Raw == `["listening"]`
	})
	idle.refuses(404, "not_found", "POST /mcp", toolCall("1", "list_edges", `{}`))
	listening.expect(200, "POST /mcp", toolCall("1", "list_edges", `{}`))
}

func TestSSEKeepsOrder(t *testing.T) {
	const calls = 40
	s := serve(harness.NewUser(t))
	next := s.stream("/mcp/sse")
	post := "POST " + next()
	s.expect(202, post, initialize)
	next()
	s.refuses(400, "invalid_argument", post, "{not json")
	for i := range calls {
		s.expect(202, post, toolCall(fmt.Sprint(i), "add_node", "{\n\"type\": \"note\"\r\n}"))
	}
	for i := range calls {
		want(t, gjson.Parse(next()), "[id,result.structuredContent.change]", fmt.Sprintf(`["%d",%d]`, i, i+1))
	}
}

func TestWithoutASessionUndoSparesAnotherAgentsWork(t *testing.T) {
	s := serve(harness.NewUser(t))
	first, second := s.connect("/mcp", sessionless, "editor"), s.connect("/mcp", sessionless, "editor")
	change := first.OK("add_node", `{"id":"first","type":"note"}`).Get("change").Raw
	second.OK("add_node", `{"id":"second","type":"note"}`)
	first.Fails("invalid_argument", "needs the number", "undo", `{}`)
	first.OK("undo", `{"change":%s}`, change)
	want(t, first.OK("get_node", `{"ids":["first","second"]}`), "missing", `["first"]`)

	named := s.with("X-MCP-Client", "script")
	for _, caller := range []server{s, s, named, named} {
		caller.expect(201, "POST /api/v1/nodes", `{"type":"note"}`)
	}
	want(t, s.expect(200, "POST /api/v1/tools/undo", "").Result, "undone", "5")
	want(t, named.expect(200, "POST /api/v1/tools/undo", "").Result, "undone", "7")
}
