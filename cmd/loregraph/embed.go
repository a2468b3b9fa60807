package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/embed"
	"loregraph/internal/embed/meaning"
	"loregraph/internal/engine"
	"loregraph/internal/wording"
)

func embedCommand(a *app) *cobra.Command {
	status := embedSubcommand(a, "status", "Show the model, and how many nodes have a vector", engine.EmbedStatus, engine.None{})
	cmd := &cobra.Command{
		Use: "embed", Short: "Set up and look after search by meaning", GroupID: careGroup,
		Example: "  loregraph embed setup\n  loregraph embed status", Args: takes(0, 0), PreRunE: a.needMemory, RunE: status.RunE,
	}
	cmd.AddCommand(embedSetupCommand(a), status,
		embedSubcommand(a, "backfill", "Make the vectors that are missing, and wait for them", engine.EmbedBackfill, engine.EmbedBackfillRequest{}),
		embedSubcommand(a, "rebuild", "Make every vector again", engine.EmbedBackfill, engine.EmbedBackfillRequest{Rebuild: true}),
		embedSubcommand(a, "off", "Search by words alone", engine.EmbedOff, engine.None{}))
	return cmd
}

func embedSubcommand[Request any](a *app, use, short string, op *engine.Operation[Request, meaning.Status], req Request) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  loregraph embed " + use, Args: takes(0, 0), PreRunE: a.needMemory,
		RunE: func(cmd *cobra.Command, _ []string) error { return runEmbed(a, cmd, op, req) },
	}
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
			if err := downloadModel(a, cmd, spec, who); err != nil {
				return err
			}
			return runEmbed(a, cmd, engine.EmbedSetup, engine.EmbedSetupRequest{Model: spec.String()})
		},
	}
}

// downloadModel fetches a local model that is missing or damaged, while the user waits.
func downloadModel(a *app, cmd *cobra.Command, spec embed.Spec, who caller.Caller) error {
	done := a.showProgress()
	defer done()
	return embed.Provide(cmd.Context(), spec, meaning.Options(who), func(p embed.Progress) {
		if a.progress != nil {
			a.progress(caller.Progress{Stage: p.File, Done: p.Done, Total: max(p.Total, 0)})
		}
	})
}

func runEmbed[Request any](a *app, cmd *cobra.Command, op *engine.Operation[Request, meaning.Status], req Request) error {
	done := a.showProgress()
	defer done()
	return show(a, cmd, op, req, func(p *printer, out engine.Result[meaning.Status]) {
		done()
		status := out.Reply
		if status.State == meaning.Off {
			p.line("Search by meaning is off. `loregraph embed setup%s` turns it on.", a.flag())
			return
		}
		p.line("Model\t%s", status.Model)
		p.line("State\t%s", string(status.State))
		if status.State == meaning.Downloading {
			p.line("Downloaded\t%s so far. `loregraph embed backfill%s` waits for the rest", megabytes(status.Downloaded), a.flag())
		} else {
			p.line("Vectors\t%d of %s", status.Embedded, wording.Count(status.Embedded+status.Pending, "node"))
		}
		if status.PendingMessages > 0 {
			p.line("Messages\t%d of %d. A running server adds the rest slowly; `loregraph embed backfill%s` does it now",
				status.EmbeddedMessages, status.EmbeddedMessages+status.PendingMessages, a.flag())
		} else if status.EmbeddedMessages > 0 {
			p.line("Messages\t%d of %[1]d", status.EmbeddedMessages)
		}
		if status.Dimensions > 0 {
			p.line("Dimensions\t%d", status.Dimensions)
		}
		if status.Problem != "" {
			p.line("Problem\t%s", status.Problem)
		}
	})
}
