//go:build unix

package clients

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

// replyIn returns the reply in a tool result, around which a client may have put words of its own.
func replyIn(t *testing.T, result string) (reply map[string]any) {
	t.Helper()
	start := strings.Index(result, "{")
	if start < 0 || json.NewDecoder(strings.NewReader(result[start:])).Decode(&reply) != nil {
		t.Fatalf("the model got %d bytes with no whole reply: %.300s", len(result), result)
	}
	return reply
}

func TestTheLongestRepliesReachTheModelWhole(t *testing.T) {
	// Clients count characters or bytes, and some would count each escape twice.
	texts := map[string]string{
		"plain":   strings.Repeat("plain words ", 40),
		"escapes": strings.Repeat(`"\`+"\n", 100),
		"chinese": strings.Repeat("会议记录", 40),
	}
	var ops []string
	var script []toolCall
	for label, text := range texts {
		for i := range 100 {
			ops = append(ops, fmt.Sprintf(`{"tool":"remember","args":{"text":%s,"labels":%q}}`, harness.Quote(fmt.Sprint(i, text)), label))
		}
		script = append(script, toolCall{"search", fmt.Sprintf(`{"query":"","label":%q,"limit":100}`, label)})
	}
	// A page of one value comes closest to the limit.
	ops = append(ops, `{"tool":"add_node","args":{"id":"long","type":"note","properties":{"a":`+harness.Quote(strings.Repeat(`"`, 50_000))+`}}}`)
	script = append(script, toolCall{"get_node", `{"id":"long","property":"a"}`})

	for _, h := range hosts {
		t.Run(h.program, func(t *testing.T) {
			t.Parallel()
			u := harness.NewUser(t)
			direct := u.Start()
			direct.OK("batch", `{"ops":[`+strings.Join(ops, ",")+`]}`)
			h.install(u)
			for i, result := range h.chat(u, turn{prompt: "What do you know?", script: script}).results() {
				sent := direct.OK(script[i].tool, script[i].arguments)
				harness.Want(t, sent, "has_more", "true")
				if !reflect.DeepEqual(replyIn(t, result), replyIn(t, sent.Raw)) {
					t.Errorf("%v: %d bytes were sent, and the model got %d: %.300s", script[i], len(sent.Raw), len(result), result)
				}
			}
		})
	}
}

func TestGeminiCLIMayAddItsOwnArgument(t *testing.T) {
	t.Parallel()
	u := harness.NewUser(t)
	geminiCLI.install(u)
	m := geminiCLI.chat(u, turn{prompt: "Ana likes tea.", script: []toolCall{
		{"remember", `{"text":"Ana likes tea","wait_for_previous":true}`},
		{"search", `{"query":"tea","wait_for_previous":false}`},
	}})
	harness.Holds(t, m.requests[0].Get("tools").Raw, "wait_for_previous")
	harness.Holds(t, m.results()[1], "Ana likes tea")
	harness.Holds(t, u.Run("search", "tea").Stdout, "Ana likes tea")
}
