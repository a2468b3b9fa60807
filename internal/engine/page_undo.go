package engine

import (
	"errors"

	"loregraph/internal/activity"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// TakeBack is Undo for a person. Where Undo would fail, it says in words what is in the way.
var TakeBack = operation(Traits{Name: "take_back", Writes: true}, (*call).takeBack)

// TakeBackRequest names a change by its number and its time. After a restore from
// another memory's backup, the number alone could be that of another change.
type TakeBackRequest struct {
	Number int64       `json:"number" arg:"required,min=1"`
	At     moment.Time `json:"at" arg:"required"`
	DryRun bool        `json:"dry_run"`
}

// TakeBackReply has no Refusal if the change was undone, or would be.
type TakeBackReply struct {
	Refusal       string       `json:"refusal,omitempty" doc:"Why nothing was done"`
	InTheWay      *ActivityRow `json:"in_the_way,omitempty" doc:"The later change to undo first"`
	Outline       string       `json:"outline,omitempty" doc:"What a dry run would do"`
	AlreadyUndone bool         `json:"already_undone,omitempty"`
}

var errOtherChange = errors.New("the journal has no change of that number and time")

func (c *call) takeBack(req TakeBackRequest) (TakeBackReply, error) {
	c.traits = Undo.Traits // the journal and the checks must see an undo
	outline, err := write(c, func(change *memory.Change) (string, error) {
		headers, err := c.memory.HeadersInUpdate(c.ctx, memory.Filter{Below: req.Number + 1, Limit: 1})
		if err != nil {
			return "", err
		}
		if len(headers) == 0 || headers[0].Seq != req.Number || headers[0].At != req.At {
			return "", errOtherChange
		}
		old, err := c.memory.Undo(c.ctx, change, "", req.Number)
		if err != nil || !req.DryRun {
			return "", err
		}
		change.Discard()
		return activity.OutlineOfUndo(change, old), nil
	})
	blocked, isBlocked := errors.AsType[*memory.BlockedError](err)
	_, isAltered := errors.AsType[*memory.AlteredError](err)
	switch {
	case errors.Is(err, memory.ErrOnlyErased):
		return TakeBackReply{Refusal: "This can’t be undone, because what it was about is erased for good. To end a fact that holds again, retract it."}, nil
	case errors.Is(err, errOtherChange):
		return TakeBackReply{Refusal: "This change is no longer in the history, because the memory was restored or replaced."}, nil
	case !fault.Is(err, fault.Conflict):
		return TakeBackReply{Outline: outline}, err
	case req.DryRun && fault.From(err).Approval != nil:
		return TakeBackReply{Outline: outline + " That loosens a rule, so you will have to approve it under Review first."}, nil
	}
	conflict := err
	changes := []int64{req.Number}
	if isBlocked {
		changes = append(changes, blocked.By)
	}
	rows, err := c.activityRows(changes, ActivityRequest{})
	switch {
	case err != nil:
		return TakeBackReply{}, err
	case rows[0].Undone != nil:
		return TakeBackReply{Refusal: "This change was undone already.", AlreadyUndone: true}, nil
	case !rows[0].CanUndo:
		return TakeBackReply{Refusal: "What this change did was erased for good."}, nil
	case isBlocked:
		return TakeBackReply{Refusal: "A later change builds on this one, and would have to be undone first.", InTheWay: &rows[1]}, nil
	case isAltered:
		return TakeBackReply{Refusal: "What this change wrote has since been altered outside Loregraph."}, nil
	}
	return TakeBackReply{}, conflict
}
