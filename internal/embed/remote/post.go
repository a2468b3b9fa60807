package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

// post returns a unit vector for each input.
func (c *Client) post(ctx context.Context, inputs []string, role role) ([][]float32, error) {
	r := request{Model: c.model, Input: inputs}
	c.service.adapt(&r, role)
	body, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	reply, err := c.server.Post(ctx, c.service.path, body, c.limits[role], func(r endpoint.Reply) bool {
		return tooLong(r) || (role == document && r.Status == http.StatusTooManyRequests)
	})
	switch {
	case err == nil && reply.Status == http.StatusOK:
		return c.decode([]byte(reply.Body), len(inputs))
	case err == nil && reply.Status == http.StatusTooManyRequests && !strings.Contains(reply.Body, "insufficient_quota"):
		return nil, rateLimit{c.refusal(reply), reply.RetryAfter}
	case err == nil:
		return nil, c.refusal(reply)
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, endpoint.ErrLongReply):
		return nil, c.badReply(fmt.Errorf("more than the limit of %d MiB", largestReply>>20))
	case errors.Is(err, endpoint.ErrSilent):
		return nil, c.fail(fault.Unavailable, "did not answer within %v. Try again later.", c.limits[role].Timeout)
	}
	return nil, c.fail(fault.Unavailable, "could not be reached: %s. Check that it runs, and check %s.", c.server.Explain(err), c.service.urlVariable)
}
