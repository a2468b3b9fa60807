package main

import (
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/schema"
)

func schemaCommand(a *app) *cobra.Command {
	var onlyPath bool
	cmd := &cobra.Command{
		Use: "schema", Short: "Print the schema, or change it", GroupID: useGroup, Args: takes(0, 0),
		Example: "  loregraph schema\n  $EDITOR \"$(loregraph schema --path)\"\n  loregraph schema apply patch.yaml --dry-run",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for offset := new(0); offset != nil && err == nil; {
				in := engine.GetSchemaRequest{Offset: *offset}
				offset = nil // --json and --path print one page
				err = show(a, cmd, engine.GetSchema, in, func(p *printer, out engine.Result[engine.GetSchemaReply]) {
					if onlyPath {
						p.line("%s", out.Reply.File)
						return
					}
					p.text(out.Reply.YAML)
					offset = out.Reply.NextOffset
				})
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&onlyPath, "path", false, "print the path of the file that you can edit")
	cmd.AddCommand(applyCommand(a))
	return cmd
}

// maxPatch is the size of a whole schema. A larger patch is not even sent to the memory's owner.
const maxPatch = 1 << 20

func applyCommand(a *app) *cobra.Command {
	var in engine.ApplySchemaRequest
	cmd := &cobra.Command{
		Use: "apply FILE", Short: `Apply a patch with its migrations; "-" reads stdin`, Args: takes(1, 1),
		Example: "  echo 'migrations: [{rename_node: {from: technology, to: tool}}]' | loregraph schema apply -",
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := readInput(cmd, args[0])
			if err != nil {
				return err
			}
			if len(text) > maxPatch {
				return fault.New(fault.TooLarge, "the patch is over the limit of %d MiB. Check that it is the right file", maxPatch>>20)
			}
			in.YAML = string(text)
			return show(a, cmd, engine.ApplySchema, in, func(p *printer, out engine.Result[engine.ApplySchemaReply]) {
				printReport(p, out.Reply.Report)
				switch {
				case in.DryRun:
					p.line("Dry run: revision %d stays in force.", out.Reply.Revision)
				case out.Change == 0:
					p.line("Nothing to change: revision %d stays in force.", out.Reply.Revision)
				default:
					p.line("Revision %d is in force (change %d).", out.Reply.Revision, out.Change)
				}
			})
		},
	}
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "only say what would change")
	return cmd
}

func printReport(p *printer, r schema.Report) {
	list := func(what string, names []string) {
		if len(names) > 0 {
			p.line("%s:\t%s", what, strings.Join(names, ", "))
		}
	}
	renames := func(pairs []schema.Rename) (names []string) {
		for _, pair := range pairs {
			names = append(names, pair.From+" → "+pair.To)
		}
		return names
	}
	list("Node types added", r.AddedNodes)
	list("Node types updated", r.UpdatedNodes)
	list("Node types renamed", renames(r.RenamedNodes))
	list("Node types removed", r.RemovedNodes)
	list("Edge types added", r.AddedEdges)
	list("Edge types updated", r.UpdatedEdges)
	list("Edge types renamed", renames(r.RenamedEdges))
	list("Edge types removed", r.RemovedEdges)
	if r.MigratedRows > 0 {
		p.line("Rows moved:\t%d", r.MigratedRows)
	}
}
