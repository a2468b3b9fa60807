package server

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/tools"
)

const (
	// maxBacklog bounds the RAM that a client can fill by never waiting.
	maxBacklog = 64 << 20
	// maxRunning is enough writes to fill one commit while another is stored.
	maxRunning = 128
)

// turns are the calls that touch the memory. They take effect, and are
// answered, in the order sent, except that a long one steps aside.
type turns struct {
	waiting []*turn
	backlog int // bytes in waiting
	// running holds one call, or several writes that are in line for a commit.
	running []*turn
	// aside holds the long calls that go on while later ones run.
	aside []*turn
}

type turn struct {
	request *jsonrpc.Request
	tool    *tools.Tool // nil for a resource, or an unknown name
	call    *toolCall   // nil if only the SDK can answer it

	// The rest is for a call that takes the shortcut.
	precedent *precedent
	ctx       context.Context
	cancel    context.CancelFunc
	inLine    bool
	after     <-chan struct{} // closes when the call before it has been answered
	answered  chan struct{}
}

func (t *turn) writes() bool { return t.tool != nil && t.tool.Writes }

// turnFor returns nil for a message that need not wait.
func (s *stdio) turnFor(request *jsonrpc.Request) *turn {
	if request == nil || !request.IsCall() || (request.Method != "tools/call" && request.Method != "resources/read") {
		return nil
	}
	t := &turn{request: request, call: s.shortcut.read(request)}
	if t.call != nil {
		t.tool = t.call.tool
	} else if request.Method == "tools/call" {
		t.tool = tools.Find(rawjson.Object(request.Params).Get("name").Text())
	}
	return t
}

// afterLine returns the call that the reader should now run, if any.
func (s *stdio) afterLine(last bool) *turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := s.startNext()
	// One reader must read on, or a client that sends everything before it reads would be stuck.
	if next != nil && !s.readerAway.CompareAndSwap(false, true) {
		go s.run(next)
		next = nil
	}
	for next == nil && s.backlog > maxBacklog && !s.closed {
		s.wake.Wait()
	}
	if s.ended = last; last {
		s.wake.Broadcast()
	}
	return next
}

// startNext lets the first waiting call begin, if it may. It returns one that
// the caller, who holds mu, must run.
func (s *stdio) startNext() *turn {
	if len(s.waiting) == 0 || s.closed || s.heldBack(s.waiting[0]) {
		return nil
	}
	next := s.waiting[0]
	next.precedent = s.shortcut.precedentFor(next.call)
	if n := len(s.running); n > 0 {
		if n == maxRunning || !s.running[n-1].inLine || next.precedent == nil || !next.call.tool.SharesCommits() {
			return nil
		}
		next.after = s.running[n-1].answered
	}
	s.dropWaiting(0)
	if s.running = append(s.running, next); next.precedent == nil {
		s.passOn(next.request)
		return nil
	}
	next.ctx, next.cancel = context.WithCancel(s.ctx)
	next.answered = make(chan struct{})
	s.direct.Add(1)
	return next
}

// advance is startNext for a caller that has other work.
func (s *stdio) advance() {
	if next := s.startNext(); next != nil {
		go s.run(next)
	}
}

func (s *stdio) dropWaiting(i int) {
	if s.backlog > maxBacklog {
		s.wake.Broadcast()
	}
	s.backlog -= len(s.waiting[i].request.Params)
	if i == 0 { // which moves no others
		s.waiting[0], s.waiting = nil, s.waiting[1:]
	} else {
		s.waiting = slices.Delete(s.waiting, i, i+1)
	}
}

// run answers a call by the shortcut.
func (s *stdio) run(t *turn) {
	defer s.direct.Done()
	defer close(t.answered)
	defer t.cancel()
	ctx := s.watchIfLong(t.ctx, t)
	if t.call.tool.SharesCommits() {
		ctx = memory.WhenInLine(ctx, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			t.inLine = true
			s.advance()
		})
	}
	ctx, finish := notifyProgress(ctx, t.call.progressToken, s.sendProgress)
	response := s.shortcut.answer(ctx, t.request.ID, t.call, t.precedent)
	finish()
	if t.after != nil {
		<-t.after
	}
	if err := s.settle(t.request.ID, response); err != nil {
		s.cutOff(err) // nobody is listening
		_ = s.Close()
	}
}

func (s *stdio) sendProgress(progress *mcp.ProgressNotificationParams) {
	params, _ := json.Marshal(progress) // its token was read from JSON
	// A broken output shows at the response.
	_ = s.Write(s.ctx, &jsonrpc.Request{Method: "notifications/progress", Params: params})
}

// endTurn lets the next call begin, if id was holding it back. The caller holds mu.
func (s *stdio) endTurn(id jsonrpc.ID) {
	if len(s.running) > 0 && s.running[0].request.ID == id {
		s.running = slices.Delete(s.running, 0, 1)
	}
	s.aside = slices.DeleteFunc(s.aside, func(t *turn) bool { return t.request.ID == id })
	s.advance()
}

// learnFrom shows the shortcut how the SDK answered the running call.
func (s *stdio) learnFrom(response *jsonrpc.Response) {
	var call *toolCall
	s.mu.Lock()
	if len(s.running) > 0 && s.running[0].request.ID == response.ID {
		call = s.running[0].call
	}
	s.mu.Unlock()
	if call != nil && response.Error == nil {
		s.shortcut.learn(call, response.Result)
	}
}

// cancel sees that a request gets no response, as MCP asks, and stops it
// unless it is the SDK's. It keeps its turn until it has stopped.
func (s *stdio) cancel(notice *jsonrpc.Request) {
	id := parseID(rawjson.Object(notice.Params).Get("requestId"))
	isMeant := func(t *turn) bool { return t.request.ID == id }
	s.mu.Lock()
	if request, ok := s.open[id]; ok {
		request.cancelled = true
		s.open[id] = request
	}
	for _, t := range slices.Concat(s.running, s.aside) {
		if isMeant(t) && t.cancel != nil {
			t.cancel()
		}
	}
	i := slices.IndexFunc(s.waiting, isMeant)
	if i >= 0 {
		s.dropWaiting(i)
	}
	s.mu.Unlock()
	if i >= 0 {
		_ = s.settle(id, nil) // a broken output shows at the next response
	}
}
