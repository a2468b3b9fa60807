package tools

import (
	"fmt"
	"math"

	"loregraph/internal/dream"
	"loregraph/internal/graph"
)

func init() {
	register(plain(Tool{
		Name: "checkup", Title: "Check the memory's health", set: maintenanceSet,
		Description: `The health of the memory in one short reply: its size, open findings by kind, and the most pressing. To mend them, use dreaming. Example: {}`,
	}, checkup))
}

type checkupOutput struct {
	Summary string `json:"summary"`
	Nodes   int    `json:"nodes" doc:"Facts included"`
	Edges   int    `json:"edges"`
	factCounts
	Open         int                `json:"open" doc:"Findings in the queue"`
	Findings     map[dream.Kind]int `json:"findings" doc:"Open ones, by kind"`
	Dismissed    int                `json:"dismissed"`
	MostPressing []string           `json:"most_pressing"`
	MeanStrength float64            `json:"mean_strength" doc:"From 0 to 1; it falls as nodes go unused"`
	Decay        dream.Decay        `json:"decay"`
	Upkeep       dream.UpkeepState  `json:"upkeep"`
}

func checkup(e *env, _ struct{}) (out checkupOutput, err error) {
	const shown = 3
	d, err := dreamService.Of(e.memory)
	if err != nil {
		return out, err
	}
	vectors, gauge := e.vectors(), d.Gauge()
	tally, err := d.Tally(e.ctx, vectors)
	if err != nil {
		return out, err
	}
	first, _, err := d.Findings(e.ctx, dream.Request{Limit: shown, Meaning: vectors})
	if err != nil {
		return out, err
	}
	out = checkupOutput{
		Summary: "Nothing is amiss.", Open: tally.Total, Findings: tally.Open, Dismissed: tally.Dismissed, Decay: gauge.Decay,
		MostPressing: each(first, func(f dream.Finding) string { return f.Reason }), MeanStrength: 1,
	}
	if out.Upkeep, _ = d.Upkeep(); out.Open > 0 {
		out.Summary = fmt.Sprintf(`Open findings: %d. dreaming with focus "issues" gives each with its fix.`, out.Open)
	}
	var current []*graph.Node
	err = e.view(clocks{}, func(s scene) error {
		out.Nodes, out.Edges, out.factCounts = s.NodeCount(), s.EdgeCount(), countFacts(s.Graph)
		for _, n := range s.Nodes() {
			if s.Shows(n) {
				current = append(current, n)
			}
		}
		return nil
	})
	if sum := 0.0; len(current) > 0 {
		for _, n := range current {
			sum += gauge.Strength(n)
		}
		out.MeanStrength = math.Round(100*sum/float64(len(current))) / 100
	}
	return out, err
}
