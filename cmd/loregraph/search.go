package main

import (
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

func searchCommand(a *app) *cobra.Command {
	var in engine.SearchRequest
	var flags whenFlags
	cmd := &cobra.Command{
		Use: "search [WORDS...]", Short: "Find nodes and facts; with no words, list the newest", GroupID: useGroup,
		Example: `  loregraph search what did we decide about the database
  loregraph search --type person --limit 50
  loregraph search port --valid-at 2025-03-01`,
		Args: takes(0, math.MaxInt), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			in.Query = strings.Join(args, " ")
			in.When, err = flags.parse()
			if err != nil {
				return err
			}
			return show(a, cmd, engine.Search, in, func(p *printer, out engine.Result[engine.SearchReply]) {
				for _, hit := range out.Reply.Nodes {
					printNodeLine(p, "", hit.Node)
				}
				if out.Reply.Count == 0 {
					p.line("Nothing found.")
				} else if out.Reply.HasMore {
					p.line("More follow: add --offset %d", in.Offset+out.Reply.Count)
				}
			})
		},
	}
	cmd.Flags().StringVar(&in.Type, "type", "", "only nodes of this type; _fact for facts")
	cmd.Flags().StringVar(&in.Label, "label", "", "only nodes with this label")
	cmd.Flags().StringVar(&in.Within, "within", "", "only what belongs to this node")
	cmd.Flags().IntVar(&in.Limit, "limit", 20, "how many to show, at most 100")
	cmd.Flags().IntVar(&in.Offset, "offset", 0, "how many to skip")
	flags.addTo(cmd)
	return cmd
}

func printNodeLine(p *printer, indent string, n engine.Node) {
	p.line("%s%s\t%s\t%s%s", indent, n.ID, n.Type, clip(gist(n), 100), dates(n.Validity))
}

// gist is a node's content in a line: a fact's text, or the values of anything else.
func gist(n engine.Node) string {
	if n.Type == graph.Fact {
		return n.Properties.Get("text").Text()
	}
	var values []string
	for value := range rawjson.Value(n.Properties).Leaves() {
		values = append(values, value.Text())
	}
	return strings.Join(values, " · ")
}

func dates(v graph.Validity) string {
	day := func(text string) string { return text[:len(time.DateOnly)] }
	switch from, to := v.ValidFrom.String(), v.ValidTo.String(); {
	case from != "" && to != "":
		return " (" + day(from) + " to " + day(to) + ")"
	case from != "":
		return " (since " + day(from) + ")"
	case to != "":
		return " (until " + day(to) + ")"
	}
	return ""
}
