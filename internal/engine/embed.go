package engine

import (
	"loregraph/internal/embed"
	"loregraph/internal/embed/meaning"
)

// The operations that look after search by meaning. Each replies with the model's status.
var (
	EmbedStatus   = operation(Traits{Name: "embed_status", Operator: true, NeedsFiles: true}, (*call).embedStatus)
	EmbedSetup    = operation(Traits{Name: "embed_setup", Writes: true, Operator: true, NeedsFiles: true}, (*call).embedSetup)
	EmbedBackfill = operation(Traits{Name: "embed_backfill", Writes: true, Operator: true, NeedsFiles: true}, (*call).embedBackfill)
	EmbedOff      = operation(Traits{Name: "embed_off", Writes: true, Operator: true, NeedsFiles: true}, (*call).embedOff)
)

// The operations for `install` and `doctor`, which must not wait for a model. Each replies with what has been chosen.
var (
	EmbedChoice = operation(Traits{Name: "embed_choice", Operator: true, NeedsFiles: true}, (*call).embedChoice)
	EmbedEnable = operation(Traits{Name: "embed_enable", Writes: true, Operator: true, NeedsFiles: true}, (*call).embedEnable)
)

// EmbedChoiceRequest asks with Diagnose also whether the model can be used, which loads it.
type EmbedChoiceRequest struct {
	Diagnose bool `json:"diagnose"`
}

func (c *call) embedChoice(req EmbedChoiceRequest) (meaning.Setup, error) {
	return c.models.Setup(c.who, req.Diagnose)
}

func (c *call) embedEnable(req EmbedSetupRequest) (meaning.Setup, error) {
	spec, err := embed.ParseSpec(req.Model, c.who.WorkingFolder)
	if err != nil {
		return meaning.Setup{}, err
	}
	return c.models.Enable(c.ctx, c.who, spec)
}

func (c *call) embedStatus(None) (meaning.Status, error) {
	model, err := c.models.For(c.ctx, c.who)
	if err != nil || model == nil {
		return meaning.Status{State: meaning.Off}, err
	}
	return model.Examine(c.ctx), nil
}

// EmbedSetupRequest chooses a model, such as "ollama:all-minilm".
type EmbedSetupRequest struct {
	Model string `json:"model"`
}

func (c *call) embedSetup(req EmbedSetupRequest) (meaning.Status, error) {
	spec, err := embed.ParseSpec(req.Model, c.who.WorkingFolder)
	if err != nil {
		return meaning.Status{}, err
	}
	model, err := c.models.Choose(c.ctx, c.who, spec)
	if err != nil {
		return meaning.Status{}, err
	}
	return c.backfill(model, false)
}

// EmbedBackfillRequest makes the missing vectors, or with Rebuild all of them.
type EmbedBackfillRequest struct {
	Rebuild bool `json:"rebuild"`
}

func (c *call) embedBackfill(req EmbedBackfillRequest) (meaning.Status, error) {
	model, err := c.models.Restart(c.ctx, c.who, req.Rebuild)
	if err != nil {
		return meaning.Status{}, err
	}
	return c.backfill(model, true)
}

func (c *call) backfill(model *meaning.Model, allMessages bool) (meaning.Status, error) {
	err := model.Backfill(c.ctx, allMessages, func(done, total int) { c.progress("embedding", done, total) })
	return model.Status(), err
}

func (c *call) embedOff(None) (meaning.Status, error) {
	if _, namesModel := meaning.Requested(c.who); namesModel {
		c.warn("%s is set, and the next process that has it turns the model on again", meaning.Variable)
	}
	return meaning.Status{State: meaning.Off}, c.models.TurnOff(c.ctx)
}
