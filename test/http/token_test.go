//go:build unix

package http_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

const nobody = 65534

var plainServe = []string{"serve", "--listen", "127.0.0.1:0", "--json"}

func (s server) tokenFile() string { return gjson.Get(s.Printed, "token_file").Str }

func (s server) withOwnToken(u *harness.User) server {
	return s.as(strings.TrimSpace(u.Read(s.tokenFile())))
}

func TestServeMakesAPrivateTokenAndKeepsIt(t *testing.T) {
	u := harness.NewUser(t)
	s := start(u, plainServe...)
	if s.tokenFile() != u.File("memory")+".token" {
		t.Fatalf("it printed %s", s.Printed)
	}
	info, err := os.Stat(s.tokenFile())
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file has the mode %v", info.Mode())
	}
	for _, request := range []string{"POST /mcp", "GET /mcp/sse", "GET /metrics", "GET /api/v1/nodes", "POST /api/v1/session"} {
		s.refuses(401, "unauthorized", request, "")
	}
	token := strings.TrimSpace(u.Read(s.tokenFile()))
	for i := range 15 { // another account's guesses do not lock the user out
		s.as(fmt.Sprint("guess ", i)).do("GET /api/v1/nodes", "")
	}
	s.as(token).connect("/mcp", withSessions, "agent").OK("add_node", `{"type":"note"}`)
	s.signIn(token).expect(200, "GET /api/v1/approvals", "")
	s.stop()
	if strings.Contains(s.Printed+s.Log(), token) {
		t.Error("the token shows in the output")
	}
	want(t, start(u, plainServe...).as(token).expect(200, "GET /api/v1/nodes", "").Result, "nodes.#", "1")
}

func TestADoubtfulTokenFileIsRefused(t *testing.T) {
	const planted = "a-token-that-someone-else-knows"
	cases := map[string]func(u *harness.User, path string) error{
		"open to others":  func(_ *harness.User, path string) error { return os.Chmod(path, 0o644) },
		"no usable token": func(_ *harness.User, path string) error { return os.Truncate(path, 0) },
		"over the limit":  func(_ *harness.User, path string) error { return os.Truncate(path, 1<<30) },
		"an ordinary file": func(u *harness.User, path string) error {
			must(t, os.Remove(path))
			return os.Symlink(u.Write("elsewhere", planted), path)
		},
	}
	for says, spoil := range cases {
		u := harness.NewUser(t)
		must(t, spoil(u, u.Write(u.File("memory")+".token", planted)))
		u.Refused(says, plainServe...)
	}
}

func TestATokenFileOfAnotherAccountIsRefused(t *testing.T) {
	harness.NeedRoot(t)
	u := harness.NewUser(t)
	must(t, os.Chown(u.Write(u.File("memory")+".token", "a-token-that-someone-else-knows"), nobody, nobody))
	u.Refused("another account", plainServe...)
}

func TestTheTokenOfAPostgresMemoryIsInTheDataFolder(t *testing.T) {
	u, database := harness.NewUser(t), harness.StartPostgres(t)
	first := start(u, append(plainServe, database.URL("first"))...)
	second := start(u, append(plainServe, database.URL("second"))...)
	if filepath.Dir(first.tokenFile()) != u.Home {
		t.Errorf("it printed %s", first.Printed)
	}
	first.withOwnToken(u).expect(200, "GET /api/v1/nodes", "")
	first.as(strings.TrimSpace(u.Read(second.tokenFile()))).refuses(401, "unauthorized", "GET /api/v1/nodes", "")
}

func TestWithOnlyAReadTokenNobodyWrites(t *testing.T) {
	u := harness.NewUser(t)
	u.Env = []string{"LOREGRAPH_READ_TOKEN=" + readToken}
	s := start(u, plainServe...)
	s.refuses(401, "unauthorized", "POST /api/v1/nodes", `{"type":"note"}`)
	s.refuses(401, "unauthorized", "POST /api/v1/session", `{"token":""}`)
	s.as(readToken).refuses(403, "read_only", "POST /api/v1/nodes", `{"type":"note"}`)
}

func TestOtherMemoriesAreServedOnlyOnRequest(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("call", "add_node", `{"id":"diary","type":"note"}`, "-m", "private")
	s := start(u, plainServe...).withOwnToken(u)
	s.refuses(400, "invalid_argument", "GET /api/v1/nodes/diary?memory=private", "")
	s.refuses(400, "invalid_argument", "GET /api/v1/status?memory=private", "")
	want(t, s.expect(200, "POST /api/v1/tools/list_memories", "").Result, "memories.#.name", `["memory"]`)
	start(u, append(plainServe, "--memories")...).withOwnToken(u).expect(200, "GET /api/v1/nodes/diary?memory=private", "")
	start(u, "ui", "private", "--no-open").refuses(401, "unauthorized", "GET /api/v1/nodes/diary", "")
}

// The link is on the browser's command line, which every account can read.
func TestTheBrowsersLinkIsForItsOwnAccount(t *testing.T) {
	harness.NeedLinux(t)
	harness.NeedRoot(t)
	u := harness.NewUser(t)
	u.StandInBrowser("")
	s := start(u, "ui")
	link := strings.TrimSpace(s.Printed)
	asOther := func(args ...string) gjson.Result {
		other := exec.Command(harness.Program(t, "curl", "install it with the system's package manager"), append([]string{"-q", "-s", "--noproxy", "*"}, args...)...)
		other.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		answer, err := other.Output()
		must(t, err)
		return gjson.ParseBytes(answer)
	}
	want(t, asOther(link), "error.code", `"forbidden"`)
	page := s.follow(link)
	page.expect(200, "GET /api/v1/nodes", "")
	want(t, asOther("-b", page.headers.Get("Cookie"), s.url+"/api/v1/nodes"), "error.code", `"unauthorized"`)
}
