package httpserver

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/internal/fault"
	"loregraph/internal/toolkit"
)

const (
	sessionHeader = "Mcp-Session-Id"
	// firstSessionless is the protocol version that did away with sessions.
	firstSessionless = "2026-07-28"
)

// mcpRoute serves Streamable HTTP at one path. The SDK has one handler for
// clients with a session and one for those without; this picks between them.
type mcpRoute struct {
	*Server
	path                string
	offered             []*toolkit.Tool
	readOnly            bool
	stateful, stateless http.Handler
}

type serverKey struct{}

func (s *Server) addMCP() {
	serverOf := func(r *http.Request) *mcp.Server { return r.Context().Value(serverKey{}).(*mcp.Server) }
	for _, route := range []*mcpRoute{
		{path: "/mcp", offered: s.agentTools},
		{path: "/mcp/readonly", offered: toolsOf("readonly"), readOnly: true},
		{path: "/mcp/maintenance", offered: toolsOf("maintenance")},
	} {
		// screen has checked the host and limited the size.
		options := mcp.StreamableHTTPOptions{DisableLocalhostProtection: true, MaxRequestBodyBytes: -1, PropagateRequestCancellation: true}
		route.Server, route.stateful = s, mcp.NewStreamableHTTPHandler(serverOf, &options)
		options.Stateless = true
		route.stateless = mcp.NewStreamableHTTPHandler(serverOf, &options)
		s.mux.Handle(route.path, s.protect(route.handle))
		s.mux.Handle(route.path+"/{$}", s.protect(route.handle))
	}
	s.mux.Handle(ssePath, s.protect(s.serveSSE))
}

// message is a JSON-RPC message, read only as far as routing needs.
type message []byte

func (m message) get(path string) gjson.Result { return gjson.GetBytes(m, path) }

func (m message) clientName() string {
	if m.get("method").Str == "initialize" {
		return m.get("params.clientInfo.name").Str
	}
	return m.get("params._meta." + gjson.Escape(mcp.MetaKeyClientInfo) + ".name").Str
}

func (m *mcpRoute) handle(w http.ResponseWriter, r *http.Request, g grant) {
	body, err := readBody(r)
	if err != nil {
		refuse(w, err)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if m.readOnly {
		g.rights = readOnly
	}
	method := message(body).get("method").Str
	if r.Method == http.MethodGet || method == "subscriptions/listen" {
		var done context.CancelFunc
		r, done = m.untilShutdown(r)
		defer done()
	}
	hasSessions := r.Header.Get("Mcp-Protocol-Version") < firstSessionless
	switch session := r.Header.Get(sessionHeader); {
	case hasSessions && session != "":
		err = m.continueSession(w, r, g, session, body)
	case hasSessions && method == "initialize":
		err = m.beginSession(w, r, g, body)
	default:
		err = m.serveWithoutSession(w, r, g, body)
	}
	if err != nil {
		refuse(w, err)
	}
}

func (m *mcpRoute) pass(to http.Handler, w http.ResponseWriter, r *http.Request, c *client) {
	to.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), serverKey{}, c.server(m.offered))))
}

// serveWithoutSession keeps no order, since one name may stand for many windows.
func (m *mcpRoute) serveWithoutSession(w http.ResponseWriter, r *http.Request, g grant, body message) error {
	id, err := identify(r, g, m.path, body.clientName())
	if err != nil {
		return err
	}
	c, err := m.clients.enter(id, func() *client { return m.newClient(id) })
	if err != nil {
		return err
	}
	defer m.clients.leave(c)
	m.pass(m.stateless, w, r, c)
	return nil
}

func (m *mcpRoute) beginSession(w http.ResponseWriter, r *http.Request, g grant, body message) error {
	id, err := identify(r, g, m.path, body.clientName())
	if err != nil {
		return err
	}
	// The SDK makes up the session's id. Until it has, the client holds its place under another.
	id.session = rand.Text()
	c, err := m.clients.enter(id.key(), func() *client { return m.newClient(id) })
	if err != nil {
		return err
	}
	defer m.clients.leave(c)
	c.server(m.offered).AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if method == "initialize" && err == nil {
				m.clients.update(c, func(id *identity) { id.session = req.GetSession().ID() })
			}
			return result, err
		}
	})
	c.mcp.AddReceivingMiddleware(c.queue.WatchLongCalls)
	m.pass(m.stateful, w, r, c)
	for range c.mcp.Sessions() {
		return nil
	}
	m.clients.remove(c) // the SDK refused it
	return nil
}

// resume finds a session. It keeps the route and the rights with which it began.
func (s *Server) resume(session, route string, g grant) (*client, error) {
	c, err := s.clients.enter(identity{session: session}, nil)
	if err == nil && (c.route != route || c.rights != g.rights) {
		s.clients.leave(c)
		return nil, fault.New(forbidden, "the session was begun on another route or with another token. Connect again")
	}
	return c, err
}

func (m *mcpRoute) continueSession(w http.ResponseWriter, r *http.Request, g grant, session string, body message) error {
	c, err := m.resume(session, m.path, g)
	if err != nil {
		return err
	}
	defer m.clients.leave(c)
	done, ok := c.queue.Wait(r.Context(), body)
	if !ok {
		newEventStream(w) // it stays empty: a cancelled call gets no response
		return nil
	}
	defer done()
	m.pass(m.stateful, w, r, c)
	if r.Method == http.MethodDelete {
		m.clients.remove(c)
	}
	return nil
}
