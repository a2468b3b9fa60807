package mcpserver

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/args"
	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/owner"
	"loregraph/internal/rawjson"
	"loregraph/internal/toolkit"
	"loregraph/tools"
)

const (
	scheme   = "loregraph://"
	jsonType = "application/json"
)

// pageSize is how many items a page of a resource asks for.
const pageSize = 100

// resource is a read under an address. read gets what follows the resource's name there.
type resource struct {
	name, description, mimeType string
	paged                       bool
	read                        func(r reader, rest string) (string, error)
}

var resources = []resource{
	{"schema", "The node and edge types, as YAML", "application/yaml", false, readSchema},
	{"bootstrap", "The briefing that starts a chat, with the note and the pinned nodes", jsonType, false, readBootstrap},
	{"nodes", "Nodes, newest first", jsonType, true, func(r reader, query string) (string, error) { return readNodes(r, query, "") }},
	{"facts", "Active facts, newest first", jsonType, true, func(r reader, query string) (string, error) { return readNodes(r, query, graph.Fact) }},
	{"edges", "Edges, newest first", jsonType, true, readEdges},
}

func (e *endpoint) addResources(server *mcp.Server) {
	for _, r := range resources {
		handler := e.resourceHandler(scheme+r.name, r.mimeType, r.read)
		server.AddResource(&mcp.Resource{URI: scheme + r.name, Name: r.name, Description: r.description, MIMEType: r.mimeType}, handler)
		if r.paged {
			server.AddResourceTemplate(&mcp.ResourceTemplate{
				URITemplate: scheme + r.name + "{?offset}", Name: r.name + "-page", MIMEType: jsonType,
				Description: r.description + ", from an offset; next in a page is the address of the one after",
			}, handler)
		}
	}
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: scheme + "nodes/{id}", Name: "node", Description: "One node with its edges and facts", MIMEType: jsonType,
	}, e.resourceHandler(scheme+"nodes/", jsonType, readNode))
	if slices.Contains(e.offered, tools.ReadGraph) {
		const uri = "memory://knowledge-graph" // the one resource of @modelcontextprotocol/server-memory
		listed := &mcp.Resource{URI: uri, Name: "knowledge-graph", Description: "Every entity and relation", MIMEType: jsonType}
		server.AddResource(listed, e.resourceHandler(uri, jsonType, func(r reader, _ string) (string, error) {
			reply := e.handle(r.ctx, toolkit.Call{Tool: tools.ReadGraph, Caller: r.who})
			return reply.Plain, reply.Err
		}))
	}
}

// reader is one client's read of the resource at address.
type reader struct {
	ctx     context.Context
	hub     *owner.Hub
	who     caller.Caller
	address string
}

func (e *endpoint) resourceHandler(address, mimeType string, read func(reader, string) (string, error)) mcp.ResourceHandler {
	return func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		uri, who := req.Params.URI, e.caller(req.ClientInfo())
		who.ReadOnly = true // a client may fetch resources unasked, which does not count as use
		text, err := read(reader{ctx, e.session.Hub, who, address}, strings.TrimPrefix(uri, address))
		if err != nil {
			return nil, resourceError(uri, err)
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, MIMEType: mimeType, Text: text}}}, nil
	}
}

func readSchema(r reader, _ string) (string, error) {
	result, err := owner.Run(r.ctx, r.hub, "", engine.GetSchema, r.who, engine.GetSchemaRequest{})
	if next := result.Reply.NextOffset; next != nil {
		result.Reply.YAML += fmt.Sprintf("\n# Cut here; get_schema with offset %d gives the rest.\n", *next)
	}
	return result.Reply.YAML, err
}

func readBootstrap(r reader, _ string) (string, error) {
	return readJSON(r, engine.Bootstrap, engine.BootstrapRequest{Budget: engine.DefaultBriefingBudget})
}

func readNode(r reader, escapedID string) (string, error) {
	id, err := url.PathUnescape(escapedID)
	if err != nil {
		return "", fault.New(fault.NotFound, "%v", err)
	}
	return readJSON(r, engine.GetNode, engine.GetNodeRequest{ID: id, Include: []string{"edges", "facts"}})
}

func readJSON[Request, Reply any](r reader, op *engine.Operation[Request, Reply], req Request) (string, error) {
	result, err := owner.Run(r.ctx, r.hub, "", op, r.who, req)
	if err != nil {
		return "", err
	}
	return toolkit.Render(result, engine.MaxReply)
}

func readNodes(r reader, query, nodeType string) (string, error) {
	request := func(offset int) engine.SearchRequest {
		return engine.SearchRequest{Query: new(""), Type: nodeType, Limit: pageSize, Offset: offset}
	}
	return readPage(r, query, engine.Search, request, func(page *engine.SearchReply) (int, bool) { return page.Count, page.HasMore })
}

func readEdges(r reader, query string) (string, error) {
	request := func(offset int) engine.ListEdgesRequest {
		return engine.ListEdgesRequest{Limit: pageSize, Offset: offset}
	}
	return readPage(r, query, engine.ListEdges, request, func(page *engine.ListEdgesReply) (int, bool) { return page.Count, page.HasMore })
}

// readPage reads the page at the offset in an address's query.
func readPage[Request, Reply any](r reader, query string, op *engine.Operation[Request, Reply], request func(offset int) Request, extent func(*Reply) (count int, more bool)) (string, error) {
	var offset int
	if _, text, _ := strings.Cut(query, "?offset="); text != "" && !args.MeansAbsent(text) {
		if err := args.Read("offset", rawjson.String(text), &offset); err != nil {
			return "", err
		}
	}
	result, err := owner.Run(r.ctx, r.hub, "", op, r.who, request(offset))
	if err != nil {
		return "", err
	}
	page := linkedPage[Reply]{Page: result.Reply, next: func(reply *Reply) string {
		if count, more := extent(reply); more {
			return fmt.Sprintf("%s?offset=%d", r.address, offset+count)
		}
		return ""
	}}
	page.Next = page.next(&page.Page)
	return toolkit.Render(engine.Result[linkedPage[Reply]]{Reply: page, Outcome: result.Outcome}, engine.MaxReply)
}

// linkedPage is a page of a list, with the address of the next one.
type linkedPage[Reply any] struct {
	Page Reply  `json:",embed"`
	Next string `json:"next,omitempty"`
	next func(*Reply) string
}

// Shorten implements engine.Shortener.
func (p *linkedPage[Reply]) Shorten() string {
	how := any(&p.Page).(engine.Shortener).Shorten()
	p.Next = p.next(&p.Page)
	return how
}

func resourceError(uri string, err error) error {
	failure := fault.From(err)
	switch failure.Code {
	case fault.NotFound:
		return mcp.ResourceNotFoundError(uri)
	case fault.InvalidArgument:
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: failure.Message}
	default:
		return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: failure.Message}
	}
}
