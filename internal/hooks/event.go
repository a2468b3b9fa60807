package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/internal/chat"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
)

// input has the fields of every client's events.
type input struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Folder     string `json:"cwd"`
	Transcript string `json:"transcript_path"`
	Agent      string `json:"agent_id"` // set only for a sub-agent
	Source     string `json:"source"`   // why a chat starts, or who wrote a prompt
	Trigger    string `json:"trigger"`
	Prompt     string `json:"prompt"`
	Reply      string `json:"last_assistant_message"`

	GeminiReply string `json:"prompt_response"`

	CursorVersion string   `json:"cursor_version"`
	CursorSession string   `json:"conversation_id"`
	CursorFolders []string `json:"workspace_roots"`
	CursorReply   string   `json:"text"`
}

// event is what has happened, in the same form for every client.
type event struct {
	// client has sent it. That may be another than the one that the command names.
	client string
	name   string
	// kind is empty for an event that is passed over.
	kind kind
	at   moment.Time
	// session is the client's id of the chat. Nothing is known of its shape.
	session string
	// folders are those that the client works in, the main one first.
	folders    []string
	transcript string
	// source says why a chat starts.
	source string
	// text is the prompt or the reply, not yet cleaned. It is empty for a prompt that is not the person's words.
	text string
}

const longestInput = 16 << 20

// readEvent reads one JSON value, and so does not wait for the input to be closed.
func readEvent(client string, from io.Reader) (event, error) {
	now := moment.Now()
	var in input
	limited := &io.LimitedReader{R: from, N: longestInput}
	err := json.NewDecoder(limited).Decode(&in)
	switch {
	case err != nil && limited.N == 0:
		_, _ = io.Copy(io.Discard, from) // a client takes a closed pipe for a failure
		return event{}, fmt.Errorf("the event was longer than %d MB, and was passed over", longestInput>>20)
	case err != nil || in.Event == "":
		// The decoder's own message may quote what the person wrote.
		return event{}, errors.New("standard input held no hook event, which is a JSON object with a hook_event_name")
	}
	e := event{
		client: in.sender(client), name: in.Event, at: now, session: cmp.Or(in.CursorSession, in.Session),
		folders: lists.Filter(append(in.CursorFolders, in.Folder), filepath.IsAbs), transcript: in.Transcript, source: in.Source,
	}
	if in.Agent != "" || (e.client == gemini && in.Trigger == "auto") {
		return e, nil
	}
	e.kind = kindOf(e.client, in.Event)
	switch e.kind {
	case prompt:
		e.text = in.personsWords()
	case reply:
		e.text = cmp.Or(in.Reply, in.CursorReply, in.GeminiReply)
	case start, compact:
	}
	return e, nil
}

// sender tells Cursor and VS Code from Claude Code, whose hooks they also run.
func (in input) sender(named string) string {
	switch {
	case named != claudeCode:
		return named
	case in.CursorVersion != "" || in.CursorSession != "":
		return cursor
	case slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(in.Transcript)), "/"), "github.copilot-chat"):
		return vsCode
	}
	return named
}

// personsWords returns the prompt, unless a program has written it or it only names a command.
func (in input) personsWords() string {
	// Claude Code sends prompts of its own, as when a background task ends. Not all its versions give their source.
	isClients := !slices.Contains([]string{"", "user", "sdk"}, in.Source) || strings.HasPrefix(strings.TrimSpace(in.Prompt), "<task-notification>")
	if isClients || chat.IsBareCommand(in.Prompt) {
		return ""
	}
	return in.Prompt
}

// takesAnswer reports whether the client gives our answer to its model. Gemini CLI drops that to the start which follows /clear.
func (e event) takesAnswer() bool {
	return e.kind == prompt || (e.kind == start && (e.client != gemini || e.source != "clear"))
}

// losesContext reports whether the event says that the model no longer has what it was told.
func (e event) losesContext() bool {
	return e.kind == compact || (e.kind == start && (e.source == "compact" || e.source == "clear"))
}
