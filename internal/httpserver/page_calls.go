package httpserver

import (
	"net/http"
	"reflect"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/toolkit"
)

// pagePath holds the calls that only the page makes. They are no part of the REST API, and change with the page.
const pagePath = apiPath + "/page/"

// ownMemoryHeader has the id of the memory that a tab takes for the server's own. A tab may outlast its
// server, and share the cookie of a newer tab. Its writes must then not reach the next server's memory.
const ownMemoryHeader = "Own-Memory"

// memoryID tells apart memories of one name, such as a/work.duckdb and b/work.duckdb, without showing a path.
func memoryID(loc location.Location) string { return hexDigest(loc.Path)[:16] }

// PageCall is an operation that the page may run, under the operation's name.
type PageCall struct {
	*toolkit.Tool
	Request, Reply reflect.Type
	// personal keeps it for a person who has proved to be one: see mayApprove.
	personal bool
	// serve is set for a call that is no operation: see serverCall.
	serve func(*Server, http.ResponseWriter, *http.Request, grant)
}

func pageCall[Request, Reply any](op *engine.Operation[Request, Reply]) PageCall {
	return PageCall{Tool: toolkit.New(op, toolkit.Spec{}), Request: reflect.TypeFor[Request](), Reply: reflect.TypeFor[Reply]()}
}

func personalCall[Request, Reply any](op *engine.Operation[Request, Reply]) PageCall {
	call := pageCall(op)
	call.personal = true
	return call
}

// PageCalls lists all that the page may run. The types of its scripts are generated from this list.
func PageCalls() []PageCall {
	return []PageCall{
		// Home
		pageCall(engine.ShowBriefing),

		// Lists
		pageCall(engine.Cards),
		pageCall(engine.Browse),
		pageCall(engine.FilterChoices),
		pageCall(engine.Projects),

		// The reader
		pageCall(engine.ReadItem),
		pageCall(engine.ReadNote),
		pageCall(engine.ReadMessages),
		pageCall(engine.ReadLinks),
		pageCall(engine.ReadFacts),

		// Forms
		pageCall(engine.Remember), pageCall(engine.CorrectFact), pageCall(engine.DisownFact),
		pageCall(engine.AddNode), pageCall(engine.UpdateNode),
		pageCall(engine.AddLink), pageCall(engine.UpdateEdge), pageCall(engine.DeleteEdge),
		pageCall(engine.FormValues), pageCall(engine.FormTypes),

		// Deleting, merging and erasing
		pageCall(engine.DeleteNode), pageCall(engine.Preview), pageCall(engine.Confirm),
		pageCall(engine.MergeSides), pageCall(engine.MergeChoice),
		purgeCall(engine.PurgePreview), purgeCall(engine.Purge),

		// Activity
		pageCall(engine.Activity),
		pageCall(engine.ActivityItems),
		pageCall(engine.TakeBack),

		// Decisions
		personalCall(engine.Approvals),
		personalCall(engine.Approve),
		pageCall(engine.Review),
		pageCall(engine.Decide),
		pageCall(engine.Reopen),
		pageCall(engine.Dismiss),

		// The graph and the schema
		pageCall(engine.Drawing),
		pageCall(engine.ListTypes),
		pageCall(engine.PreviewPatch),
		pageCall(engine.ApplyPatch),

		// Settings
		pageCall(engine.BackupNow),
		pageCall(engine.Upkeep),
		pageCall(engine.UpkeepSettings),
		pageCall(engine.ChangeDecay),
		serverCall("memories", (*Server).offeredMemories),
		serverCall("clients", (*Server).allClients),
		serverCall("server_status", (*Server).status),
	}
}

func (s *Server) addPageCalls() {
	for _, call := range PageCalls() {
		handle := s.serveTool(toolRoute{tool: call.Tool, forPage: true})
		if call.serve != nil {
			handle = func(w http.ResponseWriter, r *http.Request, g grant) { call.serve(s, w, r, g) }
		}
		if call.personal {
			handle = s.forPerson(handle)
		}
		s.mux.HandleFunc("POST "+pagePath+call.Name, s.protect(s.forPage(handle)))
	}
}

func (s *Server) forPage(next grantedHandler) grantedHandler {
	return func(w http.ResponseWriter, r *http.Request, g grant) {
		if g.signIn == "" {
			refuse(w, fault.New(unauthorized, "this route is the page's own, and needs a sign-in. %s lists the routes for programs", docsPath))
			return
		}
		if meant := r.Header.Get(ownMemoryHeader); meant != "" && meant != memoryID(s.hub.Location()) {
			refuse(w, fault.New(unauthorized, "this tab showed another memory than the one that is served here now"))
			return
		}
		next(w, r, g)
	}
}
