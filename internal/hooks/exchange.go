package hooks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/chat"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/hooks/capture"
	"loregraph/internal/secrets"
)

// exchange is the work on one event.
type exchange struct {
	*target
	event
	hook *hook
	who  caller.Caller
	// said is the text as it may be kept. Nothing else of it leaves the process.
	said string
	// reached says that the memory was used.
	reached bool
	// isNew says that the memory does not exist until the turns are stored.
	isNew bool
}

func (h *hook) newExchange(t *target, e event, who caller.Caller) *exchange {
	// The folder in which the client was started still counts after its agent has left it.
	e.folders = append(e.folders, who.ProjectFolder)
	if !h.FixedProject {
		who.ProjectFolder = e.folders[0]
	}
	who = who.Named(e.client)
	who.Connection = connection + e.client
	x := &exchange{target: t, event: e, hook: h, who: who}
	var filter *secrets.Filter
	if !who.KeepSecrets {
		filter = &secrets.Filter{}
	}
	switch {
	case e.kind == prompt:
		x.said = chat.Clean(e.text, filter)
	case e.kind == reply && x.captures():
		x.said = chat.Clean(e.finalReply(), filter)
	}
	return x
}

func (x *exchange) captures() bool { return x.hook.Capture && !x.who.ReadOnly }

// run notes the event in the hooks' files, and only then turns to the memory, which may take all the time that is left.
func (x *exchange) run(ctx context.Context, unreachable error) error {
	allowed, rulesErr := x.mayKeep()
	var repeated bool
	var keepErr error
	state, stateErr := x.folder.changeState(x.session, func(s *chatState) {
		keepErr = x.keep(s, allowed)
		repeated = x.trace().repeats(s.Answered) && (runsOthersHooks(x.client) || s.Answered.Hook != x.hook.Client)
		if !repeated {
			x.follow(s)
		}
	})
	// Gemini CLI drops the answer to the start that follows /clear.
	isHeard := x.kind == prompt || (x.kind == start && (x.client != gemini || x.source != "clear"))
	if stateErr != nil && x.kind == prompt {
		state.NeedsBriefing = false // or every prompt would get it
	}
	asks := isHeard && !repeated && (state.NeedsBriefing || x.said != "")
	err := unreachable
	if err == nil {
		err = x.useMemory(ctx, state, asks)
	}
	if x.kind == start {
		sweep()
	}
	if err != nil && x.hub != nil {
		err = fault.WithFlag(err, x.hub.Location().Flag())
	}
	return cmp.Or(rulesErr, keepErr, err, stateErr)
}

func (x *exchange) trace() trace {
	about := x.said
	if x.kind == start && x.source != "startup" && x.source != "new" {
		about = x.source
	}
	return trace{Digest: digest(x.session, string(x.kind), about), At: x.at, Hook: x.hook.Client}
}

// follow keeps track of what the chat has in view.
func (x *exchange) follow(s *chatState) {
	s.Answered = trace{}
	compacted := x.kind == compact || (x.kind == start && (x.source == "compact" || x.source == "clear"))
	if x.client == gemini && x.kind != reply {
		compacted = compacted || (x.kind == prompt && s.Started && geminiHasCompressed(x.transcript, s.TranscriptSize))
		s.TranscriptSize = disk.Size(x.transcript)
	}
	switch {
	case compacted:
		s.startOver()
		s.CompactedAt = x.at
	case x.kind == start && x.source == "resume":
		// A resumed chat still has its briefing in view, except in Gemini CLI, which drops it.
		s.NeedsBriefing = s.NeedsBriefing || !s.Started || x.client == gemini
		s.Started = true
	case x.kind == start:
		s.startOver()
	case x.kind == reply && !s.Started:
		// The start never came. A prompt alone does not show that: Cursor's may
		// overtake the start, and VS Code's may be that of a sub-agent.
		s.Started, s.NeedsBriefing = true, true
	}
}

// mayKeep reports whether the person wants what is said here and now to be kept.
func (x *exchange) mayKeep() (bool, error) {
	if !x.captures() || (x.kind != prompt && x.kind != reply) {
		return false, nil
	}
	if x.session == "" || x.folder == "" {
		return false, errors.New("a turn was not kept, since its event had no session id or there is no data folder")
	}
	rules, err := capture.Load()
	return err == nil && rules.PausedSince() == 0 && !slices.ContainsFunc(x.folders, rules.Excludes), err
}

// keep puts what was said among the turns that wait, if it may be kept and is new.
func (x *exchange) keep(s *chatState, allowed bool) error {
	role := graph.RoleAssistant
	if x.kind == prompt && x.captures() {
		role = graph.RoleUser
		// A reply tends to repeat its prompt.
		s.Withheld = !allowed || (x.said == "" && mentionsPrivate(x.text))
	}
	if !allowed || s.Withheld || x.said == "" || x.trace().repeats(s.Kept) {
		return nil
	}
	s.Kept = x.trace()
	said := chat.Transcript{ID: x.session, Client: x.client, Folder: x.who.ProjectFolder, Messages: []chat.Message{{Role: role, Text: x.said, At: x.at}}}
	return x.folder.addTurn(turn{Chat: said, KeepSecrets: x.who.KeepSecrets})
}

func mentionsPrivate(text string) bool { return strings.Contains(strings.ToLower(text), "<private") }

// useMemory answers the event if it asks, and stores a batch of the turns that wait.
func (x *exchange) useMemory(ctx context.Context, state chatState, asks bool) error {
	var waiting []string
	if !x.who.ReadOnly {
		waiting = waitingFor(x.hub.Location())
	}
	if !asks && len(waiting) == 0 {
		return nil
	}
	x.hook.stage.Store(usingMemory)
	if err := x.reach(ctx, len(waiting) > 0); err != nil {
		return err
	}
	x.reached = true
	if len(waiting) == 0 {
		return x.tell(ctx, state)
	}
	store := func() error { return storeTurns(ctx, x.hub, x.who, waiting, 1) }
	if !asks {
		return store()
	}
	if x.kind == prompt && !x.isNew {
		return cmp.Or(x.tell(ctx, state), store())
	}
	// The briefing says where the last chat stopped, so that should be stored first, if it is quick.
	storing := inBackground(store)
	select {
	case err := <-storing:
		return cmp.Or(x.tell(ctx, state), err)
	case <-time.After(x.hook.limit / 3):
		return cmp.Or(x.tell(ctx, state), <-storing)
	}
}
