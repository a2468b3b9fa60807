package main

import (
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/fault"
	"loregraph/schema"
)

func init() { commands = append(commands, schemaCommand) }

type schemaPage struct {
	Offset int `json:"offset"`
}

type schemaReply struct {
	YAML       string `json:"yaml"`
	File       string `json:"file"`
	NextOffset int    `json:"next_offset"`
}

func schemaCommand(a *app) *cobra.Command {
	var onlyPath bool
	cmd := &cobra.Command{
		Use: "schema", Short: "Print the schema, or change it", GroupID: useGroup, Args: takes(0, 0),
		Example: "  loregraph schema\n  $EDITOR \"$(loregraph schema --path)\"\n  loregraph schema apply patch.yaml --dry-run",
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			for page, more := (schemaPage{}), true; more && err == nil; {
				more = false
				err = show(a, cmd, "get_schema", page, func(p *printer, out schemaReply) {
					if onlyPath {
						p.line("%s", out.File)
						return
					}
					p.text(out.YAML)
					page.Offset, more = out.NextOffset, out.NextOffset > 0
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

type applyArguments struct {
	YAML   string `json:"yaml"`
	DryRun bool   `json:"dry_run"`
}

type applyReply struct {
	schema.Report
	Revision int   `json:"revision"`
	Change   int64 `json:"change"`
}

func applyCommand(a *app) *cobra.Command {
	var in applyArguments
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
			return show(a, cmd, "apply_schema", in, func(p *printer, out applyReply) {
				printReport(p, out.Report)
				switch {
				case in.DryRun:
					p.line("Dry run: revision %d stays in force.", out.Revision)
				case out.Change == 0:
					p.line("Nothing to change: revision %d stays in force.", out.Revision)
				default:
					p.line("Revision %d is in force (change %d).", out.Revision, out.Change)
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
