package main

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/llm"
	"loregraph/internal/wording"
)

func askCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "ask QUESTION...", Short: "Have a model answer from the memory, with its evidence", GroupID: useGroup,
		Annotations: needsWaitingTurns,
		Long:        "Have a model answer a question from the memory, and cite its evidence.\nFirst " + llm.HowToSetUp + ".",
		Example:     `  LOREGRAPH_LLM=ollama:llama3.2 loregraph ask "who works on Atlas?"`,
		Args:        takes(1, math.MaxInt), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(a, cmd, engine.Ask, engine.AskRequest{Question: strings.Join(args, " ")}, printModelAnswer)
		},
	}
}

func printModelAnswer(p *printer, result engine.Result[engine.AskReply]) {
	out := result.Reply
	for line := range strings.SplitSeq(out.Answer, "\n") {
		p.line("%s", line)
	}
	if len(out.Evidence) == 0 {
		p.line("\nNo evidence.")
	} else {
		p.line("\nEvidence:")
	}
	for _, e := range out.Evidence {
		p.line("  %s\t%s", e.ID, clip(e.Text, 100))
	}
	about := ""
	if out.Tokens.Estimated {
		about = "About "
	}
	p.line("%s%s in %s.", about, wording.Count(out.Tokens.Total, "token"), wording.Count(out.Tokens.Requests, "request"))
}
