package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

func (c *Client) post(ctx context.Context, body []byte) (endpoint.Reply, error) {
	r, err := c.server.Post(ctx, chatPath, body, c.limits, overflows)
	switch {
	case err == nil || ctx.Err() != nil:
		return r, ctx.Err()
	case errors.Is(err, endpoint.ErrLongReply):
		return r, c.fail(fault.Unavailable, "answered with more than the limit of %d MiB. Check its address", c.limits.ReplyBytes>>20)
	case errors.Is(err, endpoint.ErrSilent):
		return r, c.fail(fault.Unavailable, "did not answer within %v. Raise %s, or use a faster model", c.limits.Timeout, timeoutVariable)
	}
	return r, c.fail(fault.Unavailable, "could not be reached: %s. Check that it runs, and check its address", c.server.Explain(err))
}

var aboutLength = regexp.MustCompile(`(?i)context[ _](size|length|window)|too (long|many tokens)|(request|prompt|input) (is )?too large|less than \d+ tokens|tokens.{0,40}must be <=`)

// overflows reports whether a request is too large, however long it waits. OpenAI
// says so with a 429 when one request has more tokens than a minute allows.
func overflows(r endpoint.Reply) bool {
	if r.Status == http.StatusTooManyRequests {
		return strings.Contains(strings.ToLower(r.Body), "too large")
	}
	return r.Status == http.StatusRequestEntityTooLarge || aboutLength.MatchString(r.Body)
}

// refusal puts a status other than 200 into words.
func (c *Client) refusal(r endpoint.Reply) error {
	said := cmp.Or(gjson.Get(r.Body, "error.message").Str, gjson.Get(r.Body, "error").Str, r.Body, http.StatusText(r.Status))
	code, remedy := fault.Unavailable, "Check the server's log"
	switch {
	case r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden:
		remedy = "Check " + keyVariable
	case r.Status == http.StatusNotFound || r.Status < 400:
		remedy = "Check the model's name, and the address, which mostly ends in /v1"
	case r.Status == http.StatusTooManyRequests && !overflows(r):
		remedy = "Try again later, or check your quota"
	case overflows(r):
		code, remedy = fault.TooLarge, "Give the model a larger context"
	}
	return c.fail(code, "answered %d: %s. %s", r.Status, c.server.Redact(said), remedy)
}

func (c *Client) fail(code fault.Code, format string, args ...any) error {
	return fault.New(code, "the model at %s %s", c.server, fmt.Sprintf(format, args...))
}
