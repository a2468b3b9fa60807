// Package chatimport tests the import of past chats through the built binary.
package chatimport

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

type user struct{ *harness.User }

func newUser(t *testing.T) user {
	t.Parallel()
	return user{harness.NewUser(t)}
}

// imports runs an import, and returns its report.
func (u user) imports(args ...string) gjson.Result {
	u.T.Helper()
	return u.Run(append([]string{"import", "--json"}, args...)...).JSON()
}

// stored is what a memory holds.
type stored struct {
	t     testing.TB
	nodes map[string]gjson.Result
	// messages has those of each chat, in order, by the source's id.
	messages map[string][]gjson.Result
	export   string
}

func (u user) stored() stored {
	u.T.Helper()
	path := filepath.Join(u.T.TempDir(), "export.jsonl")
	u.Run("export", path)
	s := stored{u.T, map[string]gjson.Result{}, map[string][]gjson.Result{}, u.Read(path)}
	gjson.ForEachLine(s.export, func(item gjson.Result) bool {
		if item.Get("kind").Str == "node" {
			s.nodes[item.Get("id").Str] = item
		} else if item.Get("type").Str == "_message_of" {
			id := strings.TrimPrefix(item.Get("target_id").Str, "chat:")
			s.messages[id] = append(s.messages[id], s.nodes[item.Get("source_id").Str])
		}
		return true
	})
	for _, messages := range s.messages {
		slices.SortFunc(messages, func(a, b gjson.Result) int {
			return cmp.Or(a.Get("valid_from").Time().Compare(b.Get("valid_from").Time()), a.Get("created_at").Time().Compare(b.Get("created_at").Time()))
		})
	}
	return s
}

// says checks all of a chat. A prompt is written with "> " before it.
func (s stored) says(id string, want ...string) {
	s.t.Helper()
	var got []string
	for _, m := range s.messages[id] {
		mark := map[string]string{"user": "> "}[m.Get("properties.role").Str]
		got = append(got, mark+m.Get("properties.text").Str)
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the chat %s has\n%.100q, want\n%.100q", id, got, want)
	}
}

// has checks a chat's client, title, folder and start.
func (s stored) has(id, want string) {
	s.t.Helper()
	harness.Want(s.t, s.nodes["chat:"+id], "[properties.client,properties.title,properties.folder,valid_from]", want)
}

func (s stored) hasChats(want ...string) {
	s.t.Helper()
	if got := slices.Sorted(maps.Keys(s.messages)); !slices.Equal(got, want) {
		s.t.Errorf("the chats are %q, want %q", got, want)
	}
}

// timed puts a later time for each @T, one second apart.
func timed(text string) string {
	for second := 0; strings.Contains(text, "@T"); second++ {
		text = strings.Replace(text, "@T", fmt.Sprintf(`"2025-03-01T10:%02d:%02dZ"`, second/60, second%60), 1)
	}
	return strings.TrimLeft(text, "\n")
}

// claudeLines gives each line the fields that all have.
func claudeLines(session, folder, text string) string {
	return timed(strings.ReplaceAll(text, "\n{", fmt.Sprintf("\n"+`{"sessionId":%q,"cwd":%q,"timestamp":@T,`, session, folder)))
}

// The shortest chat of each source has the prompt "ask ID" and the reply "answer ID".

func claudeChat(id, folder string) string {
	return claudeLines(id, folder, `
{"type":"user","uuid":"1","parentUuid":null,"message":{"content":"ask `+id+`"}}
{"type":"assistant","uuid":"2","parentUuid":"1","message":{"content":[{"type":"text","text":"answer `+id+`"}]}}
`)
}

func codexChat(id string) string {
	return timed(`{"timestamp":@T,"type":"session_meta","payload":{"id":"` + id + `","cwd":"/w"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"user_message","message":"ask ` + id + `"}}
{"timestamp":@T,"type":"event_msg","payload":{"type":"agent_message","message":"answer ` + id + `"}}
`)
}

func geminiChat(id, hash string) string {
	return timed(`{"sessionId":"` + id + `","projectHash":"` + hash + `"}
{"id":"1","timestamp":@T,"type":"user","content":[{"text":"ask ` + id + `"}]}
{"id":"2","timestamp":@T,"type":"gemini","content":"answer ` + id + `"}
`)
}

func chatGPTChat(id string) string {
	return `{"id":"` + id + `","create_time":1740823200,"current_node":"2","mapping":{
"1":{"message":{"author":{"role":"user"},"content":{"content_type":"text","parts":["ask ` + id + `"]}}},
"2":{"parent":"1","message":{"author":{"role":"assistant"},"content":{"content_type":"text","parts":["answer ` + id + `"]}}}}}`
}

func claudeAIChat(id string) string {
	return timed(`{"uuid":"` + id + `","chat_messages":[{"sender":"human","created_at":@T,"text":"ask ` + id + `"},{"sender":"assistant","created_at":@T,"text":"answer ` + id + `"}]}`)
}

func zipped(t *testing.T, files map[string]string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		harness.Must(t, err)
		_, err = entry.Write([]byte(files[name]))
		harness.Must(t, err)
	}
	harness.Must(t, archive.Close())
	return packed.String()
}

func compressed(t *testing.T, text string) string {
	encoder, err := zstd.NewWriter(nil)
	harness.Must(t, err)
	return string(encoder.EncodeAll([]byte(text), nil))
}
