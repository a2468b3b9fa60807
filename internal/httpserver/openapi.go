package httpserver

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"loregraph/internal/args"
	"loregraph/internal/engine"
	"loregraph/internal/toolkit"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"loregraph"
)

// api adds each route to the mux and to the OpenAPI document at once, so that
// neither can have one that the other lacks. Bodies bypass huma's own decoding,
// which would round large integers and fail in another shape than the tools do.
type api struct {
	huma.API
	server *Server
}

func (s *Server) addAPI() {
	a := api{humago.New(s.mux, huma.Config{OpenAPI: &huma.OpenAPI{
		Info: &huma.Info{Title: "Loregraph", Version: loregraph.Version, Description: "Long-term memory for AI agents: a typed knowledge graph."},
		Components: &huma.Components{SecuritySchemes: map[string]*huma.SecurityScheme{
			"token": {Type: "http", Scheme: "bearer", Description: "LOREGRAPH_TOKEN, or LOREGRAPH_READ_TOKEN to read"},
		}},
	}}), s}
	for _, route := range resourceRoutes() {
		a.addTool(route)
	}
	a.addServerRoutes()
	for _, t := range s.apiTools {
		a.addTool(toolRoute{method: http.MethodPost, path: "/tools/" + t.Name, tool: t, id: t.Name})
	}
	// Without the last two, the mux would redirect a DELETE of a collection to the item with no id.
	for _, path := range []string{"/api/", apiPath + "/nodes", apiPath + "/edges"} {
		s.mux.HandleFunc(path, s.noRoute)
	}
	s.addDocs(a.OpenAPI())
}

func (a api) addServerRoutes() {
	s, session := a.server, jsonReply(schemaFor[sessionReply](a))
	status := schemaFrom(toolkit.New(engine.Status, toolkit.Spec{}).OutputSchema())
	maps.Copy(status.Properties, schemaFor[serverStatus](a).Properties)
	status.Properties["embeddings"] = &huma.Schema{Type: "object", Description: "The state of search by meaning"}
	var memory []*huma.Param
	if s.hub.TakesNames() {
		memory = []*huma.Param{{Name: "memory", In: "query", Description: "Another memory's name", Schema: &huma.Schema{Type: "string"}}}
	}
	a.addProtected(&huma.Operation{
		Method: http.MethodGet, Path: "/status", OperationID: "readStatus", Summary: "The memory, its backups and clients, and the server's settings", Parameters: memory,
	}, jsonReply(status), s.serveStatus)
	a.addProtected(&huma.Operation{
		Method: http.MethodGet, Path: "/events", OperationID: "watchChanges", Summary: "Hear of changes as they happen", Parameters: memory,
		Description: `Server-sent events named "change", with the data {"change": N}: one at once, and one whenever the memory has changed.`,
	}, &huma.Response{Description: "A stream", Content: map[string]*huma.MediaType{"text/event-stream": {}}}, s.serveEvents)
	a.add(&huma.Operation{Method: http.MethodGet, Path: "/session", OperationID: "readSession", Summary: "The caller's rights"}, session, s.getSession)
	a.add(&huma.Operation{
		Method: http.MethodPost, Path: "/session", OperationID: "signIn", Summary: "Exchange a token for a cookie",
		RequestBody: &huma.RequestBody{Content: jsonContent(schemaFor[signInRequest](a))},
	}, session, s.signIn)
	a.add(&huma.Operation{Method: http.MethodDelete, Path: "/session", OperationID: "signOut", Summary: "End the cookie"}, session, s.signOut)
}

func (a api) addTool(route toolRoute) {
	op := &huma.Operation{Method: route.method, Path: route.path, OperationID: route.id, Summary: cmp.Or(route.summary, route.tool.Title)}
	if route.summary == "" {
		op.Description = route.tool.Description
	}
	input, output := schemaFrom(route.tool.InputSchemaOn(a.server.hub)), jsonReply(schemaFrom(route.tool.OutputSchema()))
	leaveOut(input, route.unused...)
	if route.takesID() {
		leaveOut(input, "id")
		op.Parameters = []*huma.Param{{Name: "id", In: "path", Required: true, Description: "Percent-encoded; a slash may stay as it is", Schema: &huma.Schema{Type: "string"}}}
	}
	if route.hasBody() {
		op.RequestBody = &huma.RequestBody{Required: len(input.Required) > 0, Content: jsonContent(input)}
	} else {
		op.Parameters = append(op.Parameters, parameters(input)...)
	}
	if route.creates {
		op.Responses = map[string]*huma.Response{"201": output}
		output = &huma.Response{Description: "It was there already", Content: output.Content}
	}
	handle := a.server.serveTool(route)
	if route.personal {
		handle = a.server.forPerson(handle)
	}
	a.addProtected(op, output, handle)
}

func (a api) addProtected(op *huma.Operation, success *huma.Response, handle grantedHandler) {
	if a.server.opts.hasToken() {
		op.Security = []map[string][]string{{"token": {}}}
	}
	a.add(op, success, a.server.protect(handle))
}

func (a api) add(op *huma.Operation, success *huma.Response, handle http.HandlerFunc) {
	op.Tags, op.Path = []string{strings.Split(op.Path, "/")[1]}, apiPath+op.Path
	if op.Responses == nil {
		op.Responses = map[string]*huma.Response{}
	}
	op.Responses["200"] = success
	failure := a.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[toolkit.FailureReply](), true, "")
	for _, status := range statusOf {
		op.Responses[strconv.Itoa(status)] = &huma.Response{Description: http.StatusText(status), Content: jsonContent(failure)}
	}
	a.OpenAPI().AddOperation(op)
	// An id may hold slashes, which OpenAPI has no way to say.
	a.Adapter().Handle(&huma.Operation{Method: op.Method, Path: strings.Replace(op.Path, "{id}", "{id...}", 1)}, func(ctx huma.Context) {
		r, w := humago.Unwrap(ctx)
		handle(w, r)
	})
}

func schemaFor[T any](a api) *huma.Schema {
	return huma.SchemaFromType(a.OpenAPI().Components.Schemas, reflect.TypeFor[T]())
}

func schemaFrom(s args.Schema) *huma.Schema {
	schema := &huma.Schema{}
	_ = json.Unmarshal(s.JSON(), schema) // args writes only keywords that huma has
	return schema
}

func leaveOut(s *huma.Schema, names ...string) {
	maps.DeleteFunc(s.Properties, func(name string, _ *huma.Schema) bool { return slices.Contains(names, name) })
	s.Required = slices.DeleteFunc(s.Required, func(name string) bool { return slices.Contains(names, name) })
}

// parameters are a tool's arguments as a query.
func parameters(input *huma.Schema) (params []*huma.Param) {
	for _, name := range slices.Sorted(maps.Keys(input.Properties)) {
		schema := input.Properties[name]
		if schema.Type == "object" {
			schema = &huma.Schema{Type: "string", Description: strings.TrimPrefix(schema.Description+"; a JSON object", "; ")}
		}
		params = append(params, &huma.Param{Name: name, In: "query", Description: schema.Description, Required: slices.Contains(input.Required, name), Schema: schema})
	}
	return params
}

func jsonContent(schema *huma.Schema) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{jsonType: {Schema: schema}}
}

func jsonReply(schema *huma.Schema) *huma.Response {
	return &huma.Response{Description: "Success", Content: jsonContent(schema)}
}
