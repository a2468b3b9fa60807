package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/embed/vector"
	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

// Sizes in bytes. A text is sent in pieces, which get smaller while the server
// finds them too long.
const (
	longestDocument = 32_000
	longestQuery    = 2_000
	longestPiece    = 4_000
	shortestPiece   = 100
	largestReply    = 64 << 20
)

// Client embeds with one model on one server. It is safe for concurrent use.
type Client struct {
	service   Service
	server    *endpoint.Endpoint
	model, id string
	limits    map[role]endpoint.Limits
	batchSize batchSize
}

// ID names the model, and never holds a key.
func (c *Client) ID() string { return c.id }

// IsLocal reports whether the server is on this machine.
func (c *Client) IsLocal() bool { return c.server.IsLocal() }

// Close has nothing to release: connections are shared, and expire when idle.
func (c *Client) Close() error { return nil }

// Documents returns a vector for each text: the mean of its pieces. What lies
// beyond the first 32,000 bytes of a text is left out.
func (c *Client) Documents(ctx context.Context, texts []string) ([][]float32, error) {
	return c.embed(ctx, texts, document, longestDocument, longestPiece)
}

// Query returns the vector of the first 2,000 bytes of a question.
func (c *Client) Query(ctx context.Context, text string) ([]float32, error) {
	vectors, err := c.embed(ctx, []string{text}, query, longestQuery, longestQuery)
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// piece is a part of the text with the index owner.
type piece struct {
	owner int
	text  string
}

func (c *Client) embed(ctx context.Context, texts []string, role role, textBytes, pieceBytes int) ([][]float32, error) {
	var pieces []piece
	for i, text := range texts {
		text, _ = cut(strings.TrimSpace(text), textBytes)
		pieces = append(pieces, split(piece{i, cmp.Or(text, ".")}, pieceBytes)...) // servers refuse an empty input
	}
	j := job{Client: c, role: role, pieces: pieces, sums: make([][]float32, len(texts)), inputs: c.service.batchInputs}
	if err := j.run(ctx); err != nil {
		return nil, err
	}
	for _, sum := range j.sums {
		if len(sum) != len(j.sums[0]) || !vector.Normalize(sum) {
			return nil, c.badReply(errUneven)
		}
	}
	return j.sums, nil
}

var errUneven = errors.New("vectors that do not fit together")

func split(whole piece, size int) (pieces []piece) {
	for head, rest := "", whole.text; rest != ""; {
		head, rest = cut(rest, size)
		pieces = append(pieces, piece{whole.owner, head})
	}
	return pieces
}

// cut returns at most size bytes of a trimmed text and the rest, parted at a
// space if one is near.
func cut(text string, size int) (head, rest string) {
	if len(text) <= size {
		return text, ""
	}
	end := size
	for end > size-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	if space := strings.LastIndexFunc(text[:end], unicode.IsSpace); space > size*9/10 {
		end = space
	}
	return strings.TrimSpace(text[:end]), strings.TrimSpace(text[end:])
}

// post returns a unit vector for each input. It leaves a 429 for documents to the
// caller, as a TemporaryError, because a smaller batch may get through.
func (c *Client) post(ctx context.Context, inputs []string, role role) ([][]float32, error) {
	r := request{Model: c.model, Input: inputs}
	c.service.adapt(&r, role)
	body, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	rateLimited := func(r endpoint.Reply) bool { return role == document && r.Status == http.StatusTooManyRequests }
	reply, err := c.server.Post(ctx, c.service.path, body, c.limits[role], func(r endpoint.Reply) bool { return tooLong(r) || rateLimited(r) })
	switch {
	case err == nil && reply.Status == http.StatusOK:
		return c.decode([]byte(reply.Body), len(inputs))
	case err == nil && rateLimited(reply) && !strings.Contains(reply.Body, "insufficient_quota"):
		return nil, endpoint.Temporary(c.refusal(reply), reply.RetryAfter)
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
