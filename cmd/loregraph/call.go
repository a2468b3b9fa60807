package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/args"
	"loregraph/internal/fault"
	"loregraph/internal/textfile"
	"loregraph/internal/toolkit"
	"loregraph/tools"
)

func callCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "call TOOL [JSON]", Short: "Call any tool and print its reply", GroupID: useGroup, Args: takes(1, 2),
		Annotations: needsWaitingTurns,
		Long: `Call a tool as an agent would, and print its reply. It exits with 1 on an error.
JSON holds the arguments; "-" reads them from stdin.`,
		Example: `  loregraph call add_node '{"id": "ana", "type": "person", "properties": {"name": "Ana"}}'
  loregraph call batch - < ops.json`,
		ValidArgsFunction: func(_ *cobra.Command, words []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, t := range tools.WithoutBrowser(tools.All) {
				if len(words) == 0 {
					names = append(names, cobra.CompletionWithDesc(t.Name, t.Title))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
	}
	sets := cmd.Flags().StringSlice("tools", []string{"all", "compat"}, "the toolsets to choose from")
	a.reachFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		a.json = true // a failure before the call is a reply too
		offered, err := tools.Select(*sets...)
		if err != nil {
			return err
		}
		offered = tools.WithoutBrowser(offered)
		tool := tools.Find(words[0])
		if !slices.Contains(offered, tool) {
			return tools.Unknown(words[0], offered)
		}
		arguments := []byte(strings.Join(words[1:], ""))
		if string(arguments) == "-" {
			arguments, err = readInput(cmd, "-")
			if err != nil {
				return err
			}
		}
		reply, err := a.callTool(cmd, tool, arguments)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(cmd.OutOrStdout(), reply.Text); err != nil || reply.Err == nil {
			return err
		}
		return errReported
	}
	return cmd
}

// callTool runs a tool as it would run for an agent.
func (a *app) callTool(cmd *cobra.Command, tool *toolkit.Tool, arguments []byte) (toolkit.Reply, error) {
	who, err := a.commandCaller()
	if err != nil {
		return toolkit.Reply{}, err
	}
	session := &toolkit.Session{Hub: a.hub, Caller: who}
	return session.Call(cmd.Context(), toolkit.Call{Tool: tool, Arguments: bytes.TrimSpace(arguments), Caller: who}), nil
}

// readInput returns the text of a file, or of stdin for "-".
func readInput(cmd *cobra.Command, path string) ([]byte, error) {
	in := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fault.New(fault.NotFound, "%v. Check the path", err)
		}
		defer file.Close()
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(in, args.MaxBytes+1))
	if err != nil || len(data) > args.MaxBytes {
		return data, err // the caller refuses its size
	}
	text, err := textfile.DecodeUnicode(data)
	return []byte(text), err
}
