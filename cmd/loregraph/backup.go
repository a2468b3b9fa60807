package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
)

func init() { commands = append(commands, backupCommand, restoreCommand) }

// fileArguments name a file for the memory's owner, whose working folder is not ours.
type fileArguments struct {
	Path  string `json:"path"`
	Force bool   `json:"force,omitempty"`
}

func backupCommand(a *app) *cobra.Command {
	var in fileArguments
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Copy the memory with its history, even while it is in use", GroupID: careGroup,
		Example: "  loregraph backup ~/work-2025-03.duckdb -m work", Args: takes(1, 1), PreRunE: a.needMemory,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if in.Path, err = location.Absolute(args[0]); err != nil {
				return err
			}
			if err := a.hub.Location().CheckTarget(in.Path, in.Force); err != nil {
				return err
			}
			return show(a, cmd, "backup", in, func(p *printer, out struct{ Bytes int64 }) {
				p.line("Backed up to %s (%s).", in.Path, megabytes(out.Bytes))
			})
		},
	}
	cmd.Flags().BoolVar(&in.Force, "force", false, "replace FILE if it exists")
	return cmd
}

type restoreReply struct {
	size
	Kept string
}

func restoreCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "restore FILE", Short: "Replace the memory with a backup, and keep what it replaces", GroupID: careGroup,
		Example: "  loregraph restore ~/work-2025-03.duckdb -m work", Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path, err := location.Absolute(args[0])
			if err != nil {
				return err
			}
			hub, err := a.connect()
			switch {
			case err != nil:
				return err
			case !disk.Exists(path):
				return fault.New(fault.NotFound, "there is no file %s. `loregraph doctor%s` lists the automatic backups", path, a.flag())
			case hub.Location().Shared() && !hub.Location().Exists(): // it would be created, only to refuse
				return noMemory(hub.Location())
			}
			return show(a, cmd, "restore", fileArguments{Path: path}, func(p *printer, out restoreReply) {
				if p.line("Restored %s.", out.forPeople()); out.Kept != "" {
					p.line("What was there before is kept as %s", out.Kept)
				}
			})
		},
	}
}
