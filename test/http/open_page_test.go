//go:build unix

package http_test

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

// atLink returns a caller of the page that a link leads to, not yet signed in.
func atLink(t *testing.T, link string) (server, *url.URL) {
	address, err := url.Parse(link)
	must(t, err)
	return serverAt(t, "http://"+address.Host), address
}

func TestAnAgentOpensThePageAndNeverSeesTheLink(t *testing.T) {
	u := harness.NewUser(t)
	opened := u.StandInBrowser("echo \"$1\"; echo \"$1\" >&2")
	u.Run("call", "add_node", `{"id":"a b/$(c)","type":"note"}`, "-m", "diary")
	agent := u.Start("work", "--memories=diary")
	agent.Fails("not_found", "no page was opened", "open_page", `{"id":"nobody"}`)
	agent.Fails("not_found", "no memory", "open_page", `{"memory":"secret"}`)
	agent.Fails("invalid_argument", "review", "open_page", `{"view":"signin"}`)
	if _, err := os.Stat(filepath.Join(u.Home, ".page")); err == nil {
		t.Error("the page was started before it was needed")
	}
	reply := agent.OK("open_page", `{"id":"a b/$(c)","memory":"diary"}`)
	eventually(t, "the browser has a link", func() bool { return len(opened()) == 1 })
	s, link := atLink(t, opened()[0])
	if link.Hostname() != "127.0.0.1" || link.EscapedFragment() != "item/a%20b%2F%24%28c%29?memory=diary" {
		t.Errorf("the link is %s", link)
	}
	for _, secret := range []string{link.Query().Get("code"), link.Host} {
		if strings.Contains(reply.Raw+agent.Stderr(), secret) {
			t.Errorf("the client has heard %s:\n%s\n%s", secret, reply.Raw, agent.Stderr())
		}
	}
	s.refuses(401, "unauthorized", "POST /api/v1/session", `{}`)
	s.refuses(401, "unauthorized", "POST /mcp", initialize)
	page := s.follow(link.String())
	want(t, page.expect(200, "GET /api/v1/session", "").Result, "[may_approve,opened_by]", `[true,"agent"]`)
	want(t, page.expect(200, "POST /api/v1/page/memories", "").Result, "names", `["work","diary"]`)

	// Another chat uses the page that runs, and brings it back at the same address once that has ended.
	other := u.Start("work", "--memories=diary")
	other.OK("open_page", `{"view":"review"}`)
	must(t, agent.Close())
	if conn, err := net.Dial("tcp", link.Host); err == nil {
		t.Errorf("the page outlived its server: %v", conn.Close())
	}
	other.OK("open_page", `{}`)
	other.OK("open_page", `{}`)
	other.Fails("conflict", "no more tabs", "open_page", `{}`)
	eventually(t, "the browser has four links", func() bool { return len(opened()) == 4 })
	for _, next := range opened() {
		harness.Holds(t, next, link.Host)
	}
	page.client.CloseIdleConnections()
	page.mayOnly("write")

	u.Start("work", "--read-only").OK("open_page", `{}`)
	eventually(t, "the browser has five links", func() bool { return len(opened()) == 5 })
	s, link = atLink(t, opened()[4])
	page = s.follow(link.String())
	page.mayOnly("read")
	page.refuses(400, "invalid_argument", "POST /api/v1/page/upkeep_settings", `{"memory":"diary"}`)
}

func TestOpenPageSaysWhenItCannot(t *testing.T) {
	u := harness.NewUser(t)
	opened := u.StandInBrowser("exit 3")
	agent := u.Start("work", "--tools", "all")
	agent.Fails("unavailable", "no browser could be opened", "open_page", `{}`)
	s, link := atLink(t, opened()[0])
	s.follow(link.String()).mayOnly("none")

	agent.OK("set_world_state", `{"state":{"deploys":0}}`)
	agent.OK("register_skill", `{"name":"deploy","effect":[{"key":"deploys","op":"add","value":1}]}`)
	agent.OK("set_constraint", `{"kind":"gate","skill":"deploy","reason":"It costs money"}`)
	agent.Fails("conflict", "open_page", "apply_action", `{"skill":"deploy"}`)

	u.Refused("only on stdio", "call", "open_page")
	s = serve(u, "--tools", "all")
	s.refuses(404, "not_found", "POST /api/v1/tools/open_page", "")
	remote := s.connect("/mcp", withSessions, "remote")
	if toolsOf(remote)["open_page"] != nil || strings.Contains(remote.InitializeResult().Instructions, "open_page") {
		t.Error("open_page is offered over HTTP")
	}
}
