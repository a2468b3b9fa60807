package server

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/rawjson"
	"loregraph/tools"
)

// ServeStdio serves one client until its input ends and every call has been answered.
func ServeStdio(ctx context.Context, server *mcp.Server, in io.Reader, out io.Writer) error {
	return (&stdio{out: out}).serve(ctx, server, in)
}

// Serve is ServeStdio for a plain conversation, whose tool calls can skip the SDK.
func (h *Hub) Serve(ctx context.Context, who *Conversation, chosen []*tools.Tool, in io.Reader, out io.Writer) error {
	e := h.endpoint(who, chosen)
	server := e.server()
	return (&stdio{out: out, shortcut: newShortcut(e, server)}).serve(ctx, server, in)
}

// stdio is the transport in front of the SDK, which by itself would run calls
// out of order, hang up on a bad line, and cancel calls at the end of input.
// Calls that touch the memory take turns; all else passes.
type stdio struct {
	mu   sync.Mutex
	wake *sync.Cond

	stateful, stateless session
	turns
	// open holds the requests that await a response.
	open          map[jsonrpc.ID]openRequest
	answering     bool // a response is being written
	ended, closed bool

	shortcut *shortcut // may be nil
	// These three are for the calls that take it.
	ctx    context.Context
	cutOff context.CancelCauseFunc
	direct sync.WaitGroup

	reading    sync.Mutex  // ended changes under both this and mu
	readerAway atomic.Bool // one of the two is running a call

	writing sync.Mutex
	out     io.Writer
}

func (s *stdio) serve(ctx context.Context, server *mcp.Server, in io.Reader) error {
	s.ctx, s.cutOff = context.WithCancelCause(ctx)
	s.wake, s.open = sync.NewCond(&s.mu), map[jsonrpc.ID]openRequest{}
	s.stateful.stdio, s.stateless.stdio = s, s
	lines := bufio.NewReaderSize(in, 64<<10)
	go s.readAndRun(lines)
	go s.readAndRun(lines)
	sdk := context.WithValue(ctx, stdioKey{}, s)
	other := make(chan error, 1)
	go func() { other <- server.Run(sdk, &s.stateless) }()
	// The session that ends first closes the connection, which ends the other.
	err := cmp.Or(server.Run(sdk, &s.stateful), <-other)
	err = cmp.Or(context.Cause(s.ctx), err)
	_ = s.Close()
	s.cutOff(nil)
	s.direct.Wait()
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type openRequest struct {
	batch     *batch // nil for a request that came alone
	cancelled bool   // it gets no response
}

// batch gathers the responses to a JSON-RPC batch, which go out as one list.
type batch struct {
	due       int
	responses []rawjson.Value
}

func (s *stdio) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.wake.Broadcast()
	return nil
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	response, isResponse := message.(*jsonrpc.Response)
	if isResponse && response.Error != nil && !hasCode(response.Error) {
		// The SDK has refused the request before any handler saw it.
		response.Error = &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: response.Error.Error() +
			". Send initialize first, or give " + mcp.MetaKeyProtocolVersion + " in _meta"}
	}
	line, err := encodeMessage(message)
	if err != nil {
		return err
	}
	if isResponse {
		s.learnFrom(response)
		return s.settle(response.ID, line)
	}
	return s.writeLine(line)
}

func (s *stdio) writeLine(line []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := s.out.Write(append(line, '\n'))
	return err
}

// admit queues a message, and reports false for a request whose id is in use.
func (s *stdio) admit(message jsonrpc.Message, in *batch) bool {
	request, _ := message.(*jsonrpc.Request)
	if request != nil && isCancellation(request) {
		s.cancel(request)
	}
	ordered := s.turnFor(request)
	s.mu.Lock()
	defer s.mu.Unlock()
	// A subscription is answered only when it ends, so it must not hold back the end of input.
	if request != nil && request.IsCall() && request.Method != "subscriptions/listen" {
		if _, taken := s.open[request.ID]; taken {
			return false
		}
		s.open[request.ID] = openRequest{batch: in}
		if in != nil {
			in.due++
		}
	}
	if ordered == nil {
		s.passOn(message)
	} else {
		s.waiting, s.backlog = append(s.waiting, ordered), s.backlog+len(request.Params)
	}
	return true
}

// settle sends a request's response, if it has one, and lets the next call begin.
func (s *stdio) settle(id jsonrpc.ID, response []byte) error {
	// The id is freed first, as the client may reuse it the moment it has the response.
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	request := s.open[id]
	if request.cancelled {
		response = nil
	}
	if request.batch != nil {
		response = request.batch.settle(response)
	}
	delete(s.open, id)
	s.endTurn(id)
	s.answering = true
	s.mu.Unlock()
	var err error
	if response != nil {
		_, err = s.out.Write(append(response, '\n'))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answering = false; s.ended {
		s.wake.Broadcast()
	}
	return err
}

// settle notes one response, and returns the list once none is due.
func (b *batch) settle(response []byte) []byte {
	if response != nil {
		b.responses = append(b.responses, rawjson.Value(response))
	}
	if b.due--; b.due > 0 || len(b.responses) == 0 {
		return nil
	}
	return []byte(rawjson.List(b.responses...))
}
