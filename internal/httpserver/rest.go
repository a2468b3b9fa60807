package httpserver

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
	"loregraph/internal/textfile"
	"loregraph/internal/toolkit"
	"loregraph/tools"
)

const apiPath = "/api/v1"

// zoneHeader names the zone in which one request's dates are read. The page sends its browser's.
const zoneHeader = "Time-Zone"

// toolRoute is a tool under an address.
type toolRoute struct {
	method, path string
	tool         *toolkit.Tool
	// id and summary name the operation in the OpenAPI document.
	id, summary string
	// fixed are arguments that the route supplies; unused are those that make no sense on it.
	fixed  rawjson.Object
	unused []string
	// creates says that a success has made an item, whose address lies under path.
	creates bool
	// alias is another name for the argument query.
	alias string
	// personal routes are for a signed-in person, not for an agent.
	personal bool
	// forPage marks the page's own routes. A program may sign in too, and the other routes treat it as a program.
	forPage bool
}

func (t toolRoute) takesID() bool { return strings.HasSuffix(t.path, "{id}") }

func (t toolRoute) hasBody() bool { return t.method == http.MethodPost || t.method == http.MethodPatch }

func resourceRoutes() []toolRoute {
	const get, post, patch, remove = http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete
	// REST alone offers these. Agents reach edges through their nodes.
	getEdge := toolkit.New(engine.GetEdge, toolkit.Spec{Title: "Get an edge", Description: "Read one edge by id."})
	backUp, excerpt := toolkit.New(engine.BackupNow, toolkit.Spec{}), toolkit.New(engine.Excerpt, toolkit.Spec{})
	approvals, approve := toolkit.New(engine.Approvals, toolkit.Spec{}), toolkit.New(engine.Approve, toolkit.Spec{})
	return []toolRoute{
		{method: get, path: "/nodes", tool: tools.Search, id: "listNodes", summary: "List nodes, newest first", fixed: `{"query":""}`, unused: []string{"query", "weights", "explain"}},
		{method: post, path: "/nodes", tool: tools.AddNode, id: "createNode", creates: true},
		{method: get, path: "/nodes/{id}", tool: tools.GetNode, id: "readNode", summary: "Get a node", unused: []string{"ids"}},
		{method: patch, path: "/nodes/{id}", tool: tools.UpdateNode, id: "updateNode"},
		{method: remove, path: "/nodes/{id}", tool: tools.DeleteNode, id: "deleteNode"},
		{method: get, path: "/edges", tool: tools.ListEdges, id: "listEdges"},
		{method: post, path: "/edges", tool: tools.AddEdge, id: "createEdge", creates: true},
		{method: get, path: "/edges/{id}", tool: getEdge, id: "readEdge"},
		{method: patch, path: "/edges/{id}", tool: tools.UpdateEdge, id: "updateEdge"},
		{method: remove, path: "/edges/{id}", tool: tools.DeleteEdge, id: "deleteEdge"},
		{method: get, path: "/search", tool: tools.Search, id: "searchNodes", alias: "q"},
		{method: get, path: "/schema", tool: tools.GetSchema, id: "readSchema"},
		{method: patch, path: "/schema", tool: tools.ApplySchema, id: "updateSchema"},
		{method: post, path: "/backups", tool: backUp, id: "createBackup", summary: "Back the memory up now, beside its automatic backups"},
		{method: get, path: "/graph", tool: excerpt, id: "readGraph", summary: "Some nodes in brief, and the edges between them"},
		{method: get, path: "/approvals", tool: approvals, id: "listApprovals", summary: "What agents ask approval for; only for a signed-in page", personal: true},
		{method: post, path: "/approvals", tool: approve, id: "decideApproval", summary: "Approve or deny a request; only for a signed-in page", personal: true},
	}
}

// apiClient is the client that a request to the API counts as. The caller must leave it.
func (s *Server) apiClient(r *http.Request, g grant) (*client, error) {
	name := "rest"
	if g.signIn != "" {
		name = caller.Page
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
		zone, err := s.zoneOf(r)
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
		who := c.toolSession.Caller.Named("")
		who.TimeZone = zone
		who.Browsing = route.forPage
		reply := c.handle(r.Context(), toolkit.Call{Tool: route.tool, Arguments: []byte(arguments), Caller: who})
		if reply.Err != nil {
			refuseCall(w, route, reply.Err)
			return
		}
		status := http.StatusOK
		if route.creates && !reply.Item.Existing {
			status = http.StatusCreated
			w.Header().Set("Location", apiPath+route.path+"/"+escapeID(reply.Item.ID))
		}
		sendJSON(w, status, reply.Text)
	}
}

func (s *Server) zoneOf(r *http.Request) (string, error) {
	name := r.Header.Get(zoneHeader)
	if name == "" {
		return s.opts.Caller.TimeZone, nil
	}
	if err := caller.CheckZone(name); err != nil {
		return "", fmt.Errorf("the header %s: %w", zoneHeader, err)
	}
	return name, nil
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
	if t.alias != "" && query.Has(t.alias) && !query.Has("query") {
		query["query"] = query[t.alias]
		query.Del(t.alias)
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
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte(textfile.Mark)))
	if err != nil || len(body) == 0 {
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
