package compat

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// modelServer returns a user whose model answers each request with what answer gives: a message, and whether it was cut off.
func modelServer(t *testing.T, answer func(request gjson.Result) (message string, cutOff bool)) *harness.User {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		message, cutOff := answer(gjson.ParseBytes(body))
		fmt.Fprintf(w, `{"choices":[{"message":%s,"finish_reason":%q}]}`, message, map[bool]string{true: "length", false: "stop"}[cutOff])
	}))
	t.Cleanup(server.Close)
	user := harness.NewUser(t)
	user.Env = []string{"LOREGRAPH_LLM=ollama:small", "OLLAMA_HOST=" + server.URL}
	return user
}

func taskName(request gjson.Result) string {
	return request.Get("response_format.json_schema.name").Str
}

// promptTokens counts as a small model's tokenizer does at worst: a token for
// each digit and each character outside ASCII, and one for three other bytes.
func promptTokens(request gjson.Result) int64 {
	var thirds int64
	for _, message := range request.Get("messages.#.content").Array() {
		for _, r := range message.Str {
			thirds++
			if r > 127 || (r >= '0' && r <= '9') {
				thirds += 2
			}
		}
	}
	return thirds / 3
}

var soundReplies = map[string]string{"query": workers, "answer": `{"answer":"Ana.","evidence":["ana"]}`, "extraction": history}

const launch = `{"title":"Launch","text":"Atlas was launched on 3 March 2024."}`

func TestAModelMayReasonFirst(t *testing.T) {
	const thought = `Perhaps {"entities": []} would do. Let me see.`
	forms := map[string]func(answer string) string{
		"tags": func(answer string) string {
			if answer != "" {
				answer = "</think>" + answer
			}
			return fmt.Sprintf(`{"content":%s}`, encode("<think>"+thought+answer))
		},
		"a closing tag": func(answer string) string {
			if answer == "" {
				return `{"content":"Let me see."}`
			}
			return fmt.Sprintf(`{"content":%s}`, encode(thought+"</think>"+answer))
		},
		"reasoning": func(answer string) string {
			return fmt.Sprintf(`{"reasoning":%s,"content":%s}`, encode(thought), encode(answer))
		},
		"reasoning_content": func(answer string) string {
			return fmt.Sprintf(`{"reasoning_content":%s,"content":%s}`, encode(thought), encode(answer))
		},
	}
	// The longer reasoning costs each call one request, in which it learns of it.
	for tokens, extra := range map[int64]int{1400: 0, 6000: 1} {
		for name, form := range forms {
			t.Run(fmt.Sprint(name, " ", tokens), func(t *testing.T) {
				user := modelServer(t, func(request gjson.Result) (string, bool) {
					if request.Get("max_tokens").Int() < tokens+100 {
						return form(""), true
					}
					return form(soundReplies[taskName(request)]), false
				})
				c := user.Start("--tools", "all")
				c.OK("batch", atlas)
				harness.Want(t, c.OK("ingest_document", launch), "layers.[events,failed,tokens.requests]", fmt.Sprintf("[1,[],%d]", 1+extra))
				harness.Want(t, c.OK("ask", `{"question":"Who works on Atlas?"}`), "[answer,warnings,tokens.requests]", fmt.Sprintf(`["Ana.",%d]`, 2+extra))
			})
		}
	}
}

func TestEveryRequestFitsOllamasDefaultContext(t *testing.T) {
	const context = 4096
	flawed := false // each first reply is, so that the request for a better one is tried too
	var lastQuery string
	user := modelServer(t, func(request gjson.Result) (string, bool) {
		prompt, reply := promptTokens(request), request.Get("max_tokens").Int()
		if prompt+reply > context || reply < 400 {
			t.Errorf("a request for the %s has %d tokens, and %d for its reply", taskName(request), prompt, reply)
		}
		if taskName(request) == "query" {
			lastQuery = request.Get("messages.0.content").Str
		}
		text := soundReplies[taskName(request)]
		flawed = !flawed
		if flawed {
			text = strings.Repeat("Sorry, 12345. ", 1000)
		}
		return fmt.Sprintf(`{"content":%s}`, encode(text)), false
	})
	c := user.Start("--tools", "all")
	c.OK("batch", atlas)
	prose := strings.Repeat("The team met again on Monday, and talked about the plan. ", 27)
	harness.Want(t, c.OK("ingest_document", `{"title":"Minutes","text":%s}`, encode(prose+"Atlas was launched in 2024.")), "[layers.events,warnings]", "[1]")

	var types strings.Builder
	for i := range 200 {
		fmt.Fprintf(&types, "  kind%d: {description: One of very many kinds of thing, properties: {colour: string, weight: number}}\n", i)
	}
	c.OK("apply_schema", `{"yaml":%s}`, encode("nodes:\n"+types.String()+"  zeppelin: {description: An airship, properties: {volume: number}}\n"))
	for i, filler := range []string{"and so on ", "項目の担当者", "4711 0815 ", "9f86d081884c "} {
		for j := range 3 {
			c.OK("add_node", `{"type":"note","properties":{"text":%s}}`, encode(fmt.Sprint("Who works on Atlas? ", i, j, strings.Repeat(filler, 300))))
		}
	}
	for _, question := range []string{"Who works on Atlas, the zeppelin?", "Who works on Atlas? " + strings.Repeat("誰ですか", 320), prose + prose + "Who works on Atlas?"} {
		reply := c.OK("ask", `{"question":%s}`, encode(question))
		harness.Want(t, reply, "[answer,evidence.#.id]", `["Ana.",["ana"]]`)
		if warnings := reply.Get("warnings").Raw; !strings.Contains(warnings, "schema in short") || !strings.Contains(warnings, "part of the evidence") {
			t.Errorf("the warnings are %s", warnings)
		}
		if strings.Contains(question, "zeppelin") && !strings.Contains(lastQuery, "volume") {
			t.Errorf("the type that the question names lost its properties:\n%s", lastQuery)
		}
	}
	c.Fails("too_large", "LOREGRAPH_LLM_CONTEXT", "ask", `{"question":%s}`, encode(strings.Repeat("7", 4000)))
	reply := c.OK("ingest_document", `{"title":%s,"text":%s}`, encode(strings.Repeat("長", 600)), encode("Atlas was launched in 2024. "+strings.Repeat("1234567 ", 190)))
	harness.Want(t, reply, "layers.failed", "[]")
}
