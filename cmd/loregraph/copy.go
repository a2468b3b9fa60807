package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/wording"
)

type copyReply struct {
	From string `json:"from"`
	To   string `json:"to"`
	engine.Size
	Changes int `json:"changes"`
}

func copyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "copy SRC DST", Short: "Copy a memory with its history, to or from PostgreSQL", GroupID: careGroup,
		Long: `Copy a memory as of one moment, with its history and settings, and verify the copy.
SRC and DST are each a name, a path or a postgres:// address. DST must be new, or
an empty memory in PostgreSQL. SRC stays as it is, and may be in use.`,
		Example: "  loregraph copy work 'postgres://app@db.example.com/agents#work'", Args: takes(2, 2), ValidArgsFunction: completeMemory,
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.readOnly {
				return fault.New(fault.ReadOnly, "copy writes a memory. Leave out --read-only")
			}
			if caller.IsUnset(args[0]) || caller.IsUnset(args[1]) {
				return fault.Invalid("SRC or DST is blank. Name both memories")
			}
			source, target := a.visit(args[0]), a.visit(args[1])
			defer source.close()
			defer target.close()
			out, err := copyMemory(cmd, source, target)
			if err != nil {
				return err
			}
			return report(a, cmd, out, func(p *printer) {
				p.line("Copied and verified %s, with %s, from %s, now in %s", sizeInWords(out.Size), wording.Count(out.Changes, "change"), out.From, out.To)
			})
		},
	}
}

func copyMemory(cmd *cobra.Command, source, target *app) (out copyReply, err error) {
	if _, err := target.connect(); err != nil {
		return out, err
	}
	if err := source.needMemory(cmd, nil); err != nil {
		return out, err
	}
	if err := source.storeWaitingTurns(cmd.Context()); err != nil {
		cmd.PrintErrln("warning: the copy lacks some turns that hooks have left waiting:", plain(source.hub.Location().Explain(err)))
	}
	to := target.hub.Location()
	// The copy goes by way of a backup, since only its owner can read a file in use.
	err = to.CopyFrom(cmd.Context(), func(path string) error {
		_, err := run(source, cmd, engine.Backup, engine.BackupRequest{Path: path})
		return err
	})
	if err != nil {
		return out, err
	}
	checked, err := run(target, cmd, engine.Check, engine.CheckRequest{})
	found := checked.Reply
	if err == nil && len(found.Problems) > 0 {
		err = fault.New(fault.Conflict, "the copy in %s fails its check, and the source may too: %s", to.Path, found.Problems[0])
	}
	return copyReply{source.hub.Location().Path, to.Path, found.Size, int(found.Changes)}, err
}
