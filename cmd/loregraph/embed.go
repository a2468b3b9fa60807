package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/embed"
	"loregraph/internal/embed/meaning"
)

func init() { commands = append(commands, embedCommand) }

type embedArguments struct {
	Model   string `json:"model,omitempty"`
	Rebuild bool   `json:"rebuild,omitempty"`
}

func embedCommand(a *app) *cobra.Command {
	sub := func(use, short, tool string, in embedArguments) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Example: "  loregraph embed " + use, Args: takes(0, 0), PreRunE: a.needMemory,
			RunE: func(cmd *cobra.Command, _ []string) error { return runEmbed(a, cmd, tool, in) },
		}
	}
	status := sub("status", "Show the model, and how many nodes have a vector", "embed_status", embedArguments{})
	cmd := &cobra.Command{
		Use: "embed", Short: "Set up and look after search by meaning", GroupID: careGroup,
		Example: "  loregraph embed setup\n  loregraph embed status", Args: takes(0, 0), PreRunE: a.needMemory, RunE: status.RunE,
	}
	cmd.AddCommand(embedSetupCommand(a), status,
		sub("backfill", "Make the vectors that are missing, and wait for them", "embed_backfill", embedArguments{}),
		sub("rebuild", "Make every vector again", "embed_backfill", embedArguments{Rebuild: true}),
		sub("off", "Search by words alone", "embed_off", embedArguments{}))
	return cmd
}

func embedSetupCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "setup [MODEL]", Short: "Choose a model, download it if it is local, and make the vectors",
		Example: `  loregraph embed setup
  loregraph embed setup local:paraphrase-multilingual-MiniLM-L12-v2
  loregraph embed setup ollama:all-minilm`,
		Args: takes(0, 1), PreRunE: a.needMemory,
		RunE: func(cmd *cobra.Command, args []string) error {
			who := caller.Caller{Environment: caller.Environment()}
			text, named := meaning.Requested(who)
			if len(args) > 0 {
				text = args[0]
			} else if !named {
				text = string(embed.Local)
			}
			spec, err := embed.ParseSpec(text, "")
			if err != nil {
				return err
			}
			done := a.showProgress()
			err = embed.Download(cmd.Context(), spec, meaning.Options(who), func(p embed.Progress) {
				if a.progress != nil {
					a.progress(caller.Progress{Stage: p.File, Done: p.Done, Total: max(p.Total, 0)})
				}
			})
			if done(); err != nil {
				return err
			}
			return runEmbed(a, cmd, "embed_setup", embedArguments{Model: spec.String()})
		},
	}
}

func runEmbed(a *app, cmd *cobra.Command, tool string, in embedArguments) error {
	done := a.showProgress()
	defer done()
	return show(a, cmd, tool, in, func(p *printer, status meaning.Status) {
		if done(); status.State == meaning.Off {
			p.line("Search by meaning is off. `loregraph embed setup%s` turns it on.", a.flag())
			return
		}
		p.line("Model\t%s", status.Model)
		p.line("State\t%s", string(status.State))
		if p.line("Vectors\t%d of %s", status.Embedded, count(status.Embedded+status.Pending, "node")); status.Dimensions > 0 {
			p.line("Dimensions\t%d", status.Dimensions)
		}
		if status.Problem != "" {
			p.line("Problem\t%s", a.hub.Location().Aim(status.Problem))
		}
	})
}
