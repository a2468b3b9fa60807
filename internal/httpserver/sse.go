package httpserver

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/fault"
	"loregraph/internal/mcpserver"
)

const (
	ssePath = "/mcp/sse"
	// heartbeat keeps proxies from closing a quiet stream.
	heartbeat = 15 * time.Second
)

// serveSSE is the transport of protocol 2024-11-05: a GET opens the stream of
// responses, and each message comes in a POST. It uses the SDK's transport
// directly, because mcp.SSEHandler hides the session's id and its connection,
// which are needed to check rights and to keep calls in order.
func (s *Server) serveSSE(w http.ResponseWriter, r *http.Request, g grant) {
	var err error
	switch r.Method {
	case http.MethodGet:
		err = s.openSSE(w, r, g)
	case http.MethodPost:
		err = s.postSSE(w, r, g)
	default:
		refuseMethod(w, r, http.MethodGet, http.MethodPost)
	}
	if err != nil {
		refuse(w, err)
	}
}

func (s *Server) openSSE(w http.ResponseWriter, r *http.Request, g grant) error {
	id, err := identify(r, g, ssePath, "")
	if err != nil {
		return err
	}
	id.session = rand.Text()
	out := &sharedStream{ResponseWriter: w}
	c, err := s.clients.enter(id.key(), func() *client {
		c := s.newClient(id)
		// screen has limited the size of a body.
		c.sse = &mcp.SSEServerTransport{Endpoint: ssePath + "?sessionid=" + id.session, Response: out, MaxRequestBodyBytes: -1}
		return c
	})
	if err != nil {
		return err
	}
	defer s.clients.remove(c)
	stream := newEventStream(out)
	conn, err := c.sse.Connect(r.Context())
	if err != nil {
		return nil // the client has gone
	}
	ended := make(chan error)
	go func() { ended <- mcpserver.ServeConnection(r.Context(), s.streaming, c.server(s.agentTools), conn) }()
	for {
		select {
		case <-ended: // an error means that the client has gone
			return nil
		case <-time.After(heartbeat):
			_ = stream.beat() // a broken connection ends the request's context
		}
	}
}

func (s *Server) postSSE(w http.ResponseWriter, r *http.Request, g grant) error {
	session := r.URL.Query().Get("sessionid")
	if session == "" { // the refusal tells a client that tried Streamable HTTP to fall back
		refuseMethod(w, r, http.MethodGet)
		return nil
	}
	c, err := s.resume(session, ssePath, g)
	if err != nil {
		return err
	}
	defer s.clients.leave(c)
	body, err := readBody(r)
	if err != nil {
		return err
	}
	if !json.Valid(body) {
		return fault.Invalid("the body is not JSON. Send one JSON-RPC message")
	}
	id, err := identify(r, g, ssePath, message(body).clientName())
	if err != nil {
		return err
	}
	// A client gives its name in its first message, before which no call can run.
	c.naming.Do(func() {
		if !c.named {
			s.clients.update(c, func(known *identity) { known.name = id.name })
			c.toolSession.Caller.Client = id.name
		}
	})
	if s.streaming.Err() != nil { // nothing reads the message any more
		return fault.New(fault.NotFound, "the session has ended. Connect again")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	c.sse.ServeHTTP(w, r)
	return nil
}

// sharedStream lets the SDK and the heartbeat write to one response. Each
// writes a whole event at a time.
type sharedStream struct {
	http.ResponseWriter
	mu sync.Mutex
}

func (s *sharedStream) Write(event []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ResponseWriter.Write(event)
}

func (s *sharedStream) Flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = http.NewResponseController(s.ResponseWriter).Flush() // the next write reports it
}
