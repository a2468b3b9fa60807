package llm

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type request struct {
	Model               string         `json:"model,omitempty"`
	Messages            []message      `json:"messages"`
	ResponseFormat      rawjson.Object `json:"response_format,omitempty"`
	Temperature         *float64       `json:"temperature,omitempty"`
	MaxTokens           int            `json:"max_tokens,omitempty"`
	MaxCompletionTokens int            `json:"max_completion_tokens,omitempty"`
	ReasoningEffort     string         `json:"reasoning_effort,omitempty"`
}

// format is how firmly a request can insist on the reply's shape.
type format int

const (
	bySchema format = iota
	anyObject
	byPromptAlone
)

// dialect holds the options of a request that a server has refused so far.
type dialect struct {
	format                               format
	noTemperature, noMaxTokens, noEffort bool
}

// relax drops one option of the request that the server has refused. It reports
// whether there was one left to drop, so that the request is worth sending again.
func (d *dialect) relax(sent request, r endpoint.Reply) bool {
	malformed := r.Status == http.StatusBadRequest || r.Status == http.StatusUnprocessableEntity
	switch {
	case overflows(r):
		return false
	case malformed && sent.ReasoningEffort != "":
		d.noEffort = true
	case malformed && !d.noMaxTokens && strings.Contains(r.Body, "max_tokens"):
		d.noMaxTokens = true
	case malformed && !d.noTemperature && strings.Contains(r.Body, "temperature"):
		d.noTemperature = true
	case d.format < byPromptAlone && (malformed || strings.Contains(r.Body, "response_format")):
		d.format++
	default:
		return false
	}
	return true
}

func (c *Client) request(task Task, messages []message, limit int) request {
	r := request{Model: c.model, Messages: messages, Temperature: new(0.0), MaxTokens: limit}
	if c.dialect.noTemperature {
		r.Temperature = nil
	}
	if c.dialect.noMaxTokens {
		r.MaxTokens, r.MaxCompletionTokens = 0, limit
	}
	// Long reasoning outgrows Ollama's context. Ollama then drops the start of the prompt, which holds the task.
	if c.ollama && c.reasoning > 0 && !c.dialect.noEffort {
		r.ReasoningEffort = "none"
	}
	switch c.dialect.format {
	case bySchema:
		schema := rawjson.Empty.With("name", rawjson.String(task.Name)).With("schema", rawjson.Value(task.Schema))
		r.ResponseFormat = rawjson.Object(`{"type":"json_schema"}`).With("json_schema", rawjson.Value(schema))
	case anyObject:
		r.ResponseFormat = `{"type":"json_object"}`
	}
	return r
}

// completion is a model's message.
type completion struct {
	text     string // without reasoning
	cutOff   bool   // by its length limit
	reasoned bool
}

// chat returns the model's next message, of at most limit tokens.
func (c *Client) chat(ctx context.Context, task Task, messages []message, limit int) (completion, error) {
	for {
		sent := c.request(task, messages, limit)
		body, err := rawjson.Marshal(sent)
		if err != nil {
			return completion{}, err
		}
		r, err := c.post(ctx, []byte(body))
		if err != nil {
			return completion{}, err
		}
		if r.Status != http.StatusOK {
			if c.dialect.relax(sent, r) {
				continue
			}
			return completion{}, c.refusal(r)
		}
		choice := gjson.Get(r.Body, "choices.0")
		if !gjson.Valid(r.Body) || !choice.Get("message").IsObject() {
			return completion{}, c.fail(fault.Unavailable, "answered with no chat completion: %s. Check the address, which mostly ends in /v1", c.server.Redact(r.Body))
		}
		c.Usage.add(gjson.Get(r.Body, "usage"), len(body), len(choice.Get("message").Raw))
		// A prompt that fills the whole context may have been cut to fit it.
		if counted := gjson.Get(r.Body, "usage.prompt_tokens").Int(); counted >= int64(c.context-1) {
			return completion{}, c.fail(fault.TooLarge, "counted %d tokens in the prompt, and may have cut it. Shorten the text, or %s", counted, HowToEnlarge)
		}
		return readChoice(choice), nil
	}
}

func readChoice(choice gjson.Result) completion {
	said := choice.Get("message")
	content := said.Get("content")
	text := cmp.Or(content.Str, said.Get("refusal").Str)
	if content.IsArray() {
		for _, part := range content.Array() {
			if kind := part.Get("type").Str; kind != "reasoning" && kind != "thinking" {
				text += part.Get("text").Str
			}
		}
	}
	text, tagged := withoutReasoning(text)
	// Ollama has the first of these fields, and llama.cpp the second. OpenAI
	// hides the reasoning, so a reply that never got to its object counts too.
	apart := said.Get("reasoning").Str != "" || said.Get("reasoning_content").Str != ""
	return completion{
		text:     text,
		cutOff:   choice.Get("finish_reason").Str == "length",
		reasoned: tagged || apart || !strings.Contains(text, "{"),
	}
}

func (u *Usage) add(reported gjson.Result, sentBytes, gotBytes int) {
	prompt, completion := int(reported.Get("prompt_tokens").Int()), int(reported.Get("completion_tokens").Int())
	if prompt+completion == 0 {
		prompt, completion = (sentBytes+3)/4, (gotBytes+3)/4
		u.Estimated = true
	}
	u.Prompt += prompt
	u.Completion += completion
	u.Total += prompt + completion
	u.Requests++
}
