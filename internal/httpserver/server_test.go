package httpserver

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/internal/owner"
)

const writeToken, readToken = "a-token-that-may-write", "a-token-that-only-reads"

func newServer(t *testing.T) *Server {
	t.Setenv("LOREGRAPH_HOME", t.TempDir()) // sign-ins are kept there
	log := slog.New(slog.DiscardHandler)
	hub, err := new(owner.Process).NewHub(owner.Options{Memory: filepath.Join(t.TempDir(), "work.duckdb"), Log: log})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(hub.Close)
	s, err := Listen(hub, Options{
		Listen: "127.0.0.1:0", Toolsets: []string{"all"}, Token: writeToken, ReadToken: readToken,
		Rate: 1000, Timeout: time.Minute, Idle: time.Hour, Log: log,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.listener.Close() })
	return s
}

// send passes a request through the guards and the routes. headers are names and values in turn.
func (s *Server) send(token, method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, s.URL()+apiPath+path, strings.NewReader(body))
	r.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	s.serve(w, r)
	return w
}

func TestEachOutcomeHasItsStatusAndCode(t *testing.T) {
	s := newServer(t)
	const node = `{"id":"a/b","type":"person","properties":{"name":"Ana"}}`
	for _, c := range []struct {
		token, method, path, body string
		status                    int
		code                      string
	}{
		{"", "GET", "/nodes", "", http.StatusUnauthorized, "unauthorized"},
		{readToken, "POST", "/nodes", node, http.StatusForbidden, "read_only"},
		{writeToken, "POST", "/nodes", node, http.StatusCreated, ""},
		{writeToken, "POST", "/nodes", `{"type":"person","properties":{"name":"Ana"}}`, http.StatusOK, ""}, // an exact repeat
		{writeToken, "POST", "/nodes", `{"id":"a/b","type":"note"}`, http.StatusConflict, "conflict"},
		{readToken, "GET", "/nodes/a/b", "", http.StatusOK, ""},
		{writeToken, "GET", "/nodes/nobody", "", http.StatusNotFound, "not_found"},
		{writeToken, "GET", "/nodes?limit=0", "", http.StatusBadRequest, "invalid_argument"},
		{writeToken, "PUT", "/nodes", "", http.StatusMethodNotAllowed, "method_not_allowed"},
		{writeToken, "POST", "/tools/ask", `{"question":"Who?"}`, http.StatusFailedDependency, "not_set_up"},
		{writeToken, "POST", "/tools/purge", `{"id":"a/b"}`, http.StatusNotFound, "not_found"},
		{writeToken, "GET", "/approvals", "", http.StatusForbidden, "forbidden"},
	} {
		w := s.send(c.token, c.method, c.path, c.body)
		if w.Code != c.status || gjson.Get(w.Body.String(), "error.code").Str != c.code {
			t.Errorf("%s %s: %d %s", c.method, c.path, w.Code, w.Body)
		}
		if at := w.Header().Get("Location"); (at == apiPath+"/nodes/a%2Fb") != (c.status == http.StatusCreated) {
			t.Errorf("%s %s: Location is %q", c.method, c.path, at)
		}
	}
}

func TestAPageOfAnotherOriginIsRefused(t *testing.T) {
	s := newServer(t)
	for origin, want := range map[string]int{s.URL(): http.StatusOK, "https://example.com": http.StatusForbidden, "null": http.StatusForbidden} {
		if w := s.send(writeToken, "GET", "/nodes", "", "Origin", origin); w.Code != want {
			t.Errorf("%s: %d %s", origin, w.Code, w.Body)
		}
	}
}

func TestAGuestSeesTheMemoryButNotTheMachine(t *testing.T) {
	s := newServer(t)
	s.send(writeToken, "POST", "/nodes", `{"type":"note"}`)
	s.send(writeToken, "POST", "/backups", "")
	folder := filepath.Dir(s.hub.Location().Path)
	for token, seesPaths := range map[string]bool{writeToken: true, readToken: false} {
		status := s.send(token, "GET", "/status", "").Body.String()
		if gjson.Get(status, "[counts.nodes,backups.#,embeddings.state]").Raw != `[1,1,"off"]` || strings.Contains(status, folder) != seesPaths {
			t.Errorf("%s gets %s", token, status)
		}
	}
}

func TestOnlyNewWrongTokensCountAsGuesses(t *testing.T) {
	s := newServer(t)
	for range 2 * guessesPerMinute {
		s.send("an old token", "GET", "/session", "")
	}
	if w := s.send(writeToken, "GET", "/nodes", ""); w.Code != http.StatusOK {
		t.Errorf("after one wrong token, repeated: %d", w.Code)
	}
	for i := range 2 * guessesPerMinute {
		s.send(strings.Repeat("x", i+1), "GET", "/session", "")
	}
	if w := s.send(writeToken, "GET", "/nodes", ""); w.Code != http.StatusTooManyRequests {
		t.Errorf("after many guesses: %d", w.Code)
	}
}
