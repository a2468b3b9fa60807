// Package hooks tests `loregraph hook` and `loregraph capture` with the events that clients send.
package hooks

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

const (
	task     = "Renew the harbour permit"
	fact     = "The staging database listens on port 5433"
	question = "Which port does the staging database listen on?"

	// patient keeps a loaded machine from deciding a test.
	patient = "LOREGRAPH_HOOK_TIMEOUT=2m"
)

func newUser(t testing.TB) *harness.User {
	u := harness.NewUser(t)
	u.Env = []string{patient, "HOME=" + u.Dir}
	return u
}

// withMemory returns a user whose running server has a task for the briefing, and a fact that only a question brings up.
func withMemory(t testing.TB) (*harness.User, *harness.Client) {
	u := newUser(t)
	server := u.Start()
	server.OK("remember", `{"text":%q,"kind":"task"}`, task)
	server.OK("remember", `{"text":%q}`, fact)
	var newer []string // they fill the rest of the briefing
	for i := range 60 {
		newer = append(newer, fmt.Sprintf(`{"tool":"remember","args":{"text":"Shelf %d holds maps of glacier %[1]d, drawn in pencil"}}`, i))
	}
	server.OK("batch", `{"ops":[%s]}`, strings.Join(newer, ","))
	return u, server
}

// chat sends the events of one chat to a hook, as its client would.
type chat struct {
	u      *harness.User
	client string
	// args follow "hook".
	args       []string
	id, folder string
	transcript string
}

func newChat(u *harness.User, client, id string, flags ...string) chat {
	return chat{u: u, client: client, args: append([]string{client}, flags...), id: id, folder: u.Dir, transcript: filepath.Join(u.Dir, "transcript.jsonl")}
}

// eventNames has each client's names for a start, a prompt, a reply and the reply's text.
var eventNames = map[string][4]string{
	"claude-code": {"SessionStart", "UserPromptSubmit", "Stop", "last_assistant_message"},
	"codex":       {"SessionStart", "UserPromptSubmit", "Stop", "last_assistant_message"},
	"vscode":      {"SessionStart", "UserPromptSubmit", "Stop"},
	"gemini":      {"SessionStart", "BeforeAgent", "AfterAgent", "prompt_response"},
	"cursor":      {"sessionStart", "beforeSubmitPrompt", "afterAgentResponse", "text"},
}

// event returns an event with some more fields, each a name and a text.
func (c chat) event(name string, fields ...string) string {
	event := map[string]any{"hook_event_name": name, "session_id": c.id, "cwd": c.folder, "transcript_path": c.transcript}
	if c.client == "cursor" {
		event = map[string]any{"hook_event_name": name, "conversation_id": c.id, "workspace_roots": []string{c.folder}, "cursor_version": "3.0.0", "transcript_path": nil}
	}
	for pair := range slices.Chunk(fields, 2) {
		event[pair[0]] = pair[1]
	}
	text, _ := json.Marshal(event)
	return string(text)
}

// send returns what the model is told. The hook must end well, with only what its client accepts.
func (c chat) send(name string, fields ...string) string {
	c.u.T.Helper()
	r := c.u.Pipe(c.event(name, fields...), append([]string{"hook"}, c.args...)...)
	told := r.JSON().Get("hookSpecificOutput.additionalContext").Str
	accepted := r.Stdout == "" || (told != "" && r.JSON().Get("hookSpecificOutput.hookEventName").Str == name && len(r.JSON().Map()) == 1)
	if c.client == "cursor" {
		told = r.JSON().Get("additional_context").Str
		accepted = r.JSON().Get("continue").Bool() == (name == "beforeSubmitPrompt") && !r.JSON().Get("hookSpecificOutput").Exists()
	}
	if r.Code != 0 || r.Stderr != "" || !accepted || (r.Stdout != "" && !gjson.Valid(r.Stdout)) {
		c.u.T.Errorf("%s of %s: exit %d\n%s%s", name, c.client, r.Code, r.Stdout, r.Stderr)
	}
	return told
}

func (c chat) start(source string) string {
	c.u.T.Helper()
	return c.send(eventNames[c.client][0], "source", source)
}

func (c chat) prompt(text string) string {
	c.u.T.Helper()
	return c.send(eventNames[c.client][1], "prompt", text)
}

func (c chat) reply(text string) {
	c.u.T.Helper()
	fields := []string{eventNames[c.client][3], text}
	if c.client == "vscode" {
		fields = nil
		c.u.Write(c.transcript, `{"type":"user.message","data":{"content":"Hello"}}
{"type":"assistant.message","data":{"content":"Let me look.","toolRequests":[{"name":"read_file"}]}}
{"type":"assistant.message","data":{"content":`+harness.Quote(text)+`,"toolRequests":[]}}
{"type":"assistant.turn_end","data":{"turnId":"1"}}
`)
	}
	silent(c.u.T, c.send(eventNames[c.client][2], fields...))
}

func silent(t testing.TB, told string) {
	t.Helper()
	if told != "" {
		t.Errorf("the model was told %q, want nothing", told)
	}
}

func lacks(t testing.TB, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q is in:\n%s", part, text)
	}
}

// node reads the chat with its messages. Being read-only, it stores no turn that waits.
func (c chat) node(flags ...string) gjson.Result {
	arguments := fmt.Sprintf(`{"id":%s,"include":["messages"]}`, harness.Quote("chat:"+c.id))
	return c.u.Pipe("", append([]string{"call", "get_node", arguments, "--read-only"}, flags...)...).JSON()
}

func messagesOf(node gjson.Result) (said []string) {
	for _, m := range node.Get("messages").Array() {
		said = append(said, m.Get("role").Str+": "+m.Get("text").Str)
	}
	return said
}

func (c chat) holds(want ...string) {
	c.u.T.Helper()
	if node := c.node(); !slices.Equal(messagesOf(node), want) {
		c.u.T.Errorf("the chat holds %q, want %q\n%.1000s", messagesOf(node), want, node.Raw)
	}
}

// hookFiles returns the content of the hooks' own files, and checks that they are private.
func hookFiles(u *harness.User) string {
	var all strings.Builder
	harness.Must(u.T, filepath.WalkDir(filepath.Join(u.Home, ".hooks"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := os.Stat(path)
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			u.T.Errorf("%s has the mode %v", path, info.Mode())
		}
		if entry.Type().IsRegular() {
			all.WriteString(path + "\n" + u.Read(path) + "\n")
		}
		return err
	}))
	return all.String()
}

func waiting(u *harness.User) int { return int(u.Run("capture", "--json").JSON().Get("waiting").Int()) }

func filesLike(u *harness.User, pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(u.Home, ".hooks", pattern))
	harness.Must(u.T, err)
	return paths
}

// failures returns the causes that hooks have recorded.
func failures(u *harness.User) (causes string) {
	for _, path := range filesLike(u, "failures/*.json") {
		causes += gjson.Get(u.Read(path), "cause").Str + "\n"
	}
	return causes
}
