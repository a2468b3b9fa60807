package httpserver

import (
	"context"
	"net/http"
	"os"
	"time"

	"loregraph"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/owner"
)

// statusReply is the memory's own status, with what the server adds to it.
type statusReply struct {
	Success bool `json:"success"`
	engine.StatusReply
	Warnings   []string        `json:"warnings,omitempty"`
	Embeddings embeddingStatus `json:"embeddings"`
	serverStatus
}

type serverStatus struct {
	Version   string       `json:"version"`
	PID       int          `json:"pid" doc:"The same as the owner's if this server has the file open"`
	StartedAt time.Time    `json:"started_at"`
	Rights    rights       `json:"rights" enum:"read,write" doc:"The caller's"`
	Tools     []string     `json:"tools" doc:"Those that the caller may use through this API"`
	Clients   []liveClient `json:"clients" doc:"This server's, the latest first"`
	Settings  settings     `json:"settings"`
}

// embeddingStatus has either the status or the error, since the rest of the reply is worth showing anyway.
type embeddingStatus struct {
	Success bool `json:"success"`
	*meaning.Status
	Error *fault.Error `json:"error,omitempty"`
}

type settings struct {
	Listen         string   `json:"listen"`
	Toolsets       []string `json:"toolsets"`
	ReadOnly       bool     `json:"read_only"`
	Token          bool     `json:"token" doc:"Whether one is set"`
	ReadToken      bool     `json:"read_token" doc:"Whether one is set"`
	TLS            bool     `json:"tls"`
	Folders        []string `json:"allow"`
	AllowIPs       []string `json:"allow_ip"`
	AllowHosts     []string `json:"allow_host"`
	TimeZone       string   `json:"timezone"`
	Rate           int      `json:"rate"`
	TimeoutSeconds float64  `json:"timeout_seconds"`
	IdleSeconds    float64  `json:"idle_seconds"`
}

// read runs an operation for the server's own purposes.
func read[Request, Reply any](ctx context.Context, s *Server, memory string, op *engine.Operation[Request, Reply], req Request) (engine.Result[Reply], error) {
	ctx, cancel := context.WithTimeout(ctx, max(s.opts.Timeout, 5*time.Second))
	defer cancel()
	who := s.opts.Caller
	who.ReadOnly = true
	return owner.Run(ctx, s.hub, memory, op, who, req)
}

// memoryOf returns the name of the memory that a request picks, if any.
func memoryOf(r *http.Request) string { return r.URL.Query().Get("memory") }

func (s *Server) serveStatus(w http.ResponseWriter, r *http.Request, g grant) {
	reply, err := s.status(r.Context(), memoryOf(r), g)
	if err != nil {
		refuse(w, err)
		return
	}
	sendValue(w, reply)
}

func (s *Server) status(ctx context.Context, memory string, g grant) (statusReply, error) {
	status, err := read(ctx, s, memory, engine.Status, engine.None{})
	if err != nil {
		return statusReply{}, err
	}
	reply := statusReply{
		Success: true, StatusReply: status.Reply, Warnings: status.Warnings,
		serverStatus: serverStatus{Version: loregraph.Version, PID: os.Getpid(), StartedAt: s.started.UTC(), Rights: g.rights, Clients: s.clients.list(), Settings: s.settings()},
	}
	if model, err := read(ctx, s, memory, engine.EmbedStatus, engine.None{}); err != nil {
		reply.Embeddings.Error = fault.From(err)
	} else {
		reply.Embeddings = embeddingStatus{Success: true, Status: &model.Reply}
	}
	for _, t := range s.apiTools {
		if !t.Writes || g.rights == readWrite {
			reply.Tools = append(reply.Tools, t.Name)
		}
	}
	if g.guest {
		reply.hideMachine()
	}
	return reply, nil
}

func (s *Server) settings() settings {
	o := s.opts
	list := func(items []string) []string { return append([]string{}, items...) } // none shows as []
	return settings{
		Listen: s.bound().String(), Toolsets: list(o.Toolsets), ReadOnly: o.Caller.ReadOnly,
		Token: o.Token != "", ReadToken: o.ReadToken != "", TLS: s.tls != nil,
		Folders: list(o.Caller.AllowedFolders), AllowIPs: list(o.AllowIPs), AllowHosts: list(o.AllowHosts),
		TimeZone: o.Caller.Zone().String(), Rate: o.Rate, TimeoutSeconds: o.Timeout.Seconds(), IdleSeconds: o.Idle.Seconds(),
	}
}

// hideMachine blanks all that can hold a path, or the address of a client or a database.
func (r *statusReply) hideMachine() {
	r.Memory.Path, r.Memory.Flag, r.Settings.TimeZone = "", "", "" // TZ may name a file
	r.Settings.Folders, r.Settings.AllowIPs = []string{}, []string{}
	for i := range r.Backups {
		r.Backups[i].Path = ""
	}
	for i := range r.Clients {
		r.Clients[i].Address = ""
	}
	if r.Embeddings.Success {
		r.Embeddings.Model, r.Embeddings.Problem = "", ""
	} else {
		r.Embeddings.Error = &fault.Error{Code: fault.Unavailable, Message: "the state of the embeddings is not available"}
	}
}

// serveHealth needs no token, so it keeps the cause, which names paths, to the log.
func (s *Server) serveHealth(w http.ResponseWriter, r *http.Request) {
	if _, err := read(r.Context(), s, "", engine.Changes, engine.ChangesRequest{}); err != nil {
		s.log.Error("the memory is not available", "error", err)
		refuse(w, fault.New(fault.Unavailable, "the memory is not available. The server's log says why"))
		return
	}
	sendJSON(w, http.StatusOK, `{"success": true,"status": "ok"}`)
}
