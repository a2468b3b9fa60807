package engine

import (
	"loregraph/internal/args"
	"loregraph/internal/effects"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// A preview builds the real change of a write, with all its checks, and then
// drops it. So it can leave nothing out, and costs no more than the write.
var (
	// Preview says what a write would end, remove, move or overwrite.
	Preview = operation(Traits{Name: "preview", Writes: true}, (*call).preview)
	// Confirm carries out a write, unless it would now do other than its preview said.
	Confirm = operation(Traits{Name: "confirm", Writes: true}, (*call).confirm)
)

// Proposal is a write that has not been carried out.
type Proposal struct {
	Name string         `json:"name" arg:"required" doc:"The operation"`
	Args rawjson.Object `json:"args" arg:"required"`
}

// PreviewRequest asks for the first Limit items of each group.
type PreviewRequest struct {
	Proposal
	Limit int `json:"limit" arg:"min=1,default=50"`
}

// PreviewReply leaves out what the write only adds. The result's warnings are those that the write would give.
type PreviewReply struct {
	Groups []effects.Group `json:"groups"`
	Terms  string          `json:"terms" doc:"A digest of all the effects, for confirm"`
}

// ConfirmRequest has the terms of the preview that the person has seen.
type ConfirmRequest struct {
	Proposal
	Terms string `json:"terms" arg:"required"`
}

// ConfirmReply holds the operation's own reply.
type ConfirmReply struct {
	Reply rawjson.Object `json:"reply"`
}

var errOtherTerms = fault.InField(fault.New(fault.Conflict, "nothing was changed, because this would now do other than its preview said. Preview it again"),
	"terms", "Nothing was done, because this would now do other than you were shown. Look at it again.")

// builder is an operation that can add its work to a change.
type builder interface {
	AnyOperation
	isOneChange() bool
	buildFrom(c *call, change *memory.Change, arguments rawjson.Object) (reply rawjson.Value, err error)
}

func (op *Operation[Request, Reply]) isOneChange() bool { return op.build != nil }

func (op *Operation[Request, Reply]) buildFrom(c *call, change *memory.Change, arguments rawjson.Object) (rawjson.Value, error) {
	req, err := args.DecodeAt[Request](rawjson.Value(arguments), change.Now().Std().In(c.who.Zone()))
	if err != nil {
		return "", err
	}
	reply, err := op.build(c, change, req)
	if err != nil {
		return "", err
	}
	return rawjson.Marshal(reply)
}

// runAs has the call go on as the proposed operation, under whose name it is checked and stored.
// An operation with rights beyond an agent's is refused, or confirm would be a way round its guard.
func (c *call) runAs(p Proposal) (builder, error) {
	op, ok := c.engine.find(p.Name).(builder)
	if !ok || !op.isOneChange() || op.Info().Operator || op.Info().Planning {
		return nil, fault.Invalid("%s is not a write that can be previewed", fault.Quote(p.Name))
	}
	c.traits = op.Info()
	c.traits.GroupCommit = false // effects are told by comparing with Base, which must be up to date
	return op, nil
}

// try builds and checks the whole change of a proposal.
func (c *call) try(op builder, change *memory.Change, p Proposal) (reply rawjson.Value, found *effects.Effects, err error) {
	began := change.Now()
	reply, err = op.buildFrom(c, change, p.Args)
	if err != nil {
		return "", nil, err
	}
	if err := c.runChecks(change); err != nil {
		return "", nil, err
	}
	return reply, effects.Of(change, began), nil
}

func (c *call) preview(req PreviewRequest) (PreviewReply, error) {
	op, err := c.runAs(req.Proposal)
	if err != nil {
		return PreviewReply{}, err
	}
	return write(c, func(change *memory.Change) (PreviewReply, error) {
		change.Discard()
		_, found, err := c.try(op, change, req.Proposal)
		if err != nil {
			return PreviewReply{}, err
		}
		return PreviewReply{Groups: found.Groups(req.Limit), Terms: found.Digest()}, nil
	})
}

func (c *call) confirm(req ConfirmRequest) (ConfirmReply, error) {
	op, err := c.runAs(req.Proposal)
	if err != nil {
		return ConfirmReply{}, err
	}
	return write(c, func(change *memory.Change) (ConfirmReply, error) {
		reply, found, err := c.try(op, change, req.Proposal)
		if err == nil && found.Digest() != req.Terms {
			err = errOtherTerms
		}
		return ConfirmReply{rawjson.Object(reply)}, err
	})
}
