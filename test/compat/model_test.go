package compat

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// model is a server that gives its replies in turn, and 401 after the last.
type model struct {
	url string

	mu       sync.Mutex
	replies  []string
	requests []gjson.Result
	// meanwhile, if set, runs before each reply.
	meanwhile func()
}

const secret = "sk-Vb72KqLx90MfTr41Zd"

// withModel returns a user whose model gives the replies. One that ends in … is cut off.
func withModel(t *testing.T, replies ...string) (*harness.User, *model) {
	m := &model{replies: replies}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	user := harness.NewUser(t)
	m.url, user.Env = server.URL, []string{"LOREGRAPH_LLM_URL=" + server.URL, "LOREGRAPH_LLM_KEY=" + secret}
	return user, m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, gjson.ParseBytes(body))
	if m.meanwhile != nil {
		m.meanwhile()
	}
	if len(m.replies) == 0 {
		http.Error(w, "bad key "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		return
	}
	text, cut := strings.CutSuffix(m.replies[0], "…")
	m.replies = m.replies[1:]
	fmt.Fprintf(w, `{"choices":[{"message":{"content":%s},"finish_reason":%q}],"usage":{"prompt_tokens":100,"completion_tokens":10}}`,
		encode(text), map[bool]string{true: "length", false: "stop"}[cut])
}

func (m *model) then(meanwhile func(), replies ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.meanwhile, m.replies = meanwhile, replies
}

// told checks the last message of a request.
func (m *model) told(t *testing.T, request int, wants ...string) {
	t.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	if request >= len(m.requests) {
		t.Fatalf("there were only %d requests", len(m.requests))
	}
	for _, want := range wants {
		if got := m.requests[request].Get("messages.@reverse.0.content").Str; !strings.Contains(got, want) {
			t.Errorf("request %d lacks %q: %s", request, want, got)
		}
	}
}

func TestAKeyAloneSendsNothing(t *testing.T) {
	user, m := withModel(t)
	user.Env = []string{"OPENAI_BASE_URL=" + m.url, "OPENAI_API_KEY=" + secret}
	c := user.StartChecked("--tools", "all")
	harness.Want(t, c.OK("ingest_document", `{"text":"Ana leads Atlas."}`), "layers", "")
	c.Fails("unavailable", "recall", "ask", `{"question":"Who leads Atlas?"}`)
	m.then(nil)
	if len(m.requests) > 0 {
		t.Errorf("it sent %s", m.requests[0].Raw)
	}
}
