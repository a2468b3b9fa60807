package httpserver

import (
	"cmp"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/rawjson"
	"loregraph/internal/toolkit"
)

// The failures that only HTTP has.
const (
	unauthorized     fault.Code = "unauthorized"
	forbidden        fault.Code = "forbidden"
	methodNotAllowed fault.Code = "method_not_allowed"
	timedOut         fault.Code = "timeout"
	rateLimited      fault.Code = "rate_limited"
	notSetUp         fault.Code = "not_set_up"
)

const jsonType = "application/json"

var statusOf = map[fault.Code]int{
	fault.InvalidArgument: http.StatusBadRequest,
	unauthorized:          http.StatusUnauthorized,
	forbidden:             http.StatusForbidden,
	fault.ReadOnly:        http.StatusForbidden,
	fault.NotFound:        http.StatusNotFound,
	methodNotAllowed:      http.StatusMethodNotAllowed,
	timedOut:              http.StatusRequestTimeout,
	fault.Conflict:        http.StatusConflict,
	fault.TooLarge:        http.StatusRequestEntityTooLarge,
	fault.SchemaViolation: http.StatusUnprocessableEntity,
	notSetUp:              http.StatusFailedDependency,
	rateLimited:           http.StatusTooManyRequests,
	fault.Unavailable:     http.StatusServiceUnavailable,
}

func sendJSON(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text+"\n") // the client has gone
}

func sendValue[T any](w http.ResponseWriter, value T) {
	text, err := rawjson.Marshal(value)
	if err != nil {
		refuse(w, err)
		return
	}
	sendJSON(w, http.StatusOK, string(text))
}

// refuse answers with the one shape that every failure has.
func refuse(w http.ResponseWriter, err error) {
	// A 503 asks for a retry and counts against the server's health, which does not suit a model that nobody has set up.
	if fault.From(err).NeedsSetUp {
		err = fault.New(notSetUp, "%v", err)
	}
	code := fault.From(err).Code
	switch {
	case code == unauthorized:
		w.Header().Set("WWW-Authenticate", `Bearer realm="loregraph"`)
	case errors.Is(err, errTooManyGuesses):
		w.Header().Set("Retry-After", "6")
	case code == rateLimited:
		w.Header().Set("Retry-After", "1")
	}
	// An owner of a later release may have a code that this one lacks.
	sendJSON(w, cmp.Or(statusOf[code], http.StatusInternalServerError), toolkit.RenderError(err))
}

func refuseMethod(w http.ResponseWriter, r *http.Request, allowed ...string) {
	list := strings.Join(allowed, ", ")
	w.Header().Set("Allow", list)
	refuse(w, fault.New(methodNotAllowed, "%s does not take %s. Use %s", fault.Quote(r.URL.Path), fault.Quote(r.Method), list))
}

var errTooLarge = fault.New(fault.TooLarge, "the request is over the limit of 16 MiB. Send it in several calls")

// readBody reads a body that screen has limited.
func readBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, errTooLarge
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, fault.New(timedOut, "the request took too long to arrive. Send less at a time, or raise --timeout")
	case err != nil:
		return nil, fault.Invalid("the request broke off (%v). Send it again", err)
	}
	return body, nil
}
