package main

import (
	"github.com/spf13/cobra"

	"loregraph/internal/fault"
)

type createReply struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Created bool   `json:"created"`
}

func createCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "create MEMORY", Short: "Make an empty memory", GroupID: careGroup,
		Long: `Make an empty memory, unless it exists. A write makes one too, but refuses a
name that is one slip away from another memory's. This command takes any name.`,
		Example: "  loregraph create works", Args: takes(1, 1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if a.readOnly {
				return fault.New(fault.ReadOnly, "create writes a memory. Leave out --read-only")
			}
			if err := a.takeMemory(cmd, args); err != nil {
				return err
			}
			hub, err := a.connect()
			if err != nil {
				return err
			}
			out := createReply{Name: hub.Location().Name, Path: hub.Location().Path}
			out.Created, err = hub.Create(cmd.Context())
			if err != nil {
				return err
			}
			return report(a, cmd, out, func(p *printer) {
				if out.Created {
					p.line("Created the memory %s in %s", out.Name, out.Path)
				} else {
					p.line("The memory %s is in %s already.", out.Name, out.Path)
				}
			})
		},
	}
}
