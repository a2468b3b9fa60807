package httpserver

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/server"
)

const (
	ssePath = "/mcp/sse"
	// heartbeat keeps proxies from closing a quiet stream.
	heartbeat = 15 * time.Second
)

// serveSSE is the transport of protocol 2024-11-05: one stream down, and a
// POST for each message up. That is stdio in other clothes, and served by the
// same code, which keeps calls in order.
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
	lines, input := io.Pipe()
	defer lines.Close()
	c, err := s.clients.enter(id.key(), func() *client {
		c := s.newClient(id)
		c.input, c.unnamed = input, r.Header.Get(nameHeader) == ""
		return c
	})
	if err != nil {
		return err
	}
	defer s.clients.remove(c)
	// The end of input lets calls under way be answered.
	stop := context.AfterFunc(s.streaming, func() { _ = input.Close() })
	defer stop()
	out := &messageStream{stream: newEventStream(w)}
	defer out.close()
	if out.stream.send("endpoint", ssePath+"?sessionid="+id.session) == nil {
		go out.beat(r.Context())
		_ = server.ServeStdio(r.Context(), c.server(s.hub, s.agentTools), lines, out) // the client has gone
	}
	return nil
}

func (s *Server) postSSE(w http.ResponseWriter, r *http.Request, g grant) error {
	session := r.URL.Query().Get("sessionid")
	if session == "" { // which tells a client that tried Streamable HTTP to fall back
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
	var line bytes.Buffer
	if json.Compact(&line, body) != nil {
		return fault.Invalid("the body is not JSON. Send one JSON-RPC message")
	}
	id, err := identify(r, g, ssePath, message(body).clientName())
	if err != nil {
		return err
	}
	// A client gives its name in its first message, before which no call can run.
	c.naming.Do(func() {
		if c.unnamed {
			s.clients.update(c, func(known *identity) { known.name, c.who.Client = id.name, id.name })
		}
	})
	if _, err := c.input.Write(append(line.Bytes(), '\n')); err != nil {
		return fault.New(fault.NotFound, "the session has ended. Connect again")
	}
	w.WriteHeader(http.StatusAccepted)
	return nil
}

// messageStream turns each line into an event, for as long as the response lasts.
type messageStream struct {
	mu     sync.Mutex
	stream eventStream
	closed bool
}

func (m *messageStream) use(write func() error) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return io.ErrClosedPipe
	}
	return write()
}

func (m *messageStream) Write(line []byte) (int, error) {
	return len(line), m.use(func() error { return m.stream.send("message", strings.TrimSuffix(string(line), "\n")) })
}

func (m *messageStream) beat(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeat):
			_ = m.use(m.stream.beat) // a broken connection ends ctx
		}
	}
}

func (m *messageStream) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
}
