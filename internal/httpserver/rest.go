package httpserver

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
	"loregraph/internal/server"
	"loregraph/tools"
)

const apiPath = "/api/v1"

// toolRoute is a tool under an address.
type toolRoute struct {
	method, path string
	tool         *tools.Tool
	// id and summary name the operation in the OpenAPI document.
	id, summary string
	// fixed are arguments that the route supplies; unused are those that make no sense on it.
	fixed  rawjson.Object
	unused []string
	// creates names the member of the reply that a success has made.
	creates string
	// personal routes are for a signed-in person, not for an agent.
	personal bool
}

func (t toolRoute) takesID() bool { return strings.HasSuffix(t.path, "{id}") }

func (t toolRoute) hasBody() bool { return t.method == http.MethodPost || t.method == http.MethodPatch }

func resourceRoutes() []toolRoute {
	const get, post, patch, remove = http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete
	return []toolRoute{
		{method: get, path: "/nodes", tool: tools.Find("search"), id: "listNodes", summary: "List nodes, newest first", fixed: `{"query":""}`, unused: []string{"query", "weights", "explain"}},
		{method: post, path: "/nodes", tool: tools.Find("add_node"), id: "createNode", creates: "node"},
		{method: get, path: "/nodes/{id}", tool: tools.Find("get_node"), id: "readNode", summary: "Get a node", unused: []string{"ids"}},
		{method: patch, path: "/nodes/{id}", tool: tools.Find("update_node"), id: "updateNode"},
		{method: remove, path: "/nodes/{id}", tool: tools.Find("delete_node"), id: "deleteNode"},
		{method: get, path: "/edges", tool: tools.Find("list_edges"), id: "listEdges"},
		{method: post, path: "/edges", tool: tools.Find("add_edge"), id: "createEdge", creates: "edge"},
		{method: get, path: "/edges/{id}", tool: tools.Find("get_edge"), id: "readEdge"},
		{method: patch, path: "/edges/{id}", tool: tools.Find("update_edge"), id: "updateEdge"},
		{method: remove, path: "/edges/{id}", tool: tools.Find("delete_edge"), id: "deleteEdge"},
		{method: get, path: "/search", tool: tools.Find("search"), id: "searchNodes"},
		{method: get, path: "/schema", tool: tools.Find("get_schema"), id: "readSchema"},
		{method: patch, path: "/schema", tool: tools.Find("apply_schema"), id: "updateSchema"},
		{method: post, path: "/backups", tool: tools.Find("backup_now"), id: "createBackup", summary: "Back the memory up now, beside its automatic backups"},
		{method: get, path: "/graph", tool: tools.Find("excerpt"), id: "readGraph", summary: "Some nodes in brief, and the edges between them"},
		{method: get, path: "/approvals", tool: tools.Find("approvals"), id: "listApprovals", summary: "What agents ask approval for; only for a signed-in page", personal: true},
		{method: post, path: "/approvals", tool: tools.Find("approve"), id: "decideApproval", summary: "Approve or deny a request; only for a signed-in page", personal: true},
	}
}

// apiClient is the client that a request to the API counts as. The caller must leave it.
func (s *Server) apiClient(r *http.Request, g grant) (*client, error) {
	name := "rest"
	if g.signIn != "" {
		name = "page"
	}
	id, err := identify(r, g, apiPath, name)
	if err != nil {
		return nil, err
	}
	return s.clients.enter(id, func() *client { return s.newClient(id) })
}

func (s *Server) serveTool(route toolRoute) grantedHandler {
	return func(w http.ResponseWriter, r *http.Request, g grant) {
		arguments, err := route.arguments(r)
		if err != nil {
			refuse(w, err)
			return
		}
		c, err := s.apiClient(r, g)
		if err != nil {
			refuse(w, err)
			return
		}
		defer s.clients.leave(c)
		who := c.who
		if g.signIn != "" && route.tool.Name == "get_node" { // the page reads again at every change, which is not use
			who = &server.Conversation{Client: who.Client, ID: who.ID, ReadOnly: true, Around: who.Around}
		}
		reply := s.hub.Call(r.Context(), who, "", route.tool, json.RawMessage(arguments))
		if reply.Failed {
			refuse(w, failureOf(reply))
			return
		}
		status := http.StatusOK
		if body := rawjson.Object(reply.Text); route.creates != "" && body.Get("existing") == "" {
			status = http.StatusCreated
			w.Header().Set("Location", apiPath+route.path+"/"+escapeID(rawjson.Object(body.Get(route.creates)).Get("id").Text()))
		}
		sendJSON(w, status, reply.Text)
	}
}

func escapeID(id string) string {
	if id == "." || id == ".." {
		return strings.Repeat("%2E", len(id))
	}
	return url.PathEscape(id)
}

// arguments gathers a call's arguments from the body, the query and the path.
// They stay JSON text throughout, so numbers keep every digit.
func (t toolRoute) arguments(r *http.Request) (rawjson.Object, error) {
	arguments, err := bodyArguments(r)
	if err != nil {
		return "", err
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return "", fault.Invalid("the query is malformed (%v). Percent-encode its values", err)
	}
	if t.path == "/search" && query.Has("q") && !query.Has("query") {
		query["query"] = query["q"]
		query.Del("q")
	}
	if t.takesID() {
		query.Add("id", r.PathValue("id"))
	}
	var members []rawjson.Member
	for name, values := range query {
		value := rawjson.String(values[0]) // tools read numbers and objects from strings
		if name == "include" {
			value, _ = rawjson.Marshal(strings.Split(strings.Join(values, ","), ",")) // strings always encode
		} else if inBody := arguments.Get(name); len(values) > 1 || (inBody != "" && inBody.Text() != values[0]) {
			return "", fault.Invalid("%s is given twice. Give it once", fault.Quote(name))
		}
		members = append(members, rawjson.Member{Key: name, Value: value})
	}
	if len(members) == 0 && t.fixed == "" {
		return arguments, nil
	}
	return t.fixed.Merge(arguments).Merge(rawjson.NewObject(members...)), nil
}

func bodyArguments(r *http.Request) (rawjson.Object, error) {
	const deepest = 200 // far above what a tool accepts
	body, err := readBody(r)
	if body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))); err != nil || len(body) == 0 {
		return rawjson.Empty, err
	}
	if rawjson.Depth(body) > deepest {
		return "", fault.New(fault.TooLarge, "the body nests too deep. Flatten it")
	}
	value, err := rawjson.Clean(body)
	if err != nil {
		return "", fault.Invalid("the body is not valid JSON: %v", err)
	}
	if value.Kind() != rawjson.KindObject {
		return "", fault.Invalid(`the body must be a JSON object of arguments, such as {"id": "ana"}`)
	}
	return rawjson.Object(value), nil
}

// noRoute answers a request under /api that nothing else took.
func (s *Server) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete} {
		if _, pattern := s.mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host}); strings.HasPrefix(pattern, method) {
			allowed = append(allowed, method)
		}
	}
	name, isTool := strings.CutPrefix(r.URL.Path, apiPath+"/tools/")
	switch {
	case len(allowed) > 0:
		refuseMethod(w, r, allowed...)
	case isTool:
		refuse(w, fault.New(fault.NotFound, "%v", tools.Unknown(name, s.apiTools)))
	default:
		refuse(w, fault.New(fault.NotFound, "there is nothing at %s. %s lists the routes", fault.Quote(r.URL.Path), docsPath))
	}
}
