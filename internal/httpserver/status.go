package httpserver

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"time"

	"loregraph"
	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
	"loregraph/internal/server"
	"loregraph/tools"
)

// serverStatus is what the server adds to the memory's own status.
type serverStatus struct {
	Version   string       `json:"version"`
	PID       int          `json:"pid" doc:"The same as the owner's if this server has the file open"`
	StartedAt time.Time    `json:"started_at"`
	Rights    rights       `json:"rights" enum:"read,write" doc:"The caller's"`
	Tools     []string     `json:"tools" doc:"Those that the caller may use through this API"`
	Clients   []liveClient `json:"clients" doc:"This server's, the latest first"`
	Settings  settings     `json:"settings"`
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
	Rate           int      `json:"rate"`
	TimeoutSeconds float64  `json:"timeout_seconds"`
	IdleSeconds    float64  `json:"idle_seconds"`
}

// ask runs a tool that only reads, for the server's own purposes.
func (s *Server) ask(ctx context.Context, tool string, arguments rawjson.Object) (rawjson.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, max(s.opts.Timeout, 5*time.Second))
	defer cancel()
	reply := s.hub.Call(ctx, &server.Conversation{ReadOnly: true}, "", tools.Find(tool), json.RawMessage(arguments))
	if reply.Failed {
		return "", reply.Err()
	}
	body, err := rawjson.Clean([]byte(reply.Text))
	return rawjson.Object(body), err
}

// memoryOf returns the arguments that pick the memory which a request names.
func memoryOf(r *http.Request) rawjson.Object {
	return rawjson.Empty.With("memory", rawjson.String(r.URL.Query().Get("memory")))
}

func (s *Server) serveStatus(w http.ResponseWriter, r *http.Request, g grant) {
	status, err := s.ask(r.Context(), "status", memoryOf(r))
	if err != nil {
		refuse(w, err)
		return
	}
	embeddings, err := s.ask(r.Context(), "embed_status", memoryOf(r))
	if err != nil { // the rest is still worth showing
		embeddings = rawjson.Object(tools.Failure(err).Text)
	}
	status = status.With("embeddings", rawjson.Value(embeddings))
	o, list := s.opts, func(items []string) []string { return append([]string{}, items...) }
	own := serverStatus{Version: loregraph.Version, PID: os.Getpid(), StartedAt: s.started.UTC(), Rights: g.rights, Clients: s.clients.list(), Settings: settings{
		Listen: s.bound().String(), Toolsets: list(o.Toolsets), ReadOnly: o.ReadOnly, Token: o.Token != "", ReadToken: o.ReadToken != "", TLS: s.tls != nil,
		Folders: list(o.Folders), AllowIPs: list(o.AllowIPs), AllowHosts: list(o.AllowHosts), Rate: o.Rate, TimeoutSeconds: o.Timeout.Seconds(), IdleSeconds: o.Idle.Seconds(),
	}}
	for _, t := range s.apiTools {
		if !t.Writes || g.rights == readWrite {
			own.Tools = append(own.Tools, t.Name)
		}
	}
	if g.guest {
		status = withoutPaths(status)
		own.hideAddresses()
	}
	text, _ := rawjson.Marshal(own) // strings, numbers and times
	sendValue(w, status.Merge(rawjson.Object(text)))
}

// hideAddresses leaves out where the clients are, and which folders and addresses the server trusts.
func (s *serverStatus) hideAddresses() {
	for i := range s.Clients {
		s.Clients[i].Address = ""
	}
	s.Settings.Folders = []string{}
	s.Settings.AllowIPs = []string{}
}

// withoutPaths blanks the parts of a memory's status that can hold a path or a database's address.
func withoutPaths(status rawjson.Object) rawjson.Object {
	blank := rawjson.String("")
	var backups []rawjson.Value
	for backup := range status.Get("backups").Items() {
		backups = append(backups, rawjson.Value(rawjson.Object(backup).With("path", blank)))
	}
	memory := rawjson.Object(status.Get("memory")).With("path", blank).With("flag", blank)
	embeddings := rawjson.Object(status.Get("embeddings")).Without("model", "problem")
	if embeddings.Get("error") != "" {
		embeddings = rawjson.Object(tools.Failure(fault.New(fault.Unavailable, "the state of the embeddings is not available")).Text)
	}
	return status.With("memory", rawjson.Value(memory)).With("backups", rawjson.List(backups...)).With("embeddings", rawjson.Value(embeddings))
}

// serveHealth needs no token, so it keeps the cause, which names paths, to the log.
func (s *Server) serveHealth(w http.ResponseWriter, r *http.Request) {
	if _, err := s.ask(r.Context(), "changes", rawjson.Empty); err != nil {
		s.log.Error("the memory is not available", "error", err)
		refuse(w, fault.New(fault.Unavailable, "the memory is not available. The server's log says why"))
		return
	}
	sendJSON(w, http.StatusOK, `{"success": true,"status": "ok"}`)
}
