package server

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/tools"
)

// resultOf returns a tool's reply as MCP carries it: as text, and again as JSON.
func resultOf(t *tools.Tool, reply tools.Reply) *mcp.CallToolResult {
	result := &mcp.CallToolResult{IsError: reply.Failed}
	text, isCompat := t.CompatText(reply)
	if !isCompat {
		text = reply.Text
	}
	result.Content = []mcp.Content{&mcp.TextContent{Text: text}}
	if !isCompat || !reply.Failed {
		result.StructuredContent = json.RawMessage(reply.Text)
	}
	return result
}

// failedResult returns the result of a tool call that the SDK never sees.
// mcp.CallToolResult will not do, since only the SDK can set its resultType.
func failedResult(why error, stateless bool) json.RawMessage {
	text := tools.Failure(why).Text
	result := struct {
		Content           []mcp.Content   `json:"content"`
		StructuredContent json.RawMessage `json:"structuredContent"`
		IsError           bool            `json:"isError"`
		ResultType        string          `json:"resultType,omitempty"`
		Meta              mcp.Meta        `json:"_meta,omitempty"`
	}{Content: []mcp.Content{&mcp.TextContent{Text: text}}, StructuredContent: json.RawMessage(text), IsError: true}
	if stateless {
		result.ResultType = "complete"
		result.Meta = mcp.Meta{mcp.MetaKeyServerInfo: serverInfo()}
	}
	encoded, _ := json.Marshal(result) // only strings and valid JSON
	return encoded
}
