// Package mcpserver offers the tools over MCP. The SDK does the protocol; what
// stands in front of it keeps a client's calls in order, and answers bad lines.
package mcpserver

import (
	"context"
	"errors"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph"
	"loregraph/internal/caller"
	"loregraph/internal/toolkit"
	"loregraph/prompts"
	"loregraph/tools"
)

// endpoint is the MCP face of one session.
type endpoint struct {
	session *toolkit.Session
	handle  toolkit.Handler
	offered []*toolkit.Tool
	roots   roots
}

// New returns a server that offers the chosen tools to one session. handle
// answers its calls, and is session.Call or wraps that.
func New(session *toolkit.Session, chosen []*toolkit.Tool, handle toolkit.Handler) *mcp.Server {
	allowed := slices.DeleteFunc(slices.Clone(chosen), func(t *toolkit.Tool) bool { return t.Allow(session.Caller) != nil })
	if session.OpenPage == nil {
		allowed = tools.WithoutBrowser(allowed)
	}
	return (&endpoint{session: session, handle: handle, offered: allowed}).server()
}

func serverInfo() *mcp.Implementation {
	return &mcp.Implementation{Name: "loregraph", Title: "Loregraph", Version: loregraph.Version}
}

func (e *endpoint) server() *mcp.Server {
	server := mcp.NewServer(serverInfo(), &mcp.ServerOptions{
		Instructions: prompts.Instructions(e.offers),
		// The lists never change, so there is nothing to notify.
		Capabilities:            &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Prompts: &mcp.PromptCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
		RootsListChangedHandler: func(context.Context, *mcp.RootsListChangedRequest) { e.roots.askAgain() },
		// No shared cache may keep a reply. Even the lists depend on the caller's rights.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	for _, t := range e.offered {
		// The SDK's typed AddTool would round large integers.
		server.AddTool(e.describe(t), func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return e.call(ctx, req, t), nil
		})
	}
	server.AddReceivingMiddleware(codeErrors, e.explainUnlisted, e.noteArrival)
	e.addPrompts(server)
	e.addResources(server)
	return server
}

func (e *endpoint) offers(name string) bool { return slices.Contains(e.offered, tools.Find(name)) }

func (e *endpoint) describe(t *toolkit.Tool) *mcp.Tool {
	annotations := &mcp.ToolAnnotations{ReadOnlyHint: !t.Writes, IdempotentHint: t.Idempotent || !t.Writes, OpenWorldHint: new(false)}
	if t.Writes {
		annotations.DestructiveHint = &t.Destructive
	}
	var meta mcp.Meta
	if t.AlwaysInView {
		meta = mcp.Meta{"anthropic/alwaysLoad": true} // Claude Code shows the model only the names of other tools
	}
	return &mcp.Tool{
		Meta: meta,
		Name: t.Name, Title: t.Title, Description: t.Description, Annotations: annotations,
		InputSchema: t.InputSchemaOn(e.session.Hub).JSON(), OutputSchema: t.OutputSchema().JSON(),
	}
}

func (e *endpoint) call(ctx context.Context, req *mcp.CallToolRequest, t *toolkit.Tool) *mcp.CallToolResult {
	if questions := e.askForRoots(ctx, req); questions != nil {
		return &mcp.CallToolResult{InputRequests: questions}
	}
	call := toolkit.Call{Tool: t, Arguments: req.Params.Arguments, Caller: e.caller(req.ClientInfo())}
	reporting, finish := notifyProgress(ctx, req.Params.GetProgressToken(), func(progress *mcp.ProgressNotificationParams) {
		_ = req.Session.NotifyProgress(ctx, progress) // a broken connection shows at the response
	})
	call.Caller.Progress = progressListener(reporting)
	reply := e.handle(ctx, call)
	finish()
	call.Caller.Progress = nil
	reply, questions := e.askForApproval(ctx, req, call, reply)
	if questions != nil {
		return &mcp.CallToolResult{InputRequests: questions}
	}
	return resultOf(e.pointToPage(t, reply))
}

func (e *endpoint) caller(client *mcp.Implementation) caller.Caller {
	who := e.session.Caller
	who.ProjectFolder = e.roots.folderOr(who.ProjectFolder)
	if client == nil {
		return who.Named("")
	}
	return who.Named(client.Name)
}

// noteArrival counts a client as connected before its first call of a tool.
func (e *endpoint) noteArrival(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		sender, ok := req.(interface{ ClientInfo() *mcp.Implementation })
		if ok && err == nil && slices.Contains([]string{"initialize", "server/discover", "tools/list"}, method) {
			e.session.NoteVisit("", e.caller(sender.ClientInfo()))
		}
		return result, err
	}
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
		if t := tools.Find(call.Params.Name); t != nil && t.Allow(e.session.Caller) != nil {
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
