package server

import (
	"context"
	"encoding/json"
	"strings"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/rawjson"
	"loregraph/tools"
)

// shortcut answers tool calls without the SDK, whose JSON handling costs
// several times what a read does. The SDK still judges the protocol: a call
// takes the shortcut only after the SDK has answered one on the same terms.
type shortcut struct {
	*endpoint
	client   atomic.Pointer[string] // of the SDK's latest tool call
	accepted atomic.Pointer[precedent]
}

// precedent is what the SDK made of a call.
type precedent struct {
	terms  string
	client string
	frame  string
}

// toolCall is a request that holds nothing but a tool, its arguments and _meta.
type toolCall struct {
	tool      *tools.Tool
	arguments json.RawMessage
	// terms are the protocol's own members of _meta, such as its version and the client's name.
	terms string
	// progressToken is the client's own JSON, or nil.
	progressToken any
}

func newShortcut(e *endpoint, server *mcp.Server) *shortcut {
	s := &shortcut{endpoint: e}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if call, ok := req.(*mcp.CallToolRequest); ok {
				s.client.Store(new(nameOf(call.ClientInfo())))
			}
			return next(ctx, method, req)
		}
	})
	return s
}

// read returns nil for a request that only the SDK can answer.
func (s *shortcut) read(request *jsonrpc.Request) *toolCall {
	if s == nil || request.Method != "tools/call" {
		return nil
	}
	var call toolCall
	for key, value := range rawjson.Object(request.Params).All() {
		switch {
		case key == "name" && value.Kind() == rawjson.KindString:
			call.tool = tools.Find(value.Text())
		case key == "arguments":
			call.arguments = json.RawMessage(value)
		case key == "_meta" && value.Kind() == rawjson.KindObject:
			for name, term := range rawjson.Object(value).All() {
				if strings.HasPrefix(name, "io.modelcontextprotocol/") {
					call.terms += name + string(term)
				}
				if name == "progressToken" && (term.Kind() == rawjson.KindString || term.Kind() == rawjson.KindNumber) {
					call.progressToken = json.RawMessage(term)
				}
			}
		default:
			return nil
		}
	}
	if call.tool == nil || call.tool.MayAsk() || !s.offers(call.tool.Name) {
		return nil
	}
	return &call
}

// learn notes the result that the SDK gave its latest call.
func (s *shortcut) learn(call *toolCall, result []byte) {
	s.accepted.Store(&precedent{call.terms, *s.client.Load(), frameOf(result)})
}

// precedentFor returns nil unless the call may take the shortcut.
func (s *shortcut) precedentFor(call *toolCall) *precedent {
	if call != nil {
		if p := s.accepted.Load(); p != nil && p.terms == call.terms {
			return p
		}
	}
	return nil
}

func (s *shortcut) answer(ctx context.Context, id jsonrpc.ID, call *toolCall, p *precedent) []byte {
	return resultOf(call.tool, s.hub.Call(ctx, s.who, p.client, call.tool, call.arguments)).response(id, p.frame)
}
