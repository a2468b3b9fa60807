package httpserver

import (
	"cmp"
	"context"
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
	"loregraph/internal/rawjson"
	"loregraph/internal/server"
	"loregraph/tools"
)

const nameHeader = "X-MCP-Client"

// client is one MCP session, one signed-in browser, or all that one name sends without a session.
type client struct {
	identity
	activity
	who *server.Conversation
	// window is nil unless the client may write, and may be several agents.
	window *sharedWindow
	// logged and told say that the log, and the client, know of its shared name.
	logged, told atomic.Bool

	build sync.Once
	mcp   *mcp.Server
	queue server.Queue // orders the calls of a session of Streamable HTTP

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

func (s *Server) newClient(id identity) *client {
	c := &client{identity: id}
	c.who = &server.Conversation{Client: id.name, ID: id.windowID(), ReadOnly: id.rights != readWrite, Folders: s.opts.Folders}
	if id.mayBeSeveral() && !c.who.ReadOnly {
		c.window = &sharedWindow{}
	}
	c.who.Around = func(ctx context.Context, tool *tools.Tool, run func(context.Context) tools.Reply) tools.Reply {
		nameShared := s.clients.called(c)
		reply := s.runCall(ctx, c, tool, run)
		if nameShared {
			return s.warnOfName(c, tool, reply)
		}
		return reply
	}
	return c
}

func (s *Server) runCall(ctx context.Context, c *client, tool *tools.Tool, run func(context.Context) tools.Reply) (reply tools.Reply) {
	defer func(start time.Time) { s.metrics.called(tool, reply, time.Since(start)) }(time.Now())
	if tool.Writes && c.who.ReadOnly && !s.opts.ReadOnly {
		return tools.Failure(fault.New(fault.ReadOnly, "%s is a write, and this token or route is read-only. Ask the user for one that may write", tool.Name))
	}
	ctx, cancel := context.WithTimeout(ctx, s.opts.Timeout)
	defer cancel()
	if tool.Writes && c.window != nil {
		reply = c.window.write(ctx, tool, run)
	} else {
		reply = run(ctx)
	}
	if !reply.Failed {
		return reply
	}
	switch late := errors.Is(ctx.Err(), context.DeadlineExceeded); {
	case late && tool.Resumes:
		return tools.Failure(fault.New(fault.Unavailable, "%s was stopped after %v. What a model had extracted is kept, and the same call again goes on from there; or raise --timeout", tool.Name, s.opts.Timeout))
	case late:
		return tools.Failure(fault.New(fault.Unavailable, "%s was stopped after %v. Ask for less at a time, or raise --timeout; history shows whether it changed anything", tool.Name, s.opts.Timeout))
	}
	return reply
}

// warnOfName warns once, in the first reply that has a place for it.
func (s *Server) warnOfName(c *client, tool *tools.Tool, reply tools.Reply) tools.Reply {
	if !c.logged.Swap(true) {
		s.log.Warn("two live clients share a name, and so a context; give each its own "+nameHeader, "client", c.name, "address", c.address.String())
	}
	_, isCompat := tool.CompatText(reply)
	fits := !isCompat && !reply.Failed && rawjson.Object(reply.Text).Get("warnings") == ""
	if !fits || c.told.Swap(true) {
		return reply
	}
	warning := fmt.Sprintf("Another live client is also called %s, so the two share one context and one name in history. Ask the user to give each its own %s header.", fault.Quote(c.name), nameHeader)
	reply.Text = strings.TrimSuffix(reply.Text, "}") + `,"warnings": [` + string(rawjson.String(warning)) + "]}"
	return reply
}

// server returns the client's MCP server, which is built when first needed.
func (c *client) server(hub *server.Hub, offered []*tools.Tool) *mcp.Server {
	c.build.Do(func() { c.mcp = hub.MCP(c.who, offered) })
	return c.mcp
}

func (c *client) close() {
	if c.build.Do(func() {}); c.mcp != nil {
		for session := range c.mcp.Sessions() {
			_ = session.Close() // nobody is left to tell
		}
	}
}
