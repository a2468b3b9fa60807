package tools

import (
	"loregraph/internal/dream"
	"loregraph/internal/memory"
)

func init() {
	register(plain(Tool{
		Name: "upkeep", Title: "Control background upkeep", set: maintenanceSet, Writes: true, Destructive: true,
		Description: `Upkeep mends what is certain (exact repeats of nodes, facts and edges), each as an undoable change, and leaves the rest to dreaming. ` +
			`It is off until started; run does one round now. Also sets how fast unused memories fade. Example: {"action":"start"} or {"rates":{"event":0.1}}`,
	}, upkeep))
	warmers = append(warmers, func(m *memory.Memory) { go attend(m) })
}

type upkeepInput struct {
	Action    string             `json:"action" arg:"enum=status|start|pause|resume|stop|run,default=status"`
	Rates     map[string]float64 `json:"rates" doc:"Decay per day of event, task, knowledge, fact, preference or entity"`
	ColdBelow *float64           `json:"cold_below" doc:"The strength below which a node is cold" arg:"min=0,max=1"`
}

type upkeepOutput struct {
	State  dream.UpkeepState `json:"state" arg:"enum=off|running|paused"`
	Round  *dream.Round      `json:"round,omitempty" doc:"This run, or else the latest round that did something since the server started"`
	Queued int               `json:"queued" doc:"Findings that await judgement in dreaming"`
	Decay  dream.Decay       `json:"decay"`
}

func upkeep(e *env, in upkeepInput) (out upkeepOutput, err error) {
	d, err := dreamService.Of(e.memory)
	if err == nil && (in.Rates != nil || in.ColdBelow != nil) {
		err = d.SetDecay(e.ctx, in.Rates, in.ColdBelow)
	}
	if err != nil {
		return out, err
	}
	var run dream.Round
	switch in.Action {
	case "start", "resume":
		err = d.SetUpkeep(e.ctx, dream.Running, in.Action == "resume")
	case "pause":
		err = d.SetUpkeep(e.ctx, dream.Paused, true)
	case "stop":
		err = d.SetUpkeep(e.ctx, dream.Off, false)
	case "run":
		run, err = d.RunUpkeep(e.ctx)
	}
	if err != nil {
		return out, err
	}
	if out.State, out.Round = d.Upkeep(); in.Action == "run" {
		out.Round = &run
	}
	tally, err := d.Tally(e.ctx, e.vectors())
	out.Queued, out.Decay = tally.Total, d.Gauge().Decay
	return out, err
}
