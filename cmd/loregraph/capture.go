package main

import (
	"time"

	"github.com/spf13/cobra"

	"loregraph/internal/capture"
	"loregraph/internal/hooks"
	"loregraph/internal/location"
	"loregraph/internal/moment"
	"loregraph/internal/wording"
)

func captureCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "capture", Short: "Pause the keeping of chats, or leave a folder out", GroupID: careGroup,
		Long: `Show whether the keeping of chats is paused, and which folders are left out.

This holds for every client and memory, and for later imports of the clients'
transcripts. Chats are kept only where install --capture has set that up.`,
		Example: "  loregraph capture pause\n  loregraph capture exclude ~/clients/acme",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := capture.Load()
			if err != nil {
				return err
			}
			return a.showCapture(cmd, rules)
		},
	}
	edit := func(use, short string, folders int, change func(rules *capture.Rules, args []string) error) {
		cmd.AddCommand(&cobra.Command{
			Use: use, Short: short, Example: "  loregraph capture " + use, Args: takes(folders, folders),
			RunE: func(cmd *cobra.Command, args []string) error {
				rules, err := capture.Edit(func(rules *capture.Rules) error { return change(rules, args) })
				if err != nil {
					return err
				}
				return a.showCapture(cmd, rules)
			},
		})
	}
	edit("pause", "Keep nothing that is said from now on", 0, func(rules *capture.Rules, _ []string) error {
		rules.Pause(moment.Now())
		return nil
	})
	edit("resume", "End the pause", 0, func(rules *capture.Rules, _ []string) error {
		rules.Resume(moment.Now())
		return nil
	})
	edit("exclude DIR", "Keep no chat of a folder, its sub-folders or its worktrees", 1, func(rules *capture.Rules, args []string) error {
		folder, err := folderFlag("exclude", args[0])
		if err == nil {
			rules.Exclude(folder)
		}
		return err
	})
	edit("include DIR", "Take back an exclude", 1, func(rules *capture.Rules, args []string) error {
		folder, err := location.Absolute(args[0]) // it may be gone
		if err != nil {
			return err
		}
		return rules.Include(folder)
	})
	return cmd
}

func (a *app) showCapture(cmd *cobra.Command, rules capture.Rules) error {
	state := struct {
		Paused   bool        `json:"paused"`
		Since    moment.Time `json:"paused_since,omitzero"`
		Excluded []string    `json:"excluded"`
		Waiting  int         `json:"waiting"`
	}{Paused: rules.PausedSince() != 0, Since: rules.PausedSince(), Excluded: append([]string{}, rules.Excluded...)}
	for _, waiting := range hooks.ReadReport().Waiting {
		state.Waiting += waiting.Turns
	}
	return report(a, cmd, state, func(p *printer) {
		if state.Paused {
			p.line("Capture has been paused since %s. `loregraph capture resume` ends the pause.", state.Since.Std().Local().Format(time.DateTime))
		} else {
			p.line("Capture is not paused. Chats are kept in the clients that were installed with --capture.")
		}
		for _, folder := range state.Excluded {
			p.line("Left out: %s", folder)
		}
		if state.Waiting > 0 {
			p.line("Not stored yet: %s. `loregraph doctor` says why.", wording.Count(state.Waiting, "turn"))
		}
	})
}
