package httpserver

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/fault"
	"loregraph/internal/mcpserver"
	"loregraph/internal/toolkit"
)

const nameHeader = "X-MCP-Client"

// client is one MCP session, one signed-in browser, or all that one name sends without a session.
type client struct {
	identity
	attendance
	toolSession *toolkit.Session
	// handle answers its calls.
	handle toolkit.Handler
	// logged and told say that the log, and the client, know of its shared name.
	logged, told atomic.Bool

	build sync.Once
	mcp   *mcp.Server
	queue mcpserver.Queue // orders the calls of a session of Streamable HTTP

	// sse is set for a client of the older SSE transport. Unless it has sent the
	// header, it gets its name from its first message.
	sse    *mcp.SSEServerTransport
	naming sync.Once
}

// identify says who sends a request. ownName is what the client calls itself.
func identify(r *http.Request, g grant, route, ownName string) (identity, error) {
	const longest = 200
	header := strings.TrimSpace(r.Header.Get(nameHeader))
	name := cmp.Or(header, ownName, "unknown")
	if len(name) > longest || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return identity{}, fault.Invalid("the client's name must be one line of UTF-8, of %d bytes at most. Give another in the header %s", longest, nameHeader)
	}
	return identity{session: g.signIn, name: name, named: header != "", program: digestOf(ownName), route: route, rights: g.rights, address: addressOf(r)}, nil
}

// connectionID returns the id under which the journal keeps a client's changes.
// An undo that names no change takes the latest under that id.
func (id identity) connectionID() string {
	if id.isBrowser() { // it stays the same when the server restarts
		return "page: " + hexDigest(id.session, id.name)
	}
	if id.session == "" && !id.mayBeSeveral() {
		return fmt.Sprintf("http: %x", digestOf(fmt.Sprint(id.name, id.program, id.address)))
	}
	return rand.Text() // a session's own id is a secret
}

// mayBeSeveral reports whether the requests can come from several agents, such
// as two windows of one program. REST is for programs, which choose their names.
func (id identity) mayBeSeveral() bool { return id.session == "" && !id.named && id.route != apiPath }

func (s *Server) newClient(id identity) *client {
	who := s.opts.Caller
	who.Client, who.Connection = id.name, id.connectionID()
	who.ReadOnly = id.rights != readWrite
	who.SharesConnection = id.mayBeSeveral()
	c := &client{identity: id, toolSession: &toolkit.Session{Hub: s.hub, Caller: who}}
	c.handle = func(ctx context.Context, call toolkit.Call) toolkit.Reply { return s.handleCall(ctx, c, call) }
	return c
}

// handleCall counts and times a call, and tells a client once if another has its name.
func (s *Server) handleCall(ctx context.Context, c *client, call toolkit.Call) toolkit.Reply {
	nameShared := s.clients.called(c)
	if nameShared && !c.logged.Swap(true) {
		s.log.Warn("two live clients share a name, and so a context; give each its own "+nameHeader, "client", c.name, "address", c.address.String())
	}
	telling := nameShared && call.Tool.Set != toolkit.Compat && !c.told.Swap(true)
	if telling {
		call.Warnings = []string{fmt.Sprintf("Another live client is also called %s, so the two share one context and one name in history. "+
			"Ask the user to give each its own %s header.", fault.Quote(c.name), nameHeader)}
	}
	start := time.Now()
	reply := s.runCall(ctx, c, call)
	s.metrics.called(call.Tool, reply, time.Since(start))
	if telling && reply.Err != nil { // a failure has no place for a warning
		c.told.Store(false)
	}
	return reply
}

func (s *Server) runCall(ctx context.Context, c *client, call toolkit.Call) toolkit.Reply {
	tool := call.Tool
	if tool.Writes && call.Caller.ReadOnly && !s.opts.Caller.ReadOnly {
		return tool.Failure(fault.ForPerson(fault.New(fault.ReadOnly, "%s is a write, and this token or route is read-only. Ask the user for one that may write", tool.Name),
			"You are signed in for reading only, so nothing was changed."))
	}
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	reply := c.toolSession.Call(ctx, call)
	if reply.Err == nil || !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return reply
	}
	remedy := "Ask for less at a time, or raise --timeout; history shows whether it changed anything"
	if tool.Resumes {
		remedy = "What a model had extracted is kept, and the same call again goes on from there; or raise --timeout"
	}
	return tool.Failure(fault.ForPerson(fault.New(fault.Unavailable, "%s was stopped after %v. %s", tool.Name, s.opts.Timeout, remedy),
		"That took too long, and the page has stopped waiting. Activity shows whether anything changed."))
}

// server returns the client's MCP server, which is built when first needed.
func (c *client) server(offered []*toolkit.Tool) *mcp.Server {
	c.build.Do(func() { c.mcp = mcpserver.New(c.toolSession, offered, c.handle) })
	return c.mcp
}

func (c *client) close() {
	c.build.Do(func() {}) // waits for a build under way, and rules out a later one
	if c.mcp != nil {
		for session := range c.mcp.Sessions() {
			_ = session.Close() // nobody is left to tell
		}
	}
}
