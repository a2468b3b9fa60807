package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"loregraph/internal/disk"
	"loregraph/internal/engine"
	"loregraph/internal/exporter"
	"loregraph/internal/fault"
	"loregraph/internal/location"
)

// standardOutput holds its names. In the memory's owner they would name that process's output.
var standardOutput = []string{"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}

func exportCommand(a *app) *cobra.Command {
	var in engine.ExportRequest
	cmd := &cobra.Command{
		Use: "export FILE", Short: "Write the memory out, whole or for another program", GroupID: careGroup,
		Annotations: needsWaitingTurns,
		Long: `Write the memory as it is now, even while it is in use. jsonl holds every node and
edge and the schema, and import reads it back. csv, parquet and markdown make
FILE a folder. A file that exists is refused; a folder from an earlier export is
refreshed, unless its files were edited. "-" is standard output.`,
		Example: "  loregraph export work.jsonl -m work\n  loregraph export official.jsonl --format mcp-memory\n  loregraph export ~/Vault --format markdown",
		Args:    takes(1, 1), PreRunE: a.needMemory,
		RunE: func(cmd *cobra.Command, args []string) error {
			format, err := exporter.Choose(in.Format, filepath.Clean(args[0]))
			if err != nil {
				return err
			}
			if slices.Contains(standardOutput, args[0]) {
				return exportToStdout(a, cmd, format)
			}
			if !format.IsFolder() && args[0] != "" && os.IsPathSeparator(args[0][len(args[0])-1]) {
				return fault.Invalid("%s is a folder, and %s is one file. Give a file's name, or pass --format csv, parquet or markdown", args[0], format.Name)
			}
			in.Path, err = location.Absolute(args[0])
			if err != nil {
				return err
			}
			done := a.showProgress()
			defer done()
			return show(a, cmd, engine.Export, in, func(p *printer, result engine.Result[exporter.Result]) {
				done()
				out := result.Reply
				p.line("Exported a memory of %s to %s as %s.", counted(out.Nodes, out.Edges, out.Facts), out.Path, out.Format)
			})
		},
	}
	cmd.Flags().StringVar(&in.Format, "format", "", "jsonl, mcp-memory, graphml, csv, parquet or markdown (default: by FILE's extension, else jsonl)")
	cmd.Flags().BoolVar(&in.Force, "force", false, "replace an existing file or edited files of an export, and write into a folder that holds others")
	return cmd
}

// exportToStdout goes through a file, since the memory's owner may be another process.
func exportToStdout(a *app, cmd *cobra.Command, format exporter.Format) error {
	if format.IsFolder() {
		return fault.Invalid("%s takes several files, so it can't go to standard output. Give a folder's name", format.Name)
	}
	folder, discard, err := disk.TempFolder()
	if err != nil {
		return err
	}
	defer discard()
	in := engine.ExportRequest{Path: filepath.Join(folder, "export"), Format: format.Name}
	if _, err := run(a, cmd, engine.Export, in); err != nil {
		return err
	}
	a.close() // a slow reader should not keep the memory open
	file, err := os.Open(in.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(cmd.OutOrStdout(), file)
	return err
}
