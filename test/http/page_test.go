package http_test

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func TestCookie(t *testing.T) {
	s := serve(userWithTokens(t), "--tools", "core")
	const state = "[signed_in,rights,token_required]"
	want(t, s.expect(200, "GET /api/v1/session", "").Result, state, `[false,"none",true]`)
	s.refuses(401, "unauthorized", "POST /api/v1/session", `{"token":"wrong"}`)
	s.refuses(401, "unauthorized", "POST /api/v1/session", `{}`)
	signedIn := s.expect(200, "POST /api/v1/session", `{"token":"`+writeToken+`"}`)
	if c := signedIn.header.Get("Set-Cookie"); !strings.Contains(c, "HttpOnly") || !strings.Contains(c, "SameSite=Strict") || strings.Contains(c, writeToken) {
		t.Errorf("the cookie is %s", c)
	}
	page, other := s.withCookie(signedIn), s.signIn(writeToken)
	want(t, page.expect(200, "GET /api/v1/session", "").Result, state, `[true,"write",true]`)
	page.with("Origin", "http://other.example").refuses(403, "forbidden", "POST /api/v1/nodes", `{"type":"note"}`)
	page.refuses(401, "unauthorized", "POST /mcp", initialize)

	page.with("Origin", s.url).expect(201, "POST /api/v1/nodes", `{"id":"mine","type":"note"}`)
	other.expect(201, "POST /api/v1/nodes", `{"id":"theirs","type":"note"}`)
	page.expect(200, "POST /api/v1/tools/undo", "")
	want(t, page.expect(200, "GET /api/v1/nodes", "").Result, "nodes.#.id", `["theirs"]`)

	// Outside the page's own routes, a cookie is only another way to show a token.
	page.expect(201, "POST /api/v1/nodes", `{"id":"long","type":"note","properties":{"text":"`+strings.Repeat("word ", 30_000)+`"}}`)
	if byCookie, byToken := page.do("GET /api/v1/nodes/long", "").body, s.as(writeToken).do("GET /api/v1/nodes/long", "").body; len(byCookie) > 60_000 || len(byToken) > 60_000 {
		t.Errorf("a reply has %d bytes with a cookie, and %d with a token", len(byCookie), len(byToken))
	}

	next := page.stream("/api/v1/events")
	next()
	page.expect(200, "DELETE /api/v1/session", "")
	page.refuses(401, "unauthorized", "GET /api/v1/nodes", "")
	if event := next(); event != "" {
		t.Errorf("the stream outlived its sign-in: %s", event)
	}
}

func TestUILinkWorksOnce(t *testing.T) {
	if taken, err := net.Listen("tcp", "127.0.0.1:3030"); err == nil {
		defer taken.Close()
	}
	u := harness.NewUser(t)
	u.Refused("there is no memory", "ui", "absent", "--no-open")
	s := start(u, "ui", "--no-open")
	link := strings.TrimSpace(strings.TrimPrefix(s.Printed, s.url))
	_, code, _ := strings.Cut(link, "=")
	s.refuses(401, "unauthorized", "GET /api/v1/nodes", "")
	s.with("Cookie", "loregraph_"+s.url[strings.LastIndex(s.url, ":")+1:]+"="+code).refuses(401, "unauthorized", "GET /api/v1/nodes", "")
	s.withCookie(s.expect(303, "GET "+link, "")).expect(201, "POST /api/v1/nodes", `{"type":"note"}`)
	if again := s.expect(303, "GET "+link, "").header; again.Get("Set-Cookie") != "" || again.Get("Location") != "/?signin=expired" {
		t.Errorf("the link worked twice: %v", again)
	}
}

func TestEventsFollowEveryOwner(t *testing.T) {
	u := harness.NewUser(t)
	owner := u.Start("work")
	owner.OK("add_node", `{"type":"note"}`)
	s := serve(u)
	next := s.stream("/api/v1/events")
	hear := func(change int64) {
		t.Helper()
		for event := next(); gjson.Get(event, "change").Int() != change; event = next() {
			if event == "" {
				t.Fatalf("the stream ended before change %d", change)
			}
		}
	}
	hear(1)
	want(t, s.expect(200, "GET /api/v1/status", "").Result, "owner.pid", fmt.Sprint(owner.Cmd.Process.Pid))
	owner.OK("add_node", `{"type":"note"}`)
	hear(2)
	must(t, owner.Cmd.Process.Kill())
	s.expect(201, "POST /api/v1/nodes", `{"type":"note"}`)
	hear(3)
	want(t, s.expect(200, "GET /api/v1/status", "").Result, "owner.pid", fmt.Sprint(s.Cmd.Process.Pid))
	u.Run("call", "add_node", `{"type":"note"}`, "-m", "work")
	hear(4)
}

func TestStatusBackupsMetricsAndLog(t *testing.T) {
	u := userWithTokens(t)
	u.Env = append(u.Env, "OPENAI_API_KEY=a-token-of-a-service")
	s := serve(u, "--json", "--allow", u.Dir)
	seed(s.as(writeToken).with("X-MCP-Client", "loader"))
	backup := s.as(writeToken).expect(200, "POST /api/v1/backups", "").Get("path")
	status := s.as(readToken).expect(200, "GET /api/v1/status", "")
	want(t, status.Result, "[rights,memory.name,counts,settings.token,embeddings.success]", `["read","work",{"nodes":3,"edges":2,"changes":1},true,true]`)
	want(t, status.Result, `[backups.#,clients.#.name,recent_clients.#.name,tools.#(=="undo")#]`, `[1,["rest","loader"],["loader"],[]]`)
	for _, body := range []string{status.body, s.signIn(readToken).expect(200, "GET /api/v1/status", "").body} {
		if strings.Contains(body, u.Dir) || strings.Contains(body, `"127.0.0.1"`) {
			t.Errorf("the read token sees a path or a client's address: %s", body)
		}
	}
	want(t, s.as(writeToken).expect(200, "GET /api/v1/status", "").Result, "[backups.0.path,clients.0.address]", `[`+backup.Raw+`,"127.0.0.1"]`)
	want(t, u.Run("restore", backup.Str, "-m", "copy", "--json").JSON(), "nodes", "3")

	s.as(readToken).with("X-MCP-Client", "private").do("GET /api/v1/nodes/private?x=private", "")
	s.do("PRIVATE /private", "")
	metrics := s.as(readToken).expect(200, "GET /metrics", "").body
	for _, line := range []string{
		"loregraph_nodes 3", "loregraph_memory_up 1", `loregraph_tool_calls_total{outcome="ok",tool="batch"} 1`,
		`loregraph_http_requests_total{route="GET /api/v1/nodes/{id...}",status="400"} 1`,
	} {
		if !strings.Contains(metrics, line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	s.stop()
	if all := strings.ToLower(metrics) + s.Log() + status.body; strings.Contains(all, "private") || strings.Contains(all, "a-token") {
		t.Errorf("a request's text or a secret shows in:\n%s", all)
	}
	for line := range strings.Lines(s.Log()) {
		if !gjson.Valid(line) {
			t.Errorf("not JSON: %s", line)
		}
	}
}

func TestHealthFollowsTheMemory(t *testing.T) {
	u := harness.NewUser(t)
	u.Write(u.File("work"), strings.Repeat("not a database", 1000))
	s := serve(u)
	if r := s.refuses(503, "unavailable", "GET /healthz", ""); strings.Contains(r.body, u.Home) {
		t.Errorf("anyone can learn a path: %s", r.body)
	}
	u.Run("call", "add_node", `{"type":"note"}`, "-m", "sound")
	must(t, os.Rename(u.File("sound"), u.File("work")))
	s.expect(200, "GET /healthz", "")
}
