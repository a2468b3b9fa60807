package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/moment"
	"loregraph/internal/wording"
)

func chatsCommand(a *app) *cobra.Command {
	const defaultLimit = 20
	var in engine.ChatsRequest
	var since, until string
	cmd := &cobra.Command{
		Use: "chats [ID]", Short: "List the chats that are kept, or read one", GroupID: useGroup,
		Annotations: needsWaitingTurns,
		Long: `List the chats that were captured or imported, the latest first. With the id of
a chat, read it. With that of a message, read what was said around it.`,
		Example: "  loregraph chats --since 7d\n  loregraph chats --project .\n  loregraph chats --client codex\n  loregraph chats msg:k3vq7hd2na",
		Args:    takes(0, 1), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				if cmp.Or(since, until, in.Within) != "" {
					return fault.Invalid("--since, --until and --within choose among chats. To read a part of one, use --offset and --limit")
				}
				read := engine.ReadChatRequest{ID: args[0], Limit: in.Limit}
				if cmd.Flags().Changed("offset") {
					read.Offset = &in.Offset
				}
				return show(a, cmd, engine.ReadChat, read, printChat)
			}
			in.Client, in.InFolder, in.Limit = a.client, !caller.IsUnset(a.project), cmp.Or(in.Limit, defaultLimit)
			if err := cmp.Or(readFlag("since", since, &in.Since), readFlag("until", until, &in.Until)); err != nil {
				return err
			}
			return show(a, cmd, engine.Chats, in, printChats)
		},
	}
	cmd.Flags().StringVar(&in.Within, "within", "", "only chats of the project with this id; --project names it by a folder")
	cmd.Flags().StringVar(&since, "since", "", "only chats with a message from this date on; also today, or 7d")
	cmd.Flags().StringVar(&until, "until", "", "only chats with a message up to and including this date")
	cmd.Flags().IntVar(&in.Limit, "limit", 0, "how many to show (default 20 chats, or all messages)")
	cmd.Flags().IntVar(&in.Offset, "offset", 0, "how many to skip")
	return cmd
}

func printChats(p *printer, result engine.Result[engine.ChatsReply]) {
	out := result.Reply
	if len(out.Chats) == 0 {
		p.line("No chats.")
	}
	for _, c := range out.Chats {
		p.line("%s\t%s\t%s\t%s\t%s\t%s", localMinute(c.LastAt), cmp.Or(c.Client, "-"), cmp.Or(c.Project, "-"), wording.Count(c.Messages, "message"), clip(c.Title, 50), c.ID)
	}
	printWhatFollows(p, out.Place)
}

func printChat(p *printer, result engine.Result[engine.ReadChatReply]) {
	out := result.Reply
	p.line("%s\n%s", cmp.Or(out.Chat.Title, "No title"), describeChat(out.Chat))
	if out.Offset > 0 {
		p.line("\nNot shown: %s before these. To read from the start, add --offset 0", wording.Count(min(out.Offset, out.Total), "message"))
	}
	for _, m := range out.Messages {
		p.line("\n%s  %s  %s", m.Role, localMinute(m.At), m.ID)
		// The indent keeps a line of the text from passing for the head of a message.
		for line := range strings.Lines(strings.ReplaceAll(m.Text, "\t", "    ")) {
			p.line("%s", strings.TrimRight("  "+line, " \r\n"))
		}
	}
	printWhatFollows(p, out.Place)
}

func describeChat(c engine.Chat) string {
	text := c.ID + ", " + wording.Count(c.Messages, "message")
	if c.Client != "" {
		text += " in " + c.Client
	}
	if c.Project != "" {
		text += ", project " + c.Project
	}
	return text
}

func printWhatFollows(p *printer, place engine.Place) {
	if place.NextOffset != nil {
		p.line("\n%d more: add --offset %d", place.Total-*place.NextOffset, *place.NextOffset)
	}
}

func localMinute(t moment.Time) string {
	return t.Std().In(caller.LocalZone()).Format("2006-01-02 15:04")
}
