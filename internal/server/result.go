package server

import (
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/rawjson"
	"loregraph/tools"
)

// result is a tool's reply as MCP carries it.
type result struct {
	text       string
	structured string // JSON, or nothing
	failed     bool
}

func plainResult(reply tools.Reply) result { return result{reply.Text, reply.Text, reply.Failed} }

func resultOf(t *tools.Tool, reply tools.Reply) result {
	r := plainResult(reply)
	if text, isCompat := t.CompatText(reply); isCompat {
		if r.text = text; r.failed {
			r.structured = ""
		}
	}
	return r
}

func (r result) forSDK() *mcp.CallToolResult {
	sent := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: r.text}}, IsError: r.failed}
	if r.structured != "" {
		sent.StructuredContent = json.RawMessage(r.structured)
	}
	return sent
}

// frameOf returns the members that the SDK has put around a result, each after a comma.
func frameOf(encoded []byte) string {
	frame := rawjson.Object(encoded).Without("content", "structuredContent", "isError")
	if frame.IsEmpty() {
		return ""
	}
	return "," + string(frame[1:len(frame)-1])
}

// statelessFrame is what the SDK puts around a result for a stateless request.
func statelessFrame() string {
	meta, _ := rawjson.Marshal(mcp.Meta{mcp.MetaKeyServerInfo: serverInfo()}) // only strings
	return `,"resultType":"complete","_meta":` + string(meta)
}

// response returns the message that the SDK would make of the result.
func (r result) response(id jsonrpc.ID, frame string) []byte {
	line := startResponse(id, len(r.text)*5/4+len(r.structured)+len(frame)+80)
	line = append(rawjson.AppendString(append(line, `{"content":[{"type":"text","text":`...), r.text), "}]"...)
	if r.structured != "" {
		line = append(append(line, `,"structuredContent":`...), r.structured...)
	}
	if r.failed {
		line = append(line, `,"isError":true`...)
	}
	return append(append(line, frame...), "}}"...)
}
