// Package caller describes who asks for an operation on a memory.
package caller

import (
	"cmp"
	"os"
	"regexp"
	"strings"
)

// Page is the client of what a person does on the page.
const Page = "page"

// Caller holds all that an operation may know of who asked for it. The process
// that carries out the operation may be another than the caller's, so it must
// take the folder, the settings and the rights from here, and not from itself.
type Caller struct {
	// Client is the program, as history shows it.
	Client string `json:"client"`
	// Connection is one window of that program. A bare undo takes back its latest change.
	Connection string `json:"connection"`
	// ContextKey names the context that set_context keeps for this caller.
	ContextKey string `json:"context_key,omitempty"`

	// ReadOnly refuses every write, and keeps reads from counting as use.
	ReadOnly bool `json:"read_only,omitempty"`
	// Browsing marks the page, which reads a node again at every change. That does not count as use.
	// No model reads its replies, so they are never cut.
	Browsing bool `json:"browsing,omitempty"`
	// KeepSecrets stores credentials as they are given.
	KeepSecrets bool `json:"keep_secrets,omitempty"`
	// LongReplies says that no model reads the replies, so they may be longer than a model's host allows.
	LongReplies bool `json:"long_replies,omitempty"`

	// WorkingFolder is where relative paths start.
	WorkingFolder string `json:"working_folder,omitempty"`
	// ProjectFolder is the folder that the caller works in, which decides its project.
	ProjectFolder string `json:"project_folder,omitempty"`
	// AskForFolder says that ProjectFolder is only the working folder, so that a client's roots come before it.
	AskForFolder bool `json:"-"`
	// HomeFolder is no project, and is what "~" means in a project's path.
	HomeFolder string `json:"home_folder,omitempty"`
	// TimeZone is the zone in which the caller's dates are read. Zone loads it.
	TimeZone string `json:"time_zone,omitempty"`
	// AllowedFolders are those whose files the user has let the caller read, as absolute paths.
	AllowedFolders []string `json:"allowed_folders,omitempty"`
	// Environment holds the settings for models. It may hold keys, so it is never logged or stored.
	Environment map[string]string `json:"environment,omitempty"`

	// SharesConnection says that several agents may be behind Connection, so
	// that its latest change may be another agent's.
	SharesConnection bool `json:"shares_connection,omitempty"`
	// FirstUse says that the connection has not used this tool before.
	FirstUse bool `json:"first_use,omitempty"`
	// AfterChange has the operation wait for a change that was made on another server.
	AfterChange int64 `json:"after_change,omitempty"`
	// RequestID is set by a caller that may have to ask again, and Retry when it does.
	// Together they keep a write from being carried out twice.
	RequestID string `json:"request_id,omitempty"`
	Retry     bool   `json:"retry,omitempty"`

	// Progress, if set, hears how a long operation is getting on. It must return at once.
	Progress func(Progress) `json:"-"`
}

// Local returns a caller with this process's folder and settings.
func Local() Caller {
	folder, _ := os.Getwd() // without one, the client's name alone is the context's key
	return Caller{WorkingFolder: folder, TimeZone: localZoneName(), Environment: Environment()}
}

// Named returns the caller for a client that gives a name for itself. A name
// that the user chose comes first, and keeps one context across folders.
func (c Caller) Named(ownName string) Caller {
	c.ContextKey = cmp.Or(c.Client, ownName+" in "+cmp.Or(c.ProjectFolder, c.WorkingFolder))
	c.Client = cmp.Or(c.Client, ownName, "unknown")
	return c
}

// Progress is how far one stage of a long operation has come.
type Progress struct {
	Stage string `json:"stage"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"` // 0 if unknown
}

// Environment returns this process's settings for Caller.Environment.
func Environment() map[string]string {
	prefixes := []string{"LOREGRAPH_EMBED", "LOREGRAPH_LLM", "LOREGRAPH_MODELS", "HF_", "OPENAI_", "VOYAGE_", "OLLAMA_HOST"}
	settings := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		for _, prefix := range prefixes {
			if strings.HasPrefix(name, prefix) && !IsUnset(value) {
				settings[name] = value
			}
		}
	}
	return settings
}

var unexpanded = regexp.MustCompile(`^\$\{[^}]*\}$`)

// IsUnset reports whether a setting holds nothing. A client passes "${…}" on
// when the user has left a setting blank.
func IsUnset(setting string) bool {
	setting = strings.TrimSpace(setting)
	return setting == "" || unexpanded.MatchString(setting)
}
