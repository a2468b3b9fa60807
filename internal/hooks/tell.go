package hooks

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"loregraph/internal/briefing"
	"loregraph/internal/caller"
	"loregraph/internal/chat"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/engine"
	"loregraph/internal/owner"
)

// tell prints the briefing if the chat needs it, and the reminder for a prompt.
func (x *exchange) tell(ctx context.Context, state chatState) error {
	const briefingTokens = 1000
	var brief engine.Result[briefing.Text]
	var reminder briefing.Text
	var err error
	id := chat.NodeID(x.session)
	if state.NeedsBriefing {
		brief, err = owner.Run(ctx, x.hub, "", engine.Brief, x.who, engine.BriefRequest{Budget: briefingTokens, Chat: id})
		if err != nil {
			return err
		}
	}
	if x.said != "" {
		request := engine.RemindRequest{Prompt: x.said, Shown: slices.Concat(state.Shown, brief.Reply.IDs), Chat: id, CompactedAt: state.CompactedAt}
		reminder, err = x.remind(ctx, request)
	}
	var texts []string
	_, stateErr := x.folder.changeState(x.session, func(s *chatState) {
		// Another hook of this chat may have told the same meanwhile.
		if state.NeedsBriefing && (s.NeedsBriefing || !s.Started) {
			s.NeedsBriefing = false
			texts = s.show(texts, brief.Reply)
		}
		if !slices.ContainsFunc(reminder.IDs, func(id string) bool { return slices.Contains(s.Shown, id) }) {
			texts = s.show(texts, reminder)
		}
		if err == nil {
			s.Answered = x.trace()
		}
	})
	x.hook.print(x.answer(strings.Join(texts, "\n")))
	return cmp.Or(err, stateErr)
}

// remind asks again by words alone when most of the time is gone. The model for
// meaning may be loading or its server slow, and a search would wait longer than a hook can.
func (x *exchange) remind(ctx context.Context, request engine.RemindRequest) (briefing.Text, error) {
	ask := func(who caller.Caller, into *engine.Result[briefing.Text]) <-chan error {
		return inBackground(func() (err error) {
			*into, err = owner.Run(ctx, x.hub, "", engine.Remind, who, request)
			return err
		})
	}
	var full, byWords engine.Result[briefing.Text]
	var second <-chan error
	first := ask(x.who, &full)
	end, _ := ctx.Deadline()
	late := time.After(time.Until(end) * 3 / 4)
	for {
		select {
		case err := <-first:
			return full.Reply, err
		case err := <-second:
			return byWords.Reply, err
		case <-late:
			who := x.who
			who.Connection += " by words"
			who.ReadOnly = true // or it could take back the memory's choice of model
			who.Environment = map[string]string{meaning.SwitchVariable: "false"}
			second = ask(who, &byWords)
		}
	}
}
