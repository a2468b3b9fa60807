package http_test

import (
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

// restart kills a server, and starts another on its port. The caller keeps its cookie.
func (s server) restart(u *harness.User, args ...string) server {
	s.t.Helper()
	s.Kill()
	next := start(u, append([]string{"serve", "--listen", strings.TrimPrefix(s.url, "http://")}, args...)...)
	next.headers = s.headers
	return next
}

// withCookieOf returns a caller of this server with the cookie of another.
func (s server) withCookieOf(other server) server {
	return s.with("Cookie", other.headers.Get("Cookie"))
}

// follow returns a caller that has followed a link.
func (s server) follow(link string) server {
	s.t.Helper()
	path, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(link), s.url), "#")
	return s.withCookie(s.expect(303, "GET "+path, ""))
}

func (s server) mayOnly(rights string) {
	s.t.Helper()
	want(s.t, s.expect(200, "GET /api/v1/session", "").Result, "rights", `"`+rights+`"`)
}

func TestASignInOutlastsARestartButNeverGains(t *testing.T) {
	u := userWithTokens(t)
	u.Run("create", "diary")
	s := serve(u)
	writer, reader, leaver := s.signIn(writeToken), s.signIn(readToken), s.signIn(writeToken)
	writer.expect(201, "POST /api/v1/nodes", `{"type":"note"}`)
	leaver.expect(200, "DELETE /api/v1/session", "")

	s = s.restart(u, "work")
	s.withCookieOf(writer).expect(200, "POST /api/v1/tools/undo", "") // its latest change is still its own
	s.withCookieOf(reader).mayOnly("read")
	s.withCookieOf(leaver).mayOnly("none")
	want(t, s.withCookieOf(reader).expect(200, "POST /api/v1/page/server_status", "").Result, "memory.path", `""`)

	s = s.restart(u, "work", "--read-only")
	s.withCookieOf(writer).mayOnly("read")
	modest := s.signIn(writeToken)
	for _, otherMemories := range [][]string{{"diary"}, {"work", "--memories"}, {"work", "--memories=diary"}} {
		s = s.restart(u, otherMemories...)
		s.withCookieOf(writer).mayOnly("none")
	}

	u.Env = []string{"LOREGRAPH_TOKEN=" + writeToken}
	s = s.restart(u, "work")
	s.withCookieOf(writer).mayOnly("write")
	s.withCookieOf(modest).mayOnly("read")
	s.withCookieOf(reader).mayOnly("none")

	u.Env = nil
	s = s.restart(u, "work", "--no-token")
	anyone := s.signIn("")
	u.Env = []string{"LOREGRAPH_TOKEN=another-token-that-writes", "LOREGRAPH_READ_TOKEN=" + writeToken}
	s = s.restart(u, "work")
	s.withCookieOf(writer).mayOnly("none")
	s.withCookieOf(anyone).mayOnly("none")

	_, secret, _ := strings.Cut(writer.headers.Get("Cookie"), "=")
	must(t, filepath.Walk(filepath.Join(u.Home, ".page"), func(path string, info fs.FileInfo, err error) error {
		must(t, err)
		kept := path
		if !info.IsDir() {
			kept += u.Read(path)
		}
		if info.Mode().Perm()&0o077 != 0 || strings.Contains(kept, secret) || strings.Contains(kept, writeToken) {
			t.Errorf("%v %s", info.Mode(), kept)
		}
		return nil
	}))
}

func TestSigningInNeedsNoDataFolder(t *testing.T) {
	u := userWithTokens(t)
	u.Write(u.Home, "a file is in the way")
	page := start(u, "serve", "./notes.duckdb", "--listen", "127.0.0.1:0").signIn(writeToken)
	page.mayOnly("write")
	page.expect(200, "DELETE /api/v1/session", "")
	page.mayOnly("none")
}

func TestUIComesBackWhereItWasAndIsFoundByASecond(t *testing.T) {
	usual, err := net.Listen("tcp", "127.0.0.1:3030")
	if err == nil {
		defer usual.Close()
	}
	u := userWithTokens(t)
	u.Run("create", "work")
	u.Run("create", "diary")
	s := start(u, "ui", "work", "--no-open")
	page := s.follow(s.Printed)
	want(t, s.expect(200, "GET /api/v1/session", "").Result, "[opened_by,memory]", `["command"]`)
	s.as(readToken).refuses(401, "unauthorized", "GET /api/v1/nodes?memory=diary", "")

	second := u.Run("ui", "work", "--no-open").Stdout
	harness.Holds(t, second, "already running")
	link, _, _ := strings.Cut(second, "\n")
	s.follow(link).mayOnly("write")
	readOnly := start(u, "ui", "work", "--no-open", "--read-only")
	readOnly.follow(readOnly.Printed).mayOnly("read")

	s.Kill()
	if again := start(u, "ui", "work", "--no-open"); again.url != s.url {
		t.Fatalf("it was at %s, and came back at %s", s.url, again.url)
	}
	page.client.CloseIdleConnections()
	want(t, page.expect(200, "POST /api/v1/page/memories", "").Result, "names", `["work","diary"]`)
	page.expect(200, "POST /api/v1/page/remember", `{"memory":"diary","text":"It rained"}`)
	ids := page.expect(200, "POST /api/v1/page/memories", "").Get("ids")
	want(t, page.expect(200, "GET /api/v1/session", "").Result, "memory_id", ids.Get("work").Raw)
	page.with("Own-Memory", ids.Get("work").Str).expect(200, "POST /api/v1/page/memories", "")
	u.Run("create", "./work.duckdb")
	namesake := start(u, "ui", "./work.duckdb", "--no-open")
	namesake.follow(namesake.Printed).with("Own-Memory", ids.Get("work").Str).refuses(401, "unauthorized", "POST /api/v1/page/remember", `{"text":"From a tab that was left open"}`)
	page.refuses(404, "not_found", "POST /api/v1/page/remember", `{"memory":"holidays","text":"It rained"}`)
	if _, err := os.Stat(filepath.Dir(u.File("holidays"))); err == nil {
		t.Error("a mistyped address made a memory")
	}
}
