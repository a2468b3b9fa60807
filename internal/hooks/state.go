package hooks

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"loregraph/internal/briefing"
	"loregraph/internal/chat"
	"loregraph/internal/disk"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
	"loregraph/internal/secrets"
)

// chatState is what one hook leaves for the next of the same chat. It holds no text.
type chatState struct {
	// Started says that the chat's start has come, or that it is known to be missing.
	Started bool `json:"started,omitzero"`
	// NeedsBriefing lasts until a hook has given the briefing.
	NeedsBriefing bool `json:"needs_briefing,omitzero"`
	// Shown are the ids that the chat has been told since it last started over.
	Shown       []string    `json:"shown,omitzero"`
	CompactedAt moment.Time `json:"compacted_at,omitzero"`
	// TranscriptSize is how far the transcript has been searched for a compaction.
	TranscriptSize int64            `json:"transcript_size,omitzero"`
	Withholding    chat.Withholding `json:"withholding,omitzero"`
	// Secrets are those that the turn's prompts have lost. They are kept only until the reply, which may repeat them.
	Secrets []secrets.Fingerprint `json:"secrets,omitzero"`
	// The latest events that were answered and kept.
	Answered trace `json:"answered,omitzero"`
	Kept     trace `json:"kept,omitzero"`
}

// trace lets a hook know an event when it arrives a second time.
type trace struct {
	Digest string      `json:"digest"`
	At     moment.Time `json:"at"`
	// Hook is the client that the hook's command names.
	Hook string `json:"hook"`
}

func (t trace) repeats(earlier trace) bool {
	return t.Digest == earlier.Digest && t.At < earlier.At.Add(chat.RepeatWindow)
}

func (x *exchange) trace() trace {
	// So short a digest tells two events apart, but can't confirm a guess at what was said.
	const digits = 4
	about := x.cleaned
	// Clients call a first start "startup" or "new", or give no source. Two sets of hooks may be told differently.
	if x.kind == start && x.source != "startup" && x.source != "new" {
		about = x.source
	}
	return trace{Digest: digest(x.session, string(x.kind), about)[:digits], At: x.at, Hook: x.hook.Client}
}

// isSecondDelivery reports whether another hook has just answered this event, in a client that runs two sets of hooks.
func (x *exchange) isSecondDelivery(s *chatState) bool {
	return x.trace().repeats(s.Answered) && (runsOthersHooks(x.client) || s.Answered.Hook != x.hook.Client)
}

// follow keeps track of what the chat has in view.
func (x *exchange) follow(s *chatState) {
	s.Answered = trace{}
	compacted := x.losesContext()
	if x.client == gemini && x.kind != reply {
		compacted = compacted || (x.kind == prompt && s.Started && geminiHasCompressed(x.transcript, s.TranscriptSize))
		s.TranscriptSize = disk.Size(x.transcript)
	}
	switch {
	case compacted:
		s.startOver()
		s.CompactedAt = x.at
	case x.kind == start && x.source == "resume" && s.Started && x.client != gemini:
		// A resumed chat still has in view what it was told. Only Gemini CLI drops it.
	case x.kind == start && x.source == "fork" && x.client == claudeCode:
		// A fork has its parent's briefing in view. The event does not name the parent, so a reminder may come once more.
		s.Started = true
	case x.kind == start:
		s.startOver()
	case x.kind == reply && !s.Started:
		// The start never came. A prompt alone does not show that: Cursor's may
		// overtake the start, and VS Code's may be that of a sub-agent.
		s.Started, s.NeedsBriefing = true, true
	}
}

// startOver is for a chat that has lost what it was told.
func (s *chatState) startOver() {
	s.Started, s.NeedsBriefing, s.Shown = true, true, nil
}

// changeState changes the chat's state, and returns it, also if it could not be saved. Other hooks of the
// chat wait meanwhile, but not for long: one that was stopped must not cost the others their turns.
func (x *exchange) changeState(ctx context.Context, change func(*chatState)) (state chatState, err error) {
	if x.dir == "" || x.session == "" {
		change(&state)
		return state, nil
	}
	path := x.dir.path(chatsFolder, digest(x.session)+".json")
	_ = os.MkdirAll(filepath.Dir(path), disk.FolderMode) // saving reports it
	lock := flock.New(path+".lock", flock.SetPermissions(disk.FileMode))
	defer lock.Close()
	ctx, cancel := context.WithTimeout(ctx, x.hook.limit/4)
	defer cancel()
	_, _ = lock.TryLockContext(ctx, 2*time.Millisecond) // without it, the worst is that something is told twice
	if readJSON(path, &state) != nil {
		// Whether the latest prompt was private is lost with a damaged state.
		state = chatState{Withholding: chat.Withholding{Active: disk.Exists(path), Answered: true}}
	}
	change(&state)
	return state, writeJSON(path, state)
}

// show adds a text to those that the chat is about to be told.
func (s *chatState) show(texts []string, shown briefing.Text) []string {
	text := strings.TrimSpace(shown.Text)
	if text == "" {
		return texts
	}
	s.Shown = lists.Unique(append(s.Shown, shown.IDs...))
	return append(texts, chat.Wrap(text))
}
