// Package fault holds the few kinds of error that a caller can act on.
package fault

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Code is the kind of a failure, as replies name it.
type Code string

// The codes that a reply may carry.
const (
	InvalidArgument Code = "invalid_argument"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	SchemaViolation Code = "schema_violation"
	TooLarge        Code = "too_large"
	ReadOnly        Code = "read_only"
	Unavailable     Code = "unavailable"
)

// Error is a failure whose message names the cause and the remedy.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Approval is set if the call would succeed once a person has agreed.
	Approval *Approval `json:"approval,omitempty"`
	// Outdated is set if the call rested on values that have changed since.
	*Outdated
	// Plain is the same failure in a person's words, if one may meet it on the page.
	Plain *Plain `json:"-"`
	// Commands are those that Message suggests, and that still lack their flag.
	Commands []Command `json:"-"`
	// NeedsSetUp marks a failure that lasts until the user sets something up, so a retry is of no use.
	NeedsSetUp bool `json:"-"`
}

// Outdated tells a caller what it would have overwritten. Other errors lack
// these fields, so the OpenAPI document must not require them.
type Outdated struct {
	// Present is the node or edge as it is now, or null if it is gone.
	Present json.RawMessage `json:"present" required:"false"`
	// ReplacedBy is the fact that has taken the place of Present.
	ReplacedBy json.RawMessage `json:"replaced_by,omitempty"`
	AsOfChange int64           `json:"as_of_change" required:"false"`
}

// Approval is a question that only a person may answer.
type Approval struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Terms    string `json:"terms"` // a digest of just what would be approved
}

func (e *Error) Error() string { return e.Message }

// New returns an Error with a formatted message.
func New(code Code, format string, args ...any) error {
	e := &Error{Code: code, Message: fmt.Sprintf(format, args...)}
	for _, arg := range args {
		switch arg := arg.(type) {
		case Command:
			e.Commands = append(e.Commands, arg)
		case error:
			e.Commands = append(e.Commands, From(arg).Commands...)
		}
	}
	return e
}

// Invalid is New with InvalidArgument, the commonest code.
func Invalid(format string, args ...any) error { return New(InvalidArgument, format, args...) }

// From gives any error a code and keeps the text that wrapping added. An error
// with no code is not the caller's doing, so it counts as Unavailable.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		whole := *known
		whole.Message = err.Error()
		return &whole
	}
	if errors.Is(err, context.Canceled) {
		return &Error{Code: Unavailable, Message: "the call was cancelled"}
	}
	return &Error{Code: Unavailable, Message: err.Error()}
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}

// Quote quotes a user's text for a message, and keeps the message short.
func Quote(text string) string { return strconv.Quote(Shorten(text, 120)) }

// Shorten returns a text of more than size bytes as its start and "…".
func Shorten(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
