package hooks

import (
	"strings"
	"time"

	"github.com/gofrs/flock"

	"loregraph/internal/briefing"
	"loregraph/internal/chat"
	"loregraph/internal/disk"
	"loregraph/internal/lists"
	"loregraph/internal/moment"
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
	TranscriptSize int64 `json:"transcript_size,omitzero"`
	// Withheld says that the latest prompt was not to be kept, so its reply is not either.
	Withheld bool `json:"withheld,omitzero"`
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
	const window = 5 * time.Second
	return t.Digest == earlier.Digest && t.At < earlier.At.Add(window)
}

// startOver is for a chat that has lost what it was told.
func (s *chatState) startOver() {
	s.Started, s.NeedsBriefing, s.Shown = true, true, nil
}

// changeState changes a chat's state while other hooks wait, so change must be
// quick. It returns the new state, also if that could not be saved.
func (f folder) changeState(session string, change func(*chatState)) (state chatState, err error) {
	if f == "" || session == "" {
		change(&state)
		return state, nil
	}
	lock := flock.New(f.path(lockFile), flock.SetPermissions(disk.FileMode))
	defer lock.Close()
	err = lock.Lock()
	path := f.path(chatsFolder, digest(session)+".json")
	if readJSON(path, &state) != nil {
		// Whether the latest prompt was private is lost with a damaged state.
		state = chatState{Withheld: disk.Exists(path)}
	}
	change(&state)
	if err != nil {
		return state, err
	}
	return state, writeJSON(path, state)
}

// show adds a text to those that the chat is about to be told.
func (s *chatState) show(texts []string, told briefing.Text) []string {
	text := strings.TrimSpace(told.Text)
	if text == "" {
		return texts
	}
	s.Shown = lists.Unique(append(s.Shown, told.IDs...))
	return append(texts, chat.Wrap(text))
}
