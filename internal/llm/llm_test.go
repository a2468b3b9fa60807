package llm

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/internal/rawjson"
)

const (
	key  = "sk-Vb72KqLx90MfTr41Zd"
	fine = `{"choices":[{"message":{"content":"<think>{no}</think> {\"a\": 1} Done."}}]}`
)

func settingsOf(line string) map[string]string {
	settings := map[string]string{}
	for _, setting := range strings.Fields(line) {
		name, value, _ := strings.Cut(setting, "=")
		settings[name] = value
	}
	return settings
}

func TestSettings(t *testing.T) {
	for line, want := range map[string]string{
		"OPENAI_API_KEY=k OPENAI_BASE_URL=http://a LOREGRAPH_LLM=${unset}":                 "none",
		"LOREGRAPH_LLM=openai:m OPENAI_API_KEY=k":                                          "https://api.openai.com/v1/chat/completions m Bearer k",
		"LOREGRAPH_LLM=ollama:m:7b OPENAI_API_KEY=k OPENAI_BASE_URL=http://a":              "http://127.0.0.1:11434/v1/chat/completions m:7b ",
		"LOREGRAPH_LLM=Ollama:m OLLAMA_HOST=box:9":                                         "http://box:9/v1/chat/completions m ",
		"LOREGRAPH_LLM_MODEL=m OPENAI_BASE_URL=http://a/v1/ OPENAI_API_KEY=k":              "http://a/v1/chat/completions m Bearer k",
		"LOREGRAPH_LLM_URL=http://b/chat/completions LOREGRAPH_LLM_KEY=o OPENAI_API_KEY=k": "http://b/chat/completions  Bearer o",
		"LOREGRAPH_LLM_MODEL=m OPENAI_API_KEY=k":                                           "the model has no server",
		"LOREGRAPH_LLM=openai:m":                                                           "openai needs a key",
		"LOREGRAPH_LLM=ollama:m LOREGRAPH_LLM_CONTEXT=4k":                                  "LOREGRAPH_LLM_CONTEXT must be",
		"LOREGRAPH_LLM=gpt":                                    "LOREGRAPH_LLM must be",
		"LOREGRAPH_LLM_URL=" + key:                             "LOREGRAPH_LLM_URL is not a usable address",
		"LOREGRAPH_LLM_URL=http://b LOREGRAPH_LLM_TIMEOUT=NaN": "LOREGRAPH_LLM_TIMEOUT must be",
	} {
		got := "none"
		if c, err := Open(settingsOf(line)); err != nil {
			got = err.Error()
		} else if c != nil {
			r, _ := c.server.Request(t.Context(), http.MethodPost, chatPath, nil) // built, never sent
			got = fmt.Sprint(r.URL, " ", c.model, " ", r.Header.Get("Authorization"))
		}
		if !strings.HasPrefix(got, want) || strings.Contains(got, key) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func open(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := Open(map[string]string{urlVariable: server.URL, keyVariable: key})
	if err != nil {
		t.Fatal(err)
	}
	c.limits.FirstPause = time.Millisecond
	return c
}

func do(t *testing.T, c *Client) (got rawjson.Object, err error) {
	err = c.Do(t.Context(), func(room int) Task {
		return Task{Name: "t", Schema: rawjson.Empty, Tokens: 10, Input: strings.Repeat("1", room/2)}
	}, func(o rawjson.Object) error { got = o; return nil })
	return got, err
}

func TestWhatAServerRefusesIsGivenUpForGood(t *testing.T) {
	var requests atomic.Int32
	c := open(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		body, _ := io.ReadAll(r.Body)
		for _, name := range []string{"max_tokens", "temperature", "response_format"} {
			if gjson.GetBytes(body, name).Exists() {
				http.Error(w, "unsupported: "+name, http.StatusBadRequest)
				return
			}
		}
		fmt.Fprint(w, fine)
	})
	for _, want := range []int32{5, 6} {
		if got, err := do(t, c); err != nil || got != `{"a":1}` || requests.Load() != want {
			t.Fatalf("got %s, %v after %d requests, want %d", got, err, requests.Load(), want)
		}
	}
	if !c.Usage.Estimated || c.Usage.Requests != 2 || c.Usage.Total == 0 {
		t.Errorf("usage: %+v", c.Usage)
	}
}

func TestTheLimitDoublesAfterACutOffReply(t *testing.T) {
	var limits []int64
	c := open(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		limits = append(limits, gjson.GetBytes(body, "max_tokens").Int())
		fmt.Fprint(w, `{"choices":[{"message":{"content":[{"text":"{\"a\":"}]},"finish_reason":"length"}]}`)
	})
	if _, err := do(t, c); err == nil || !strings.Contains(err.Error(), "cut off") || !slices.Equal(limits, []int64{1910, 3820, 7640}) {
		t.Errorf("%v after %v", err, limits)
	}
}

func TestFaults(t *testing.T) {
	const hang, drop = -1, -2
	for _, c := range []struct {
		statuses               []int // in turn, then a fine reply
		retryAfter, body, want string
	}{
		{statuses: []int{429, 503, drop}},
		{statuses: []int{429, 429, 429, 429}, want: "quota"},
		{statuses: []int{429}, retryAfter: "3600", want: "quota"},
		{statuses: []int{429}, retryAfter: "3600.5", want: "quota"},
		{statuses: []int{500, 500, 500, 500}, body: "the prompt is too long", want: "larger context"},
		{statuses: []int{413}},
		{statuses: []int{200, 200, 200, 200}, body: `{"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":4096}}`, want: "may have cut it"},
		{statuses: []int{429, 429, 429, 429}, body: "Request too large on tokens per min (TPM)", want: "larger context"},
		{statuses: []int{401}, body: `{"error":{"message":"bad key ` + key + `"}}`, want: "bad key [hidden]"},
		{statuses: []int{307}, want: "answered 307"},
		{statuses: []int{400}, body: "the request exceeds the available context size"},
		{statuses: []int{200}, body: strings.Repeat(" ", 8<<20+1), want: "limit of 8 MiB"},
		{statuses: []int{200}, body: "<html>" + key, want: "no chat completion"},
		{statuses: []int{hang}, want: timeoutVariable},
	} {
		var requests atomic.Int32
		client := open(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			switch i := int(requests.Add(1)) - 1; {
			case i >= len(c.statuses):
				fmt.Fprint(w, fine)
			case c.statuses[i] == hang:
				<-r.Context().Done()
			case c.statuses[i] == drop:
				panic(http.ErrAbortHandler)
			default:
				w.Header().Set("Retry-After", c.retryAfter)
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.statuses[i])
				fmt.Fprint(w, c.body)
			}
		})
		if c.statuses[0] == hang {
			client.limits.Timeout = 50 * time.Millisecond
		}
		_, err := do(t, client)
		if (err == nil) != (c.want == "") || (err != nil && (!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), key))) {
			t.Errorf("%v: got %v, want %q", c.statuses, err, c.want)
		}
	}
}

func TestEndlessReasoningIsGivenUp(t *testing.T) {
	var asked []string
	c := open(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		asked = append(asked, gjson.GetBytes(body, "[max_tokens,reasoning_effort]").Raw)
		fmt.Fprint(w, `{"choices":[{"message":{"content":"","reasoning":"Hm."},"finish_reason":"length"}]}`)
	})
	c.ollama = true
	_, err := do(t, c)
	if got := strings.Join(asked, ""); !strings.Contains(fmt.Sprint(err), "no end") || got != `[1910][7640,"none"][30560,"none"][32000,"none"]` {
		t.Errorf("%v after %s", err, got)
	}
}
