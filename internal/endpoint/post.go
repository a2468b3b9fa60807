package endpoint

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"time"

	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// ErrSilent says that a server did not answer within Limits.Timeout.
var ErrSilent = errors.New("the server did not answer in time")

// ErrLongReply says that a reply was over Limits.ReplyBytes.
var ErrLongReply = errors.New("the reply is too long")

// Limits bound the tries at one request.
type Limits struct {
	Tries   int
	Timeout time.Duration // of each try
	// FirstPause doubles after each try. A server that asks for more than LongestPause is not tried again.
	FirstPause, LongestPause time.Duration
	ReplyBytes               int64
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
	for try, pause := 1, limits.FirstPause; ; try, pause = try+1, 2*pause {
		reply, err := e.send(ctx, path, body, limits)
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		mayPass := BrokeOff(err) || (reply.Busy() && !final(reply))
		if !mayPass || try >= limits.Tries || reply.RetryAfter > limits.LongestPause {
			return reply, err
		}
		wait := max(reply.RetryAfter, pause+rand.N(pause/2))
		if deadline, set := ctx.Deadline(); set && time.Until(deadline) < wait {
			return reply, err
		}
		if err := Pause(ctx, wait); err != nil {
			return Reply{}, err
		}
	}
}

// Pause waits, unless ctx ends first.
func Pause(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// BrokeOff reports whether a connection was cut. That leaves out a server that
// is silent or not there, which another try would only wait for again.
func BrokeOff(err error) bool {
	op, _ := errors.AsType[*net.OpError](err)
	return err != nil && !errors.Is(err, ErrSilent) && !errors.Is(err, ErrLongReply) && (op == nil || op.Op != "dial")
}

func (e *Endpoint) send(ctx context.Context, path string, body []byte, limits Limits) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, limits.Timeout)
	defer cancel()
	failed := func(err error) error {
		if ctx.Err() != nil {
			return ErrSilent
		}
		return err
	}
	request, err := e.Request(ctx, http.MethodPost, path, body)
	if err != nil {
		return Reply{}, failed(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return Reply{}, failed(err)
	}
	defer response.Body.Close()
	if response.ContentLength > limits.ReplyBytes {
		return Reply{}, ErrLongReply
	}
	text, err := io.ReadAll(io.LimitReader(response.Body, limits.ReplyBytes+1))
	if err != nil {
		return Reply{}, failed(err)
	}
	if int64(len(text)) > limits.ReplyBytes {
		return Reply{}, ErrLongReply
	}
	return Reply{response.StatusCode, string(text), RetryAfter(response.Header)}, nil
}

// RetryAfter returns how long a server asks to be left alone. It gives a date
// or seconds, and some servers give those with a fraction.
func RetryAfter(header http.Header) time.Duration {
	const day = 24 * 60 * 60
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, day) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}
