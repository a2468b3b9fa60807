package hooks

import (
	"encoding/json"
	"slices"
)

// Event is one of a client's events that its hook must be run for.
type Event struct {
	Name string
	// Matcher, if set, is the matcher of the event's entry in the client's settings.
	Matcher string

	kind kind
}

// kind is what an event means, whatever the client calls it.
type kind string

const (
	start   kind = "start"
	prompt  kind = "prompt"
	reply   kind = "reply"
	compact kind = "compact" // for a client that sends no start after a compaction
)

// The names of the clients, as `install` takes them.
const (
	claudeCode = "claude-code"
	codex      = "codex"
	gemini     = "gemini"
	cursor     = "cursor"
	vsCode     = "vscode"
)

// Clients returns the names of the clients that have hooks.
func Clients() []string { return []string{claudeCode, codex, gemini, cursor, vsCode} }

// Events returns the events that a client's hook needs, with capture or without.
// It returns none for a client that has no hooks.
func Events(client string) []Event {
	common := []Event{{Name: "SessionStart", kind: start}, {Name: "UserPromptSubmit", kind: prompt}, {Name: "Stop", kind: reply}}
	switch client {
	case claudeCode, codex:
		return common
	case vsCode:
		return append(common, Event{Name: "PreCompact", kind: compact})
	case gemini:
		// With the trigger "auto", PreCompress comes before every call of the model, whether or not anything is compressed.
		return []Event{{Name: "SessionStart", kind: start}, {Name: "BeforeAgent", kind: prompt}, {Name: "AfterAgent", kind: reply}, {Name: "PreCompress", Matcher: "manual", kind: compact}}
	case cursor:
		return []Event{{Name: "sessionStart", kind: start}, {Name: "beforeSubmitPrompt", kind: prompt}, {Name: "afterAgentResponse", kind: reply}, {Name: "preCompact", kind: compact}}
	}
	return nil
}

// runsOthersHooks reports whether a client also runs the hooks in Claude Code's settings.
func runsOthersHooks(client string) bool { return client == cursor || client == vsCode }

// kindOf returns what a client's event means, or nothing for one that is of no use.
func kindOf(client, name string) kind {
	events := Events(client)
	if runsOthersHooks(client) {
		events = slices.Concat(events, Events(claudeCode))
	}
	for _, event := range events {
		if event.Name == name {
			return event.kind
		}
	}
	return ""
}

// answer returns the output that gives a text to the model. With no text, most events need none.
func (e event) answer(text string) []byte {
	type specificOutput struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	var output struct {
		Specific      specificOutput `json:"hookSpecificOutput,omitzero"`
		Continue      bool           `json:"continue,omitzero"`
		CursorContext string         `json:"additional_context,omitzero"`
	}
	switch {
	case e.client == cursor && (e.kind == prompt || text != ""):
		output.Continue, output.CursorContext = e.kind == prompt, text
	case text != "":
		output.Specific = specificOutput{e.name, text}
	default:
		return nil
	}
	encoded, _ := json.Marshal(output) // strings always encode
	return append(encoded, '\n')
}
