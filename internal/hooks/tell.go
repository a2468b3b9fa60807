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
	const briefingTokens = 1000
	var brief, reminder engine.Result[briefing.Text]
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
		reminder, err = owner.Run(ctx, x.hub, "", engine.Remind, x.who, request)
	}
	var texts []string
	_, stateErr := x.folder.changeState(x.session, func(s *chatState) {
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
	})
	x.hook.print(x.answer(strings.Join(texts, "\n")))
	return cmp.Or(err, stateErr)
}
