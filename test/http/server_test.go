// Package http_test drives `loregraph serve` and `loregraph ui` on loopback.
package http_test

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

const (
	writeToken = "a-token-that-may-write"
	readToken  = "a-token-that-only-reads"
	// withSessions is the last protocol version that has them.
	withSessions = "2025-11-25"
	sessionless  = "2026-07-28"
)

var (
	want       = harness.Want
	must       = harness.Must
	eventually = harness.Eventually
)

// server is a running process, and a caller of it with some headers.
type server struct {
	*harness.Listener
	t       testing.TB
	url     string
	client  *http.Client
	headers http.Header
}

func userWithTokens(t testing.TB) *harness.User {
	u := harness.NewUser(t)
	u.Env = []string{"LOREGRAPH_TOKEN=" + writeToken, "LOREGRAPH_READ_TOKEN=" + readToken}
	return u
}

// serve starts a server of the memory "work" on a free port. It needs a token only if the user has set one.
func serve(u *harness.User, flags ...string) server {
	u.T.Helper()
	if !strings.Contains(strings.Join(u.Env, " "), "LOREGRAPH_TOKEN") {
		flags = append(flags, "--no-token")
	}
	return start(u, append([]string{"serve", "work", "--listen", "127.0.0.1:0"}, flags...)...)
}

func start(u *harness.User, args ...string) server {
	u.T.Helper()
	listener := u.Listen(args...)
	s := serverAt(u.T, regexp.MustCompile(`https?://[\d.]+:\d+`).FindString(listener.Printed))
	s.Listener = listener
	return s
}

func serverAt(t testing.TB, url string) server {
	return server{t: t, url: url, headers: http.Header{}, client: &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 128},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// stop interrupts the server, which must end well and cut nothing off.
func (s server) stop() {
	s.t.Helper()
	s.client.CloseIdleConnections()
	must(s.t, s.Cmd.Process.Signal(os.Interrupt))
	must(s.t, s.Cmd.Wait())
	if strings.Contains(s.Log(), "cut off") {
		s.t.Error("the server had to cut requests off")
	}
}

func (s server) with(header, value string) server {
	s.headers = s.headers.Clone()
	s.headers.Set(header, value)
	return s
}

func (s server) as(token string) server { return s.with("Authorization", "Bearer "+token) }

// RoundTrip adds the caller's headers.
func (s server) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, values := range s.headers {
		r.Header[name] = values
	}
	r.Host = cmp.Or(s.headers.Get("Host"), r.Host)
	return s.client.Transport.RoundTrip(r)
}

type reply struct {
	gjson.Result
	status int
	header http.Header
	body   string
}

// open sends a request such as "GET /healthz".
func (s server) open(request string, body io.Reader) (*http.Response, error) {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequest(method, s.url+path, body)
	if err != nil {
		return nil, err
	}
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	return s.RoundTrip(r)
}

func (s server) try(request, body string) (reply, error) {
	response, err := s.open(request, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return reply{gjson.Parse(strings.TrimPrefix(string(text), "event: message\ndata: ")), response.StatusCode, response.Header, string(text)}, err
}

func (s server) do(request, body string) reply {
	s.t.Helper()
	r, err := s.try(request, body)
	must(s.t, err)
	return r
}

func (s server) expect(status int, request, body string) reply {
	s.t.Helper()
	r := s.do(request, body)
	if r.status != status {
		s.t.Fatalf("%s %.200s: status %d, want %d: %.500s", request, body, r.status, status, r.body)
	}
	return r
}

func (s server) refuses(status int, code, request, body string) reply {
	s.t.Helper()
	r := s.expect(status, request, body)
	want(s.t, r.Result, "[success,error.code]", `[false,"`+code+`"]`)
	return r
}

// signIn returns a caller with a cookie.
func (s server) signIn(token string) server {
	s.t.Helper()
	return s.withCookie(s.expect(200, "POST /api/v1/session", `{"token":"`+token+`"}`))
}

func (s server) withCookie(from reply) server {
	cookie, _, _ := strings.Cut(from.header.Get("Set-Cookie"), ";")
	return s.with("Cookie", cookie)
}

// stream opens an event stream. next returns an event's data, or nothing at the end.
func (s server) stream(path string) (next func() string) {
	s.t.Helper()
	response, err := s.open("GET "+path, nil)
	must(s.t, err)
	hang := time.AfterFunc(time.Minute, func() { s.t.Errorf("%s hangs", path); _ = response.Body.Close() })
	s.t.Cleanup(func() { hang.Stop(); _ = response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: status %d", path, response.StatusCode)
	}
	lines := bufio.NewScanner(response.Body)
	return func() string {
		for lines.Scan() {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				return data
			}
		}
		return ""
	}
}

// connect connects a real MCP client.
func (s server) connect(route, protocol, name string) *harness.Client {
	s.t.Helper()
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: s.url + route, HTTPClient: &http.Client{Transport: s}, MaxRetries: -1}
	if route == "/mcp/sse" {
		transport = &mcp.SSEClientTransport{Endpoint: s.url + route, HTTPClient: &http.Client{Transport: s}}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: name, Version: "1"}, nil).Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	must(s.t, err)
	s.t.Cleanup(func() { _ = session.Close() })
	return &harness.Client{ClientSession: session, T: s.t}
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + withSessions + `","capabilities":{},"clientInfo":{"name":"plain","version":"1"}}}`

// session begins an MCP session by hand, and returns a caller within it.
func (s server) session(route string) server {
	s.t.Helper()
	in := s.with("Mcp-Session-Id", s.expect(200, "POST "+route, initialize).header.Get("Mcp-Session-Id"))
	in.expect(202, "POST "+route, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return in
}

func toolCall(id, tool, arguments string) string {
	return `{"jsonrpc":"2.0","id":"` + id + `","method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments + `}}`
}

func toolsOf(c *harness.Client) map[string]*mcp.Tool {
	all := map[string]*mcp.Tool{}
	for tool, err := range c.Tools(context.Background(), nil) {
		must(c.T, err)
		all[tool.Name] = tool
	}
	return all
}
