package mcpserver

import (
	"cmp"
	"encoding/json"

	"loregraph/internal/toolkit"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// resultOf returns a tool's reply as MCP carries it: as text, and again as JSON.
func resultOf(reply toolkit.Reply) *mcp.CallToolResult {
	text := cmp.Or(reply.Plain, reply.Text)
	result := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}, IsError: reply.Err != nil}
	if reply.Plain == "" || reply.Err == nil { // a compat tool's failure is text alone
		result.StructuredContent = json.RawMessage(reply.Text)
	}
	return result
}

// failedResult returns the result of a tool call that the SDK never sees.
// mcp.CallToolResult will not do, since only the SDK can set its resultType.
func failedResult(why error, stateless bool) json.RawMessage {
	text := toolkit.RenderError(why)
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
