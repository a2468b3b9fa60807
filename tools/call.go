package tools

import (
	"encoding/json"
	"os"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// Call is one use of a tool. It holds all that the tool may know of its
// caller, so that the process which runs it need not be the one that got it.
type Call struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"-"`
	memory.Caller
	// ContextKey names the client whose context applies.
	ContextKey  string `json:"context_key,omitempty"`
	ReadOnly    bool   `json:"read_only,omitempty"`
	FirstSearch bool   `json:"first_search,omitempty"`
	// LongReply says that no model reads the reply, so it may be longer than hosts allow.
	LongReply bool `json:"long_reply,omitempty"`
	// CreatesMemory is the name of the memory, if it was made for this call.
	CreatesMemory string `json:"creates_memory,omitempty"`
	// KeepSecrets stores credentials as given. Only a flag of the caller's process sets it.
	KeepSecrets bool `json:"keep_secrets,omitempty"`
	// WorkingFolder is where relative paths start, and Folders are those whose
	// files the caller's user has allowed it to read.
	WorkingFolder string   `json:"working_folder,omitempty"`
	Folders       []string `json:"folders,omitempty"`
	// Environment holds the caller's settings for models. It may hold keys,
	// so it is never logged or stored.
	Environment map[string]string `json:"environment,omitempty"`
	// Progress, if set, hears how a long call is getting on.
	Progress func(Progress) `json:"-"`
	// Reachable lists the memories that the caller may use, its own first. Only Local tools have it.
	Reachable func() ([]memory.Location, error) `json:"-"`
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

// Progress is how far one stage of a long call has come.
type Progress struct {
	Stage string `json:"stage"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"` // 0 if unknown
}

// Environment returns this process's settings for Call.Environment.
func Environment() map[string]string {
	settings := map[string]string{}
	for _, variable := range os.Environ() {
		for _, prefix := range []string{"LOREGRAPH_EMBED", "LOREGRAPH_LLM", "LOREGRAPH_MODELS", "HF_", "OPENAI_", "VOYAGE_", "OLLAMA_HOST"} {
			if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, prefix) && !memory.IsUnset(value) {
				settings[name] = value
			}
		}
	}
	return settings
}
