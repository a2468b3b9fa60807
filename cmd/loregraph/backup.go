package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/disk"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/location"
)

func backupCommand(a *app) *cobra.Command {
	var in engine.BackupRequest
	cmd := &cobra.Command{
		Use: "backup FILE", Short: "Copy the memory with its history, even while it is in use", GroupID: careGroup,
		Annotations: needsWaitingTurns,
		Example:     "  loregraph backup ~/work-2025-03.duckdb -m work", Args: takes(1, 1), PreRunE: a.needMemory,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			in.Path, err = location.Absolute(args[0])
			if err != nil {
				return err
			}
			if err := a.hub.Location().CheckTarget(in.Path, in.Force); err != nil {
				return err
			}
			return show(a, cmd, engine.Backup, in, func(p *printer, out engine.Result[engine.BackupReply]) {
				p.line("Backed up to %s (%s).", in.Path, megabytes(out.Reply.Bytes))
			})
		},
	}
	cmd.Flags().BoolVar(&in.Force, "force", false, "replace FILE if it exists")
	return cmd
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
			return show(a, cmd, engine.Restore, engine.RestoreRequest{Path: path}, func(p *printer, out engine.Result[engine.RestoreReply]) {
				p.line("Restored %s.", sizeInWords(out.Reply.Size))
				if out.Reply.Kept != "" {
					p.line("What was there before is kept as %s", out.Reply.Kept)
				}
			})
		},
	}
}
