package hooks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"loregraph/internal/briefing"
	"loregraph/internal/chat"
	"loregraph/internal/engine"
	"loregraph/internal/owner"
)

// tell prints the briefing if the chat needs it, and the reminder for a prompt.
func (x *exchange) tell(ctx context.Context, state chatState) error {
	var brief, reminder engine.Result[briefing.Text]
	var err error
	id := chat.NodeID(x.session)
	if state.NeedsBriefing {
		brief, err = owner.Run(ctx, x.hub, "", engine.Brief, x.who, engine.BriefRequest{Budget: engine.DefaultBriefingBudget, Chat: id})
		if err != nil {
			return err
		}
	}
	if x.cleaned != "" {
		request := engine.RemindRequest{Prompt: x.cleaned, Shown: slices.Concat(state.Shown, brief.Reply.IDs), Chat: id, CompactedAt: state.CompactedAt}
		reminder, err = owner.Run(ctx, x.hub, "", engine.Remind, x.who, request)
	}
	_, stateErr := x.changeState(ctx, func(s *chatState) {
		before := *s
		var texts []string
		// Another hook of this chat may have told the same meanwhile.
		if state.NeedsBriefing && (s.NeedsBriefing || !s.Started) {
			s.NeedsBriefing = false
			texts = s.show(texts, brief.Reply)
		}
		if !slices.ContainsFunc(reminder.Reply.IDs, func(id string) bool { return slices.Contains(s.Shown, id) }) {
			texts = s.show(texts, reminder.Reply)
		}
		if err == nil {
			s.Answered = x.trace()
		}
		// The answer goes out before the state is saved, so that nothing counts as told that was not.
		if answer := x.answer(strings.Join(texts, "\n")); answer != nil && !x.hook.print(answer) {
			*s = before
		}
	})
	return cmp.Or(err, stateErr)
}
