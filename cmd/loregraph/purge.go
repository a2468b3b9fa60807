package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/hooks"
	"loregraph/internal/lists"
	"loregraph/internal/purge"
	"loregraph/internal/secrets"
	"loregraph/internal/textfile"
	"loregraph/internal/wording"
)

func purgeCommand(a *app) *cobra.Command {
	var in engine.PurgeRequest
	var yes, byText bool
	cmd := &cobra.Command{
		Use: "purge (ID | --text) --yes", Short: "Erase a node, an edge, a chat or a secret for good", GroupID: careGroup,
		Long: `Erase something from the graph, the history, the bytes of the file and the
automatic backups. It can't be undone. Without --yes, it only says what would go.
Either way it first stores the turns that hooks have left waiting, to reach them too.

ID is a node or an edge, live or deleted. With a node go its edges, its passages,
what it was under its former ids, and whatever a merge copied from it. With a
chat go its messages. No import or hook stores a purged chat or message again.

--text reads a string from standard input, where no shell history keeps it, and
replaces it with "` + secrets.Placeholder + `" in every version of everything.`,
		Example: `  loregraph purge api-key-note --yes
  loregraph purge --text --yes < leaked-password.txt`,
		Args: takes(0, 1), PreRunE: a.needMemory, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch {
			case byText && (len(args) > 0 || in.Edge):
				return fault.Invalid("--text takes the text on standard input, and no ID. For example:\n%s", cmd.Example)
			case byText:
				in.Text, err = readSecret(cmd)
			case len(args) == 1:
				in.ID = args[0]
			default:
				return takes(1, 1)(cmd, args)
			}
			if err != nil {
				return err
			}
			if !yes {
				return refusePurge(a, cmd, in)
			}
			return runPurge(a, cmd, in)
		},
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "confirm that it can't be undone")
	cmd.Flags().BoolVar(&byText, "text", false, "erase the string on standard input, wherever it stands")
	cmd.Flags().BoolVar(&in.Edge, "edge", false, "take ID for an edge's, though a node has it too")
	return cmd
}

func runPurge(a *app, cmd *cobra.Command, in engine.PurgeRequest) error {
	result, err := purgeWithWaitingTurns(a, cmd, in)
	switch {
	case err != nil:
	case a.json:
		err = printJSON(cmd, engine.Purge.Traits, result)
	default:
		err = printFor(cmd, func(p *printer) { printPurge(p, in, result, a.hub.Location().BackupFolder() == "") })
	}
	if err == nil && len(result.Warnings) > 0 {
		return errReported
	}
	return err
}

func purgeWithWaitingTurns(a *app, cmd *cobra.Command, in engine.PurgeRequest) (result engine.Result[engine.PurgeReply], err error) {
	hub, hubErr := a.connect()
	who, callerErr := a.caller()
	if err := cmp.Or(hubErr, callerErr); err != nil {
		return result, err
	}
	return hooks.AroundPurge(cmd.Context(), hub, who, func() (engine.Result[engine.PurgeReply], error) { return run(a, cmd, engine.Purge, in) })
}

// readSecret returns standard input less the white space at its ends.
// On a terminal it asks, and does not echo.
func readSecret(cmd *cobra.Command) (string, error) {
	var data []byte
	var err error
	if stdin := int(os.Stdin.Fd()); term.IsTerminal(stdin) {
		cmd.PrintErr("The text to erase (it is not shown): ")
		data, err = term.ReadPassword(stdin)
		cmd.PrintErrln()
	} else {
		// UTF-16, as Windows PowerShell saves it, takes twice the room.
		data, err = io.ReadAll(io.LimitReader(cmd.InOrStdin(), 4*purge.MaxText))
	}
	if err != nil {
		return "", fault.Invalid("can't read the text from standard input (%v)", err)
	}
	text, err := textfile.DecodeUnicode(data)
	if err != nil {
		return "", fmt.Errorf("standard input: %w", err)
	}
	text = strings.TrimSpace(textfile.LineEnds.Replace(text))
	if text == "" {
		return "", fault.Invalid("standard input is empty. Give the text to erase there, as in:\n%s", cmd.Example)
	}
	return text, nil
}

// refusePurge says what a purge would take, as an error, since nothing was done.
func refusePurge(a *app, cmd *cobra.Command, in engine.PurgeRequest) error {
	in.DryRun = true
	result, err := purgeWithWaitingTurns(a, cmd, in)
	if err != nil {
		return err
	}
	out := result.Reply
	var would string
	switch {
	case !out.Found:
		would = "find nothing in the memory, and look in its backups"
	case in.Text != "":
		would = "replace the text in " + placesOfText(out)
		if out.Messages > 0 {
			would += ". " + strings.TrimSuffix(transcriptStays, ".")
		}
	case out.WholeChat || out.Messages > 0:
		return fault.Invalid("purge would erase %s. That can't be undone. %sAdd --yes to go ahead", talkInWords(out), afterChatPurge(out))
	case out.Nodes == 0:
		would = "erase the edge and its history"
	default:
		would = "erase " + someOf(out.NodeIDs) + " with " + wording.Count(out.Edges, "edge") + " and all their history"
		if len(out.Changed) > 0 {
			would += ", and take what a merge copied out of " + someOf(out.Changed)
		}
	}
	return fault.Invalid("purge would %s. That can't be undone. Add --yes to go ahead", would)
}

const transcriptStays = "The client's own transcript still holds the text, but no import or hook will store those messages again. A new message that says the same is kept."

// talkInWords says what the purge of a chat or a message takes.
func talkInWords(out engine.PurgeReply) string {
	if out.WholeChat {
		return strings.TrimSpace("the chat "+quotedIfAny(out.Title)) + " with " + wording.Count(out.Messages, "message")
	}
	words := "the message"
	if len(out.InChats) > 0 {
		words += " from the chat " + someOf(out.InChats)
	}
	if out.LostTitle {
		words += ", and that chat's title, which may come from it"
	}
	return words
}

func quotedIfAny(text string) string {
	if text == "" {
		return ""
	}
	return fault.Quote(text)
}

// afterChatPurge says where the text of a chat or a message may still be found.
func afterChatPurge(out engine.PurgeReply) string {
	var words string
	if len(out.Facts) > 0 {
		words += "These facts cite it or are about it, and stay: " + someOf(out.Facts) + ". "
	}
	if out.Repeats > 0 {
		words += "The chat keeps " + wording.Count(out.Repeats, "other message") + " with the same text. "
	}
	return words + transcriptStays + " "
}

func placesOfText(out engine.PurgeReply) string {
	var places string
	if out.Messages > 0 {
		places = wording.Count(out.Messages, "message") + " of " + wording.Count(len(out.InChats), "chat") + " (" + someOf(out.InChats) + ")"
	}
	switch {
	case len(out.Changed)+out.Edges == 0:
		return cmp.Or(places, "the schema")
	case places != "":
		places += ", "
	}
	places += wording.Count(len(out.Changed), "node")
	if len(out.Changed) > 0 {
		places += " (" + someOf(out.Changed) + ")"
	}
	return places + " and " + wording.Count(out.Edges, "edge")
}

// someOf names the first few of some ids.
func someOf(ids []string) string {
	const most = 10
	quoted := lists.Map(ids[:min(len(ids), most)], fault.Quote)
	if len(ids) > most {
		quoted = append(quoted, "and "+wording.Count(len(ids)-most, "other"))
	}
	return strings.Join(quoted, ", ")
}

func printPurge(p *printer, in engine.PurgeRequest, result engine.Result[engine.PurgeReply], inDatabase bool) {
	out := result.Reply
	places := "the graph, the journal and the file"
	if inDatabase {
		places = "the graph, the journal and the tables' files"
	}
	switch {
	case !out.Found && in.Text != "":
		p.line("No node, edge or schema held that text, now or in the past. It must match exactly, letter case included.")
	case !out.Found:
		p.line("The memory itself did not hold it.")
	case in.Text != "":
		p.line("Replaced the text in every version of %s.", placesOfText(out))
	case out.WholeChat || out.Messages > 0:
		p.line("Erased %s.", talkInWords(out))
	case out.Nodes == 0:
		p.line("Erased the edge from %s.", places)
	case out.Nodes == 1:
		p.line("Erased the node and %s from %s.", wording.Count(out.Edges, "edge"), places)
	default:
		p.line("Erased the node, %d more that were its passages or former ids, and %s from %s.", out.Nodes-1, wording.Count(out.Edges, "edge"), places)
	}
	if in.Text == "" && len(out.Changed) > 0 {
		p.line("Took its words out of %s.", someOf(out.Changed))
	}
	if out.WholeChat || out.Messages > 0 {
		p.line("%s", strings.TrimSpace(afterChatPurge(out)))
	} else if len(out.Facts) > 0 {
		p.line("These facts belonged to it and remain; purge any that repeat the secret: %s", strings.Join(out.Facts, ", "))
	}
	if in.Text == "" && out.Found {
		p.line("Other items may repeat what it said. To erase a secret from all of them, use purge --text.")
	}
	if len(out.Cleaned) > 0 {
		p.line("Rewrote %s, so that none holds it.", wording.Count(len(out.Cleaned), "automatic backup"))
	}
	for _, warning := range result.Warnings {
		p.line("Not all is erased: %s", warning)
	}
	if len(out.Backups) > 0 {
		p.line("Delete what could not be cleaned. If you need it, mend the cause and erase the secret with purge --text.")
	}
	if inDatabase {
		p.line("PostgreSQL's WAL, archives and backups hold it for as long as those last.")
	}
	p.line("A file that you imported it from still holds it, as may your own backups and exports. If it was a key or a password, change it.")
}
