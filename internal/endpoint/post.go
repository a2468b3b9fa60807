package endpoint

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// ErrSilent says that a server did not answer within Limits.Timeout.
var ErrSilent = errors.New("the server did not answer in time")

// ErrLongReply says that a reply was over Limits.ReplyBytes.
var ErrLongReply = errors.New("the reply is too long")

var errBusy = errors.New("the server is busy")

// Limits bound one request.
type Limits struct {
	Retries
	Timeout    time.Duration // of each try
	ReplyBytes int64
}

// Reply is what a server said.
type Reply struct {
	Status     int
	Body       string
	RetryAfter time.Duration
}

// Busy reports whether the status is of a failure that may pass.
func (r Reply) Busy() bool {
	return r.Status == http.StatusTooManyRequests || r.Status == http.StatusRequestTimeout ||
		(r.Status >= http.StatusInternalServerError && r.Status != http.StatusNotImplemented)
}

// The text and the key go to the address that the user gave, and nowhere else.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// Post sends JSON, and again while the server is busy or the connection breaks,
// never sooner than the server asks. It returns the last reply, whatever its
// status. final picks out the replies that only look busy, such as a 500 for a
// long text, and those that the caller deals with itself.
func (e *Endpoint) Post(ctx context.Context, path string, body []byte, limits Limits, final func(Reply) bool) (Reply, error) {
	// Whatever a memory holds or a question says, no credential goes to a model.
	body = []byte(new(secrets.Filter).JSON(rawjson.Value(body)))
	var reply Reply
	err := limits.Do(ctx, func() (err error) {
		limited, cancel := context.WithTimeout(ctx, limits.Timeout)
		defer cancel()
		reply, err = e.send(limited, path, body, limits.ReplyBytes)
		switch {
		case err != nil && limited.Err() != nil:
			return ErrSilent
		case BrokeOff(err):
			return Temporary(err, 0)
		case reply.Busy() && !final(reply):
			return Temporary(errBusy, reply.RetryAfter)
		}
		return err
	})
	if errors.Is(err, errBusy) {
		err = nil // the reply says so
	}
	return reply, cmp.Or(ctx.Err(), err)
}

func (e *Endpoint) send(ctx context.Context, path string, body []byte, replyBytes int64) (Reply, error) {
	request, err := e.Request(ctx, http.MethodPost, path, body)
	if err != nil {
		return Reply{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, err
	}
	defer response.Body.Close()
	if response.ContentLength > replyBytes {
		return Reply{}, ErrLongReply
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, replyBytes+1))
	if err != nil {
		return Reply{}, err
	}
	if int64(len(text)) > replyBytes {
		return Reply{}, ErrLongReply
	}
	return Reply{response.StatusCode, string(text), RetryAfter(response.Header)}, nil
}
