package engine

import (
	"fmt"
	"math"

	"loregraph/internal/dream"
	"loregraph/internal/graph"
)

// The operations on a memory's health.
var (
	Checkup = operation(Traits{Name: "checkup"}, (*call).checkup)
	Upkeep  = operation(Traits{Name: "upkeep", Writes: true}, (*call).upkeep)
)

// CheckupReply counts what is amiss.
type CheckupReply struct {
	Summary string `json:"summary"`
	Size
	ChatCounts
	UndistilledChats int                `json:"undistilled_chats,omitempty" doc:"All that await distilling; only the first few count as open"`
	Open             int                `json:"open" doc:"Findings in the queue"`
	Findings         map[dream.Kind]int `json:"findings" doc:"Open ones, by kind"`
	Dismissed        int                `json:"dismissed"`
	MostPressing     []string           `json:"most_pressing"`
	MeanStrength     float64            `json:"mean_strength" doc:"From 0 to 1; it falls as nodes go unused"`
	Decay            dream.Decay        `json:"decay"`
	Upkeep           dream.UpkeepState  `json:"upkeep"`
}

func (c *call) checkup(None) (CheckupReply, error) {
	const shown = 3
	vectors, strengths := c.vectors(), c.dreamer.Strengths()
	here, err := c.where()
	if err != nil {
		return CheckupReply{}, err
	}
	tally, err := c.dreamer.Tally(c.ctx, vectors)
	if err != nil {
		return CheckupReply{}, err
	}
	pressing, _, err := c.dreamer.Findings(c.ctx, dream.Request{Limit: shown, Meaning: vectors, Project: here.project})
	if err != nil {
		return CheckupReply{}, err
	}
	reply := CheckupReply{
		Summary: "Nothing is amiss.", Open: tally.Total, Findings: tally.Open, Dismissed: tally.Dismissed, Decay: strengths.Decay,
		UndistilledChats: tally.Chats,
		MostPressing:     each(pressing, func(f dream.Finding) string { return f.Reason }),
	}
	reply.Upkeep, _ = c.dreamer.Upkeep()
	if reply.Open > 0 {
		reply.Summary = fmt.Sprintf(`Open findings: %d. dreaming with focus "issues" gives each with its fix.`, reply.Open)
	}
	var current []*graph.Node
	err = c.read(When{}, func(v view) error {
		reply.ChatCounts = countChats(v.Graph)
		v = v.withoutChats()
		reply.Size = sizeOf(v.Graph)
		for _, n := range v.Nodes() {
			if v.Shows(n) {
				current = append(current, n)
			}
		}
		return nil
	})
	reply.MeanStrength = meanStrength(strengths, current) // outside the read, so that writes need not wait
	return reply, err
}

func meanStrength(strengths dream.Strengths, nodes []*graph.Node) float64 {
	if len(nodes) == 0 {
		return 1
	}
	sum := 0.0
	for _, n := range nodes {
		sum += strengths.Strength(n)
	}
	return math.Round(100*sum/float64(len(nodes))) / 100
}

// UpkeepRequest controls background upkeep, and sets how fast unused nodes fade.
type UpkeepRequest struct {
	Action    string             `json:"action" arg:"enum=status|start|pause|resume|stop|run,default=status"`
	Rates     map[string]float64 `json:"rates" doc:"Decay per day of event, task, knowledge, fact, preference or entity"`
	ColdBelow *float64           `json:"cold_below" doc:"The strength below which a node is cold" arg:"min=0,max=1"`
}

// UpkeepReply is the state after the request.
type UpkeepReply struct {
	State  dream.UpkeepState `json:"state" arg:"enum=off|running|paused"`
	Round  *dream.Round      `json:"round,omitempty" doc:"This run, or else the latest round that did something since the server started"`
	Queued int               `json:"queued" doc:"Findings that await judgement in dreaming"`
	Decay  dream.Decay       `json:"decay"`
}

func (c *call) upkeep(req UpkeepRequest) (reply UpkeepReply, err error) {
	if req.Rates != nil || req.ColdBelow != nil {
		if err := c.dreamer.SetDecay(c.ctx, req.Rates, req.ColdBelow); err != nil {
			return reply, err
		}
	}
	var run dream.Round
	switch req.Action {
	case "start", "resume":
		err = c.dreamer.SetUpkeep(c.ctx, dream.Running, req.Action == "resume")
	case "pause":
		err = c.dreamer.SetUpkeep(c.ctx, dream.Paused, true)
	case "stop":
		err = c.dreamer.SetUpkeep(c.ctx, dream.Off, false)
	case "run":
		run, err = c.dreamer.RunUpkeep(c.ctx)
	}
	if err != nil {
		return reply, err
	}
	reply.State, reply.Round = c.dreamer.Upkeep()
	if req.Action == "run" {
		reply.Round = &run
	}
	tally, err := c.dreamer.Tally(c.ctx, c.vectors())
	reply.Queued, reply.Decay = tally.Total, c.dreamer.Strengths().Decay
	return reply, err
}
