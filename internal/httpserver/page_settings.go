package httpserver

import (
	"context"
	"net/http"
	"reflect"
	"slices"
	"time"

	"loregraph/internal/display"
	"loregraph/internal/engine"
	"loregraph/internal/hooks"
	"loregraph/internal/lists"
	"loregraph/internal/location"
	"loregraph/internal/owner"
	"loregraph/internal/presence"
	"loregraph/internal/toolkit"
)

// serverCall is a call that the server answers itself, since it is about more than one memory's content.
func serverCall[Reply any](name string, answer func(s *Server, ctx context.Context, memory string, g grant) (Reply, error)) PageCall {
	call := PageCall{Tool: &toolkit.Tool{Traits: engine.Traits{Name: name}}, Request: reflect.TypeFor[engine.None](), Reply: reflect.TypeFor[Reply]()}
	call.serve = func(s *Server, w http.ResponseWriter, r *http.Request, g grant) {
		arguments, err := toolRoute{}.arguments(r)
		if err != nil {
			refuse(w, err)
			return
		}
		reply, err := answer(s, r.Context(), arguments.Get("memory").Text(), g)
		if err != nil {
			refuse(w, err)
			return
		}
		sendValue(w, reply)
	}
	return call
}

type offeredMemories struct {
	Success bool              `json:"success"`
	Names   []string          `json:"names" doc:"The server's own comes first"`
	IDs     map[string]string `json:"ids" doc:"Each memory's id, by its name"`
}

func (s *Server) offeredMemories(context.Context, string, grant) (offeredMemories, error) {
	all, err := s.hub.Reachable()
	if err != nil {
		return offeredMemories{}, err
	}
	made := lists.Filter(all, func(loc location.Location) bool { return loc == all[0] || loc.Exists() })
	ids := map[string]string{}
	for _, loc := range slices.Backward(made) { // a name means the first that has it
		ids[loc.Name] = memoryID(loc)
	}
	return offeredMemories{Success: true, Names: lists.Unique(location.Names(made)), IDs: ids}, nil
}

type clientsReply struct {
	Success bool          `json:"success"`
	Clients []shownClient `json:"clients" doc:"Those of every server on this machine, the earliest first"`
	Hooks   []hookRun     `json:"hooks" doc:"The clients whose hooks have used the memory"`
}

type shownClient struct {
	Name       string       `json:"name"`
	Connected  bool         `json:"connected"`
	Project    *display.Ref `json:"project,omitempty"`
	Folder     string       `json:"folder,omitempty"`
	OverHTTP   bool         `json:"over_http"`
	Address    string       `json:"address,omitempty"`
	ReadOnly   bool         `json:"read_only"`
	Since      time.Time    `json:"since"`
	LastActive time.Time    `json:"last_active"`
}

type hookRun struct {
	Name       string    `json:"name"`
	LastActive time.Time `json:"last_active"`
}

func (s *Server) allClients(ctx context.Context, memory string, g grant) (clientsReply, error) {
	loc, err := s.hub.Find(memory)
	if err != nil {
		return clientsReply{}, err
	}
	reply := clientsReply{Success: true, Clients: []shownClient{}, Hooks: []hookRun{}}
	for _, visit := range presence.Visits(loc) {
		shown := shownClient{
			Name: visit.Client, Connected: !visit.Away, OverHTTP: visit.Address != "", ReadOnly: visit.ReadOnly,
			Since: visit.Since, LastActive: visit.LastActive, Project: s.projectOf(ctx, memory, visit),
		}
		if !g.guest {
			shown.Folder, shown.Address = visit.Folder, visit.Address
		}
		reply.Clients = append(reply.Clients, shown)
	}
	for name, at := range hooks.LatestRuns(loc) {
		reply.Hooks = append(reply.Hooks, hookRun{name, at})
	}
	slices.SortFunc(reply.Hooks, func(a, b hookRun) int { return b.LastActive.Compare(a.LastActive) })
	return reply, nil
}

// projectOf asks as the client would. It gives nil on a failure too, since the client is worth showing anyway.
func (s *Server) projectOf(ctx context.Context, memory string, visit presence.Visit) *display.Ref {
	who := s.opts.Caller
	who.ProjectFolder, who.ContextKey, who.ReadOnly = visit.Folder, visit.ContextKey, true
	result, _ := owner.Run(ctx, s.hub, memory, engine.CallersProject, who, engine.None{})
	return result.Reply.Project
}
