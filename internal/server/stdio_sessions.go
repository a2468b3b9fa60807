package server

import (
	"context"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/rawjson"
)

// firstStateless is the protocol version from which each request carries its own terms in _meta.
const firstStateless = "2026-07-28"

// isStateless reports whether a request's _meta names a protocol that has no handshake.
func isStateless(meta rawjson.Object) bool {
	version := meta.Get(mcp.MetaKeyProtocolVersion)
	return version.Kind() == rawjson.KindString && version.Text() >= firstStateless
}

// session is the part of a stdio connection that one session of the SDK sees.
// There is one for stateless requests and one for the rest, because the SDK
// refuses initialize in a session that has had a stateless request. A client
// sends just that when its server/discover was not answered soon enough.
type session struct {
	*stdio
	ready []jsonrpc.Message // for the SDK to read; guarded by mu
}

func (s *session) Connect(context.Context) (mcp.Connection, error) { return s, nil }

func (s *session) SessionID() string { return "" }

func (s *session) Read(context.Context) (jsonrpc.Message, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.ready) == 0 {
		if s.closed || (s.ended && len(s.open) == 0 && !s.answering) {
			return nil, io.EOF
		}
		s.wake.Wait()
	}
	message := s.ready[0]
	s.ready = slices.Delete(s.ready, 0, 1)
	return message, nil
}

// passOn gives a message to the SDK. The caller holds mu.
func (s *stdio) passOn(message jsonrpc.Message) {
	request, isRequest := message.(*jsonrpc.Request)
	stateless := isRequest && request.IsCall() && isStateless(rawjson.Object(rawjson.Object(request.Params).Get("_meta")))
	// A cancellation does not say which session has its call.
	if stateless || (isRequest && isCancellation(request)) {
		s.stateless.ready = append(s.stateless.ready, message)
	}
	if !stateless {
		s.stateful.ready = append(s.stateful.ready, message)
	}
	s.wake.Broadcast()
}

func isCancellation(request *jsonrpc.Request) bool {
	return request.Method == "notifications/cancelled" && !request.IsCall()
}
