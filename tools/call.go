package tools

import (
	"encoding/json"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/rawjson"
)

// Call is one use of a tool. It holds all that the tool may know of its
// caller, so that the process which runs it need not be the one that got it.
type Call struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"-"`
	caller.Caller
	FirstSearch bool `json:"first_search,omitempty"`
	// CreatesMemory is the name of the memory, if it was made for this call.
	CreatesMemory string `json:"creates_memory,omitempty"`
	// Reachable lists the memories that the caller may use, its own first. Only Local tools have it.
	Reachable func() ([]location.Location, error) `json:"-"`
}

// Reply is the answer to a Call: one line of JSON.
type Reply struct {
	Text   string
	Failed bool
}

// Err returns the failure that the reply reports, or nil.
func (r Reply) Err() error {
	if !r.Failed {
		return nil
	}
	failure := &fault.Error{Code: fault.Unavailable, Message: r.Text}
	_ = json.Unmarshal([]byte(rawjson.Object(r.Text).Get("error")), failure) // if it is malformed, the text says most
	return failure
}
