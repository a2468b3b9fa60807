package httpserver

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"loregraph/internal/engine"
)

// eventStream writes server-sent events.
type eventStream struct{ w http.ResponseWriter }

func newEventStream(w http.ResponseWriter) eventStream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold events back
	return eventStream{w}
}

// send writes an event whose data is one line.
func (e eventStream) send(name, data string) error {
	return e.write("event: " + name + "\ndata: " + data + "\n\n")
}

func (e eventStream) beat() error { return e.write(": still here\n\n") }

func (e eventStream) write(text string) error {
	if _, err := io.WriteString(e.w, text); err != nil {
		return err
	}
	return http.NewResponseController(e.w).Flush()
}

// serveEvents asks the owner for changes, since that may be another process.
func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request, g grant) {
	const gather = 100 * time.Millisecond // a burst of changes makes few events
	r, done := s.untilShutdown(r)
	defer done()
	c, err := s.apiClient(r, g)
	if err != nil {
		refuse(w, err)
		return
	}
	defer s.clients.leave(c)
	news, err := read(r.Context(), s, memoryOf(r), engine.Changes, engine.ChangesRequest{})
	if err != nil {
		refuse(w, err)
		return
	}
	stream, sent := newEventStream(w), time.Now()
	for r.Method != http.MethodHead {
		if news.Reply.Changed {
			err = stream.send("change", fmt.Sprintf(`{"change":%d}`, news.Reply.Latest))
			sent = time.Now()
			time.Sleep(gather)
		} else if time.Since(sent) > heartbeat {
			err = stream.beat()
			sent = time.Now()
		}
		if err == nil {
			news, err = read(r.Context(), s, memoryOf(r), engine.Changes, engine.ChangesRequest{After: new(news.Reply.Latest)})
		}
		if err != nil || s.signedOut(r, g) {
			return // a browser connects again, and then hears why
		}
	}
}

func (s *Server) signedOut(r *http.Request, g grant) bool {
	if g.signIn == "" {
		return false
	}
	now, _ := s.authorize(r) // a refusal has no sign-in
	return now.signIn != g.signIn
}
