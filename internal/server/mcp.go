package server

import (
	"context"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph"
	"loregraph/prompts"
	"loregraph/tools"
)

// endpoint is the MCP face of a hub for one conversation.
type endpoint struct {
	hub     *Hub
	who     *Conversation
	offered []*tools.Tool
}

// MCP returns a server that offers the tools to one conversation.
func (h *Hub) MCP(who *Conversation, chosen []*tools.Tool) *mcp.Server {
	return h.endpoint(who, chosen).server()
}

func (h *Hub) endpoint(who *Conversation, chosen []*tools.Tool) *endpoint {
	return &endpoint{h, who, slices.DeleteFunc(slices.Clone(chosen), func(t *tools.Tool) bool { return t.Writes && who.ReadOnly })}
}

func serverInfo() *mcp.Implementation {
	return &mcp.Implementation{Name: "loregraph", Title: "Loregraph", Version: loregraph.Version}
}

func (e *endpoint) server() *mcp.Server {
	server := mcp.NewServer(serverInfo(), &mcp.ServerOptions{
		Instructions: prompts.Instructions(e.offers),
		// The lists never change, so there is nothing to notify.
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
		// No shared cache may keep a reply. Even the lists depend on the caller's rights.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, t := range e.offered {
		// The SDK's typed AddTool would round large integers.
		server.AddTool(e.describe(t), func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return e.call(ctx, req, t), nil
		})
	}
	server.AddReceivingMiddleware(codeErrors, e.explainUnlisted)
	e.addPrompts(server)
	e.addResources(server)
	e.addGraphResource(server)
	return server
}

func (e *endpoint) offers(name string) bool { return slices.Contains(e.offered, tools.Find(name)) }

func (e *endpoint) describe(t *tools.Tool) *mcp.Tool {
	annotations := &mcp.ToolAnnotations{ReadOnlyHint: !t.Writes, IdempotentHint: t.Idempotent, OpenWorldHint: new(false)}
	if t.Writes {
		annotations.DestructiveHint = &t.Destructive
	}
	return &mcp.Tool{
		Name: t.Name, Title: t.Title, Description: t.Description, Annotations: annotations,
		InputSchema: e.hub.InputSchema(t), OutputSchema: t.OutputSchema(),
	}
}

func (e *endpoint) call(ctx context.Context, req *mcp.CallToolRequest, t *tools.Tool) *mcp.CallToolResult {
	reporting, finish := notifyProgress(ctx, req.Params.GetProgressToken(), func(progress *mcp.ProgressNotificationParams) {
		_ = req.Session.NotifyProgress(ctx, progress) // a broken connection shows at the response
	})
	reply := e.hub.Call(reporting, e.who, nameOf(req.ClientInfo()), t, req.Params.Arguments)
	finish()
	if reply.Failed {
		var questions mcp.InputRequestMap
		if reply, questions = e.askPerson(ctx, req, t, reply); questions != nil {
			return &mcp.CallToolResult{InputRequests: questions}
		}
	}
	return resultOf(t, reply)
}

func nameOf(client *mcp.Implementation) string {
	if client == nil {
		return ""
	}
	return client.Name
}

// addGraphResource offers the one resource of @modelcontextprotocol/server-memory beside its tools.
func (e *endpoint) addGraphResource(server *mcp.Server) {
	const uri = "memory://knowledge-graph"
	if !e.offers("read_graph") {
		return
	}
	listed := &mcp.Resource{URI: uri, Name: "knowledge-graph", Description: "Every entity and relation", MIMEType: jsonType}
	server.AddResource(listed, func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		t := tools.Find("read_graph")
		reply := e.hub.Call(ctx, e.who, nameOf(req.ClientInfo()), t, nil)
		if err := reply.Err(); err != nil {
			return nil, resourceError(uri, err)
		}
		text, _ := t.CompatText(reply)
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, MIMEType: jsonType, Text: text}}}, nil
	})
}

// codeErrors gives a JSON-RPC code to the errors that the SDK would send with code 0.
func codeErrors(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		switch {
		case err == nil || hasCode(err):
			return result, err
		case method == "initialize": // a second one
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: err.Error()}
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
	}
}

func hasCode(err error) bool {
	_, ok := errors.AsType[*jsonrpc.Error](err)
	return ok
}

// explainUnlisted answers a call of a tool that is not offered with the reason.
func (e *endpoint) explainUnlisted(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		call, ok := req.(*mcp.CallToolRequest)
		if !ok || call.Params == nil || e.offers(call.Params.Name) {
			return next(ctx, method, req)
		}
		if t := tools.Find(call.Params.Name); t != nil && t.Writes && e.who.ReadOnly {
			return e.call(ctx, call, t), nil // the read_only failure
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: tools.Unknown(call.Params.Name, e.offered).Error()}
	}
}

func (e *endpoint) addPrompts(server *mcp.Server) {
	for _, p := range prompts.All() {
		if slices.ContainsFunc(p.Needs, func(tool string) bool { return !e.offers(tool) }) {
			continue
		}
		listed := &mcp.Prompt{Name: p.Name, Title: p.Title, Description: p.Description}
		if p.Argument != "" {
			listed.Arguments = []*mcp.PromptArgument{{Name: p.Argument, Description: p.ArgumentDoc}}
		}
		server.AddPrompt(listed, func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: p.Text(req.Params.Arguments[p.Argument])}}
			return &mcp.GetPromptResult{Description: p.Description, Messages: []*mcp.PromptMessage{message}}, nil
		})
	}
}
