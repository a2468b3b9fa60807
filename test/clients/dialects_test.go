//go:build unix

package clients

import (
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// messagesAPI is Anthropic's Messages API, which Claude Code speaks.
type messagesAPI struct{}

func (messagesAPI) isChat(path string, request gjson.Result) bool {
	return path == "/v1/messages" && request.Get("tools.#").Int() > 0
}

func (messagesAPI) results(request gjson.Result) (texts []string) {
	for _, message := range request.Get("messages").Array() {
		for _, block := range message.Get(`content.#(type=="tool_result")#`).Array() {
			texts = append(texts, textOf(block.Get("content")))
		}
	}
	return texts
}

func (api messagesAPI) call(id string, c toolCall) []string {
	block := fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"mcp__loregraph__%s","input":{}}`, id, c.tool)
	return api.message(id, block, `{"type":"input_json_delta","partial_json":`+harness.Quote(c.arguments)+`}`, "tool_use")
}

func (api messagesAPI) say(text string) []string {
	return api.message(rand.Text(), `{"type":"text","text":""}`, `{"type":"text_delta","text":`+harness.Quote(text)+`}`, "end_turn")
}

func (messagesAPI) message(id, block, delta, stopReason string) []string {
	return []string{
		`{"type":"message_start","message":{"id":"msg_` + id + `","type":"message","role":"assistant","model":"scripted","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stopReason + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

// responsesAPI is OpenAI's Responses API, which Codex speaks.
type responsesAPI struct{}

func (responsesAPI) isChat(path string, _ gjson.Result) bool { return path == "/v1/responses" }

func (responsesAPI) results(request gjson.Result) (texts []string) {
	for _, item := range request.Get(`input.#(type=="function_call_output")#`).Array() {
		texts = append(texts, textOf(item.Get("output")))
	}
	return texts
}

func (api responsesAPI) call(id string, c toolCall) []string {
	return api.response(fmt.Sprintf(`{"type":"function_call","call_id":%q,"namespace":"mcp__loregraph","name":%q,"arguments":%s}`, id, c.tool, harness.Quote(c.arguments)))
}

func (api responsesAPI) say(text string) []string {
	return api.response(`{"type":"message","role":"assistant","content":[{"type":"output_text","text":` + harness.Quote(text) + `}]}`)
}

func (responsesAPI) response(item string) []string {
	return []string{
		`{"type":"response.created","response":{"id":"response"}}`,
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"response","usage":{"input_tokens":5000,"output_tokens":1,"total_tokens":5001}}}`,
	}
}

// geminiAPI is Google's API, which Gemini CLI speaks.
type geminiAPI struct{}

func (geminiAPI) isChat(path string, _ gjson.Result) bool {
	return strings.HasSuffix(path, ":streamGenerateContent")
}

func (geminiAPI) results(request gjson.Result) (texts []string) {
	for _, content := range request.Get("contents").Array() {
		for _, response := range content.Get("parts.#.functionResponse.response").Array() {
			texts = append(texts, response.Get("output").Str+response.Get("error").Str)
		}
	}
	return texts
}

func (api geminiAPI) call(id string, c toolCall) []string {
	return api.candidate(fmt.Sprintf(`{"functionCall":{"id":%q,"name":"mcp_loregraph_%s","args":%s}}`, id, c.tool, c.arguments))
}

func (api geminiAPI) say(text string) []string {
	return api.candidate(`{"text":` + harness.Quote(text) + `}`)
}

func (geminiAPI) candidate(part string) []string {
	return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}]}`}
}
