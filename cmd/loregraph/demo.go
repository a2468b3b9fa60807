package main

import (
	_ "embed"

	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/rawjson"
)

func init() { commands = append(commands, demoCommand) }

//go:embed demo.json
var demoBatch string

// demoMarker is a node of the sample, by which a second run knows it.
const demoMarker = "lantern"

type demoAnswer struct {
	searchArguments
	Nodes []shownNode `json:"nodes"`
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
			if err := fillDemo(a, cmd); err != nil {
				return err
			}
			answers := []demoAnswer{
				{searchArguments: searchArguments{Query: "what did we decide about the database?"}},
				{searchArguments: searchArguments{Query: "which port does Lantern listen on?"}},
				{searchArguments: searchArguments{Query: "which port does Lantern listen on?", when: when{ValidAt: "2025-03-15"}}},
			}
			for i := range answers {
				answers[i].Type, answers[i].Limit = "_fact", 1
				found, _, err := ask[searchReply](a, cmd, "search", answers[i].searchArguments)
				if err != nil {
					return err
				}
				answers[i].Nodes = found.Nodes
			}
			return report(a, cmd, map[string][]demoAnswer{"answers": answers}, func(p *printer) { printDemo(p, a, answers) })
		},
	}
}

func fillDemo(a *app, cmd *cobra.Command) error {
	_, _, err := ask[struct{}](a, cmd, "get_node", getArguments{ID: demoMarker})
	if !fault.Is(err, fault.NotFound) {
		return err
	}
	held, _, err := ask[searchReply](a, cmd, "search", searchArguments{Limit: 1, when: when{IncludeObsolete: true}})
	if err != nil {
		return err
	}
	if len(held.Nodes) > 0 {
		return fault.New(fault.Conflict, "the memory %s is not empty, and the sample would mix with what it holds. Name a new one with -m", fault.Quote(location.Shown(a.memory)))
	}
	_, _, err = ask[struct{}](a, cmd, "batch", rawjson.Value(demoBatch))
	return err
}

func printDemo(p *printer, a *app, answers []demoAnswer) {
	p.line("A sample memory is in %s", a.hub.Location().Path)
	for _, answer := range answers {
		if answer.ValidAt != "" {
			answer.Query += " (as of " + answer.ValidAt + ")"
		}
		p.line("\nQ: %s", answer.Query)
		for _, n := range answer.Nodes {
			p.line("A: %s%s\n   source: %s", n.Text("text"), dates(n.Validity), n.Text("source"))
		}
	}
	p.line("\nTry next:\n  loregraph search who is on call%[1]s\n  loregraph get lantern%[1]s\n  loregraph history%[1]s", a.flag())
}
