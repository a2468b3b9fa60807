package main

import (
	"github.com/spf13/cobra"

	"loregraph"
)

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  loregraph version", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return report(a, cmd, map[string]string{"version": loregraph.Version}, func(p *printer) { p.line("loregraph %s", loregraph.Version) })
		},
	}
}
