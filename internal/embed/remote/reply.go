package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/internal/embed/vector"
	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

// decode returns the unit vectors of a reply, in the order of the inputs.
func (c *Client) decode(body []byte, inputs int) ([][]float32, error) {
	var reply struct {
		Embeddings [][]float32 `json:"embeddings"` // Ollama's, in order
		Data       []struct {
			Index     *int      `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &reply) != nil {
		return nil, c.badReply(errors.New("something other than a list of vectors"))
	}
	vectors := reply.Embeddings
	if len(reply.Data) > 0 {
		vectors = make([][]float32, len(reply.Data))
	}
	if len(vectors) != inputs {
		return nil, c.badReply(fmt.Errorf("%d vectors for %d texts", len(vectors), inputs))
	}
	for at, item := range reply.Data {
		if item.Index != nil {
			at = *item.Index
		}
		if at < 0 || at >= inputs || vectors[at] != nil {
			return nil, c.badReply(errors.New("a wrong or repeated index"))
		}
		vectors[at] = item.Embedding
	}
	for _, v := range vectors {
		if !vector.Normalize(v) {
			return nil, c.badReply(errors.New("an empty or zero vector"))
		}
	}
	return vectors, nil
}

// aboutLength matches how servers refuse a long input. They share no status for it.
var aboutLength = regexp.MustCompile(`(?i)context (length|size|window)|too (large|long|many (tokens|inputs))|max(imum)? (allowed )?(input|tokens)`)

// aboutAmount matches more, and counts only in a reply that blames the request.
var aboutAmount = regexp.MustCompile(`(?i)\btokens\b|token (limit|count)|batch.size`)

func tooLong(r endpoint.Reply) bool {
	switch r.Status {
	case http.StatusRequestEntityTooLarge:
		return true
	case http.StatusTooManyRequests:
		return false
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		if aboutAmount.MatchString(errorText(r)) {
			return true
		}
	}
	return aboutLength.MatchString(errorText(r))
}

// errorText returns the message in an error reply of OpenAI, Ollama or Voyage. Other
// JSON gives nothing, because its escapes could hide a key from Redact.
func errorText(r endpoint.Reply) string {
	if !gjson.Valid(r.Body) {
		return r.Body
	}
	said := gjson.Parse(r.Body)
	return cmp.Or(said.Get("error.message").Str, said.Get("error").Str, said.Get("detail").Str, said.Get("message").Str)
}

// refusal turns an HTTP failure into an error that says what to do.
func (c *Client) refusal(r endpoint.Reply) error {
	code, remedy := fault.Unavailable, c.checkSettings()
	switch {
	case r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden:
		remedy = "Check " + cmp.Or(c.service.keyVariable, c.service.urlVariable) + "."
	case tooLong(r):
		code, remedy = fault.TooLarge, "Choose a model that takes longer texts."
	case r.Busy() && r.RetryAfter >= time.Second:
		remedy = fmt.Sprintf("Try again in %v.", r.RetryAfter.Round(time.Second))
	case r.Busy():
		remedy = "Try again later."
	}
	return c.fail(code, "answered HTTP %d (%s). %s", r.Status, cmp.Or(c.server.Redact(errorText(r)), http.StatusText(r.Status)), remedy)
}

func (c *Client) badReply(what error) error {
	return c.fail(fault.Unavailable, "returned %v. %s", what, c.checkSettings())
}

func (c *Client) checkSettings() string {
	return fmt.Sprintf("Check %s, and that the server has %s as an embedding model.", c.service.urlVariable, fault.Quote(c.model))
}

func (c *Client) fail(code fault.Code, format string, args ...any) error {
	return fault.New(code, "%s at %s %s", c.service.name, c.server, fmt.Sprintf(format, args...))
}
