package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/install"
)

// addEntryFlags gives the hook command the flags by which install ties it to an entry.
// Variables come as flags because no way to set them works in every client's shell.
func addEntryFlags(cmd *cobra.Command) {
	cmd.Flags().String("name", install.DefaultName, "the client's entry that the hook belongs to, by which install finds it again")
	cmd.Flags().StringArray("env", nil, "set a variable, as NAME=VALUE; repeat it for more")
	cmd.PreRun = func(cmd *cobra.Command, _ []string) { setVariables(hookVariables(cmd)) }
}

// hookVariables returns what --env sets.
func hookVariables(cmd *cobra.Command) map[string]string {
	settings, _ := cmd.Flags().GetStringArray("env") // the flag exists
	variables := map[string]string{}
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		variables[name] = value
	}
	return variables
}

func setVariables(variables map[string]string) {
	for name, value := range variables {
		_ = os.Setenv(name, value) // it fails only for an empty name, which nothing reads
	}
}
