package hooks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/capture"
	"loregraph/internal/chat"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/secrets"
)

// exchange is the work on one event.
type exchange struct {
	*target
	event
	hook *hook
	who  caller.Caller
	// cleaned is the text as it may be kept. Nothing else of it leaves the process.
	cleaned string
	// filter has cleaned it. It is nil if credentials are to be kept.
	filter *secrets.Filter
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
	if !who.KeepSecrets {
		x.filter = &secrets.Filter{}
	}
	switch {
	case e.kind == prompt:
		x.cleaned = chat.Clean(e.text, x.filter)
	case e.kind == reply && x.captures():
		x.cleaned = chat.Clean(e.finalReply(), x.filter)
	}
	return x
}

func (x *exchange) captures() bool { return x.hook.Capture && !x.who.ReadOnly }

// run notes the event in the hooks' files, and only then turns to the memory, which may take all the time that is left.
func (x *exchange) run(ctx context.Context, unreachable error) error {
	allowed, rulesErr := x.mayKeep()
	var repeated bool
	var toKeep string
	state, stateErr := x.changeState(ctx, func(s *chatState) {
		toKeep = x.textToKeep(s, allowed)
		repeated = x.isSecondDelivery(s)
		if !repeated {
			x.follow(s)
		}
	})
	keepErr := x.keep(toKeep)
	if stateErr != nil && x.kind == prompt {
		state.NeedsBriefing = false // or every prompt would get it
	}
	asks := x.takesAnswer() && !repeated && (state.NeedsBriefing || x.cleaned != "")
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

// mayKeep reports whether the person wants what is said here and now to be kept.
func (x *exchange) mayKeep() (bool, error) {
	if !x.captures() || (x.kind != prompt && x.kind != reply) {
		return false, nil
	}
	if x.session == "" || x.dir == "" {
		return false, errors.New("a turn was not kept, since its event had no session id or there is no data folder")
	}
	rules, err := capture.Load()
	return err == nil && rules.PausedSince() == 0 && !slices.ContainsFunc(x.folders, rules.Excludes), err
}

// textToKeep returns what was said, if it may be kept and is new.
func (x *exchange) textToKeep(s *chatState, allowed bool) string {
	text := x.cleaned
	switch {
	case !x.captures():
	case x.kind == prompt:
		// A prompt that is not the person's, such as a task's notice, ends no withholding.
		if staysOut := !allowed || chat.IsPrivate(x.text); staysOut || text != "" {
			s.Withholding.NotePrompt(staysOut)
		}
		if allowed {
			s.Secrets = append(s.Secrets, x.filter.Fingerprints()...)
		}
	case x.kind == reply:
		allowed = !s.Withholding.NoteReply() && allowed
		text = secrets.RemoveKnown(text, s.Secrets)
		s.Secrets = nil
	}
	if !allowed || text == "" || x.trace().repeats(s.Kept) {
		return ""
	}
	s.Kept = x.trace()
	return text
}

// keep puts a text among the turns that wait.
func (x *exchange) keep(text string) error {
	if text == "" {
		return nil
	}
	m := chat.Message{Role: graph.RoleUser, Text: text, At: x.at}
	if x.kind == reply {
		m.Role = graph.RoleAssistant
	}
	t := chat.Transcript{ID: x.session, Client: x.client, Folder: x.who.ProjectFolder, Messages: []chat.Message{m}}
	return x.dir.addTurn(turn{Chat: t, KeepSecrets: x.who.KeepSecrets})
}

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
	if err := x.openMemory(ctx, len(waiting) > 0); err != nil {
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
