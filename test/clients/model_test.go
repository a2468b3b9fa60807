//go:build unix

package clients

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// toolCall is a call of one of Loregraph's tools that a script has the model make.
type toolCall struct {
	tool, arguments string
}

// dialect is the API in which a client talks to its model.
type dialect interface {
	// isChat tells a turn of the chat from a client's other requests.
	isChat(path string, request gjson.Result) bool
	// results returns the text of each tool result in a request, oldest first.
	results(request gjson.Result) []string
	// call and say return the events of a streamed answer, as JSON.
	call(id string, c toolCall) []string
	say(text string) []string
}

// model stands in for a language model on loopback. It makes the calls of its
// script one a turn, and then ends the chat. Its requests show what reached it.
type model struct {
	url     string
	dialect dialect
	script  []toolCall
	reply   string

	mu       sync.Mutex
	requests []gjson.Result
}

func startModel(t testing.TB, d dialect, reply string, script []toolCall) *model {
	m := &model{dialect: d, script: script, reply: reply}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	request := gjson.ParseBytes(body)
	if err != nil || !m.dialect.isChat(r.URL.Path, request) {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	m.mu.Unlock()

	events := m.dialect.say(m.reply)
	if turn := len(m.dialect.results(request)); turn < len(m.script) {
		events = m.dialect.call(fmt.Sprint("call_", turn), m.script[turn])
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name := gjson.Get(event, "type").Str; name != "" {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", event)
	}
}

// lastRequest holds all that the model had in view at the end of the chat.
func (m *model) lastRequest() gjson.Result {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.requests) == 0 {
		return gjson.Result{}
	}
	return m.requests[len(m.requests)-1]
}

// results returns the tool results that the model has been shown, in the order of its script.
func (m *model) results() []string { return m.dialect.results(m.lastRequest()) }

// textOf returns content that is either a string or a list of parts with text.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var text strings.Builder
	for _, part := range content.Array() {
		text.WriteString(part.Get("text").Str)
	}
	return text.String()
}
