package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/wording"
)

func checkCommand(a *app) *cobra.Command {
	var in engine.CheckRequest
	cmd := &cobra.Command{
		Use: "check", Short: "Test that the tables, the journal and the schema agree", GroupID: careGroup,
		Long: `Read the whole file, replay the journal, and compare both with what the running
server holds. It exits with 1 if they differ.`,
		Example: "  loregraph check -m work", Args: takes(0, 0), PreRunE: a.needMemory,
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := run(a, cmd, engine.Check, in)
			switch {
			case err != nil:
			case a.json:
				err = printJSON(cmd, engine.Check.Traits, result)
			default:
				err = printFor(cmd, func(p *printer) { printCheck(p, "", result.Reply) })
			}
			if err == nil && !result.Reply.OK {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&in.Accept, "accept", false, "enter rows that another program has edited in the journal")
	return cmd
}

func printCheck(p *printer, indent string, out engine.CheckReply) {
	if len(out.Problems) == 0 {
		p.line("%sOK: %s; %s.", indent, sizeInWords(out.Size), wording.Count(int(out.Changes), "change"))
	}
	for _, problem := range out.Problems {
		p.line("%sProblem: %s", indent, problem)
	}
	for _, note := range out.Notes {
		p.line("%sNote: %s", indent, note)
	}
}
