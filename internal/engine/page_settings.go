package engine

import (
	"loregraph/internal/display"
	"loregraph/internal/dream"
)

// The operations of the page's settings.
var (
	CallersProject = operation(Traits{Name: "callers_project", Operator: true}, (*call).callersProject)
	UpkeepSettings = operation(Traits{Name: "upkeep_settings", Operator: true}, (*call).upkeepSettings)
	ChangeDecay    = operation(Traits{Name: "change_decay", Writes: true}, (*call).changeDecay)
)

// CallersProjectReply has the project that the caller works in, if any.
type CallersProjectReply struct {
	Project *display.Ref `json:"project,omitempty"`
}

func (c *call) callersProject(None) (reply CallersProjectReply, err error) {
	here, err := c.where()
	if err != nil {
		return reply, err
	}
	err = c.read(When{}, func(v view) error {
		reply.Project = v.refTo(here.project)
		return nil
	})
	return reply, err
}

// UpkeepSettingsReply is what upkeep would answer, but needs neither the right to write nor a look through the memory.
type UpkeepSettingsReply struct {
	State dream.UpkeepState `json:"state" arg:"enum=off|running|paused"`
	Round *dream.Round      `json:"round,omitempty"`
	Decay dream.Decay       `json:"decay"`
}

func (c *call) upkeepSettings(None) (reply UpkeepSettingsReply, err error) {
	reply.State, reply.Round = c.dreamer.Upkeep()
	if c.who.ReadOnly && reply.Round != nil && reply.Round.Problem != "" { // the cause may name a path of the machine
		reply.Round = &dream.Round{At: reply.Round.At, Mended: reply.Round.Mended, Changes: reply.Round.Changes, Problem: "it failed"}
	}
	reply.Decay = c.dreamer.Strengths().Decay
	return reply, nil
}

// ChangeDecayRequest has only the values to change.
type ChangeDecayRequest struct {
	Rates     map[string]float64 `json:"rates"`
	ColdBelow *float64           `json:"cold_below" arg:"min=0,max=1"`
	// Seen is the decay that the person was shown. A value that has changed since then is not overwritten.
	Seen dream.Decay `json:"seen"`
}

func (c *call) changeDecay(req ChangeDecayRequest) (UpkeepSettingsReply, error) {
	if err := c.dreamer.ChangeDecay(c.ctx, req.Seen, req.Rates, req.ColdBelow); err != nil {
		return UpkeepSettingsReply{}, err
	}
	return c.upkeepSettings(None{})
}
