package main

import (
	"cmp"
	_ "embed"

	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/location"
	"loregraph/tools"
)

//go:embed demo.json
var demoBatch []byte

// demoMarker is a node of the sample, by which a second run knows it.
const demoMarker = "lantern"

type demoAnswer struct {
	Query   string       `json:"query"`
	Type    string       `json:"type"`
	Limit   int          `json:"limit"`
	ValidAt string       `json:"valid_at,omitempty"`
	Nodes   []engine.Hit `json:"nodes"`
}

func demoCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Fill a sample memory, then answer questions from it", GroupID: useGroup,
		Long:    `Fill the memory "demo", or the empty one that -m names, with an invented team and its decisions.`,
		Example: "  loregraph demo\n  loregraph get lantern -m demo", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if caller.IsUnset(a.memory) {
				a.memory = "demo"
			}
			a.ignoresFolder = true // the sample has nothing to do with the repository that it is tried in
			if err := fillDemo(a, cmd); err != nil {
				return err
			}
			answers := []demoAnswer{
				{Query: "what did we decide about the database?"},
				{Query: "which port does Lantern listen on?"},
				{Query: "which port does Lantern listen on?", ValidAt: "2025-03-15"},
			}
			for i := range answers {
				if err := answers[i].find(a, cmd); err != nil {
					return err
				}
			}
			return report(a, cmd, map[string][]demoAnswer{"answers": answers}, func(p *printer) { printDemo(p, a, answers) })
		},
	}
}

func (answer *demoAnswer) find(a *app, cmd *cobra.Command) error {
	answer.Type, answer.Limit = graph.Fact, 1
	when, err := whenFlags{validAt: answer.ValidAt}.parse()
	if err != nil {
		return err
	}
	found, err := run(a, cmd, engine.Search, engine.SearchRequest{Query: &answer.Query, Type: answer.Type, Limit: answer.Limit, When: when})
	answer.Nodes = found.Reply.Nodes
	return err
}

func fillDemo(a *app, cmd *cobra.Command) error {
	_, err := run(a, cmd, engine.GetNode, engine.GetNodeRequest{ID: demoMarker})
	if !fault.Is(err, fault.NotFound) {
		return err
	}
	held, err := run(a, cmd, engine.Search, engine.SearchRequest{Query: new(""), Limit: 1, When: engine.When{IncludeObsolete: true}})
	if err != nil {
		return err
	}
	if len(held.Reply.Nodes) > 0 {
		return fault.New(fault.Conflict, "the memory %s is not empty, and the sample would mix with what it holds. Name a new one with -m", fault.Quote(location.Shown(a.memory)))
	}
	reply, err := a.callTool(cmd, tools.Batch, demoBatch)
	return cmp.Or(err, reply.Err)
}

func printDemo(p *printer, a *app, answers []demoAnswer) {
	p.line("A sample memory is in %s", a.hub.Location().Path)
	for _, answer := range answers {
		if answer.ValidAt != "" {
			answer.Query += " (as of " + answer.ValidAt + ")"
		}
		p.line("\nQ: %s", answer.Query)
		for _, n := range answer.Nodes {
			p.line("A: %s%s\n   source: %s", n.Properties.Get("text").Text(), dates(n.Validity, n.Days), n.Properties.Get("source").Text())
		}
	}
	p.line("\nTry next:\n  loregraph brief%[1]s\n  loregraph search who is on call%[1]s\n  loregraph get lantern%[1]s\n  loregraph history%[1]s", a.flag())
}
