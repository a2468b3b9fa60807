package server

import (
	"context"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
	"loregraph/tools"
)

const (
	scheme   = "loregraph://"
	jsonType = "application/json"
)

// resource is a read of one tool under an address.
type resource struct {
	name, description string
	tool              string
	arguments         rawjson.Object
	paged             bool
}

var resources = []resource{
	{name: "schema", description: "The node and edge types, as YAML", tool: "get_schema"},
	{name: "bootstrap", description: "The note that starts every chat, with the pinned nodes", tool: "bootstrap"},
	{name: "nodes", description: "Nodes, newest first", tool: "search", arguments: `{"query":"","limit":100}`, paged: true},
	{name: "facts", description: "Active facts, newest first", tool: "search", arguments: `{"query":"","limit":100,"type":"` + graph.Fact + `"}`, paged: true},
	{name: "edges", description: "Edges, newest first", tool: "list_edges", arguments: `{"limit":100}`, paged: true},
}

func (e *endpoint) addResources(server *mcp.Server) {
	for _, r := range resources {
		read := func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return e.read(ctx, req, r)
		}
		server.AddResource(&mcp.Resource{URI: scheme + r.name, Name: r.name, Description: r.description, MIMEType: r.mimeType()}, read)
		if r.paged {
			server.AddResourceTemplate(&mcp.ResourceTemplate{
				URITemplate: scheme + r.name + "{?offset}", Name: r.name + "-page", MIMEType: jsonType,
				Description: r.description + ", from an offset; next in a page is the address of the one after",
			}, read)
		}
	}
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: scheme + "nodes/{id}", Name: "node", Description: "One node with its edges and facts", MIMEType: jsonType,
	}, func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		id, err := url.PathUnescape(strings.TrimPrefix(req.Params.URI, scheme+"nodes/"))
		if err != nil {
			return nil, mcp.ResourceNotFoundError(req.Params.URI)
		}
		return e.read(ctx, req, resource{tool: "get_node", arguments: rawjson.Object(`{"include":["edges","facts"]}`).With("id", rawjson.String(id))})
	})
}

func (r resource) mimeType() string {
	if r.name == "schema" {
		return "application/yaml"
	}
	return jsonType
}

func (e *endpoint) read(ctx context.Context, req *mcp.ReadResourceRequest, r resource) (*mcp.ReadResourceResult, error) {
	_, offset, _ := strings.Cut(req.Params.URI, "?offset=")
	if r.paged {
		r.arguments = r.arguments.With("offset", rawjson.String(offset))
	}
	// A client may fetch resources unasked, which is neither use nor the agent's first search.
	onlooker := &Conversation{Client: e.who.Client, ReadOnly: true}
	onlooker.searched.Store(true)
	reply := e.hub.Call(ctx, onlooker, nameOf(req.ClientInfo()), tools.Find(r.tool), json.RawMessage(r.arguments))
	if err := reply.Err(); err != nil {
		return nil, resourceError(req.Params.URI, err)
	}
	body := rawjson.Object(reply.Text)
	if r.name == "schema" {
		reply.Text = body.Get("yaml").Text()
		if next := body.Get("next_offset"); next != "" {
			reply.Text += "\n# Cut here; get_schema with offset " + next.Text() + " gives the rest.\n"
		}
	} else if r.paged && body.Get("has_more") == "true" {
		start, _ := strconv.Atoi(offset) // the tool has accepted both
		count, _ := strconv.Atoi(body.Get("count").Text())
		reply.Text = string(body.With("next", rawjson.String(scheme+r.name+"?offset="+strconv.Itoa(start+count))))
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: req.Params.URI, MIMEType: r.mimeType(), Text: reply.Text}}}, nil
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
