package http_test

import (
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestThePageListsTheClientsOfEveryServer(t *testing.T) {
	for name, memoryOf := range map[string]func(*testing.T) string{
		"a file":     func(*testing.T) string { return "work" },
		"PostgreSQL": func(t *testing.T) string { return harness.StartPostgres(t).URL("work") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, memory := userWithTokens(t), memoryOf(t)
			u.Env = append(u.Env, "LOREGRAPH_HOOK_TIMEOUT=2m")
			folder := filepath.Dir(u.Write("atlas/README", ""))
			first := harness.Connect(t, u.Command(memory, "--project", folder), harness.Options{Name: "editor", Protocol: withSessions})
			first.OK("add_node", `{"type":"project","properties":{"name":"Atlas","path":%q}}`, folder)
			harness.Connect(t, u.Command(memory, "--read-only"), harness.Options{Name: "silent"})
			harness.Connect(t, u.Command("elsewhere"), harness.Options{Name: "stranger"})
			u.Pipe(`{"hook_event_name":"SessionStart","session_id":"s"}`, "hook", "codex", "-m", memory)
			s := start(u, "serve", memory, "--listen", "127.0.0.1:0")
			s.as(readToken).connect("/mcp/sse", "", "remote")
			page := s.signIn(writeToken)
			page.expect(200, "POST /api/v1/page/upkeep_settings", "")
			lists := func(names string) reply {
				t.Helper()
				var r reply
				eventually(t, "the clients are "+names, func() bool {
					r = page.expect(200, "POST /api/v1/page/clients", "")
					return r.Get("clients.#.name").Raw == names
				})
				return r
			}
			all := lists(`["editor","silent","remote"]`)
			want(t, all.Result, "clients.#.[connected,read_only,over_http,project.name]", `[[true,false,false,"Atlas"],[true,true,false],[true,true,true]]`)
			want(t, all.Result, "[clients.0.folder,clients.2.address,hooks.#.name]", `[`+harness.Quote(folder)+`,"127.0.0.1",["codex"]]`)
			guest := s.signIn(readToken).expect(200, "POST /api/v1/page/clients", "").body
			if strings.Contains(guest, u.Dir) || strings.Contains(guest, "127.0.0.1") || !strings.Contains(guest, "Atlas") {
				t.Errorf("the read token gets %s", guest)
			}
			must(t, first.Cmd.Process.Kill())
			lists(`["silent","remote"]`)
		})
	}
}
