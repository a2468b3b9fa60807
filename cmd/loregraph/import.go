package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/capture"
	"loregraph/internal/disk"
	"loregraph/internal/engine"
	"loregraph/internal/importer"
	"loregraph/internal/location"
	"loregraph/internal/wording"
)

func importCommand(a *app) *cobra.Command {
	var in engine.ImportRequest
	cmd := &cobra.Command{
		Use: "import PATH", Short: "Bring in past chats, notes, a CSV file, an export or another memory", GroupID: useGroup,
		Annotations: needsWaitingTurns,
		Long: `Work out what PATH holds and add it to the memory as one change, which undo
takes back. PATH is never changed, and a second run adds nothing.
One import takes up to 256 MiB, and a million nodes and edges.

Chats may come from Claude Code, Codex, Gemini CLI, ChatGPT or Claude.ai, as a
file, a folder or a zip of any size. Prompts and final replies are kept.`,
		Example: "  loregraph import memory.jsonl --dry-run\n  loregraph import people.csv -m work\n  loregraph import ~/Notes\n  loregraph import ~/.claude",
		Args:    takes(1, 1),
		PreRunE: func(_ *cobra.Command, args []string) (err error) {
			rules, unreadable := capture.Load()
			in.Capture = rules
			if unreadable != nil { // it stops only an import of the clients' chats
				in.CaptureFault = unreadable.Error()
			}
			in.Path, err = location.Absolute(args[0])
			return err
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			done := a.showProgress()
			defer done()
			call, cleanUp, err := copyIfInUse(a, cmd, in)
			defer cleanUp()
			if err != nil {
				return err
			}
			return show(a, cmd, engine.Import, call, func(p *printer, out engine.Result[importer.Report]) {
				done()
				printImport(p, a.flag(), out)
			})
		},
	}
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "report what would happen, and change nothing")
	cmd.Flags().BoolVar(&in.Strict, "strict", false, "import nothing if anything can't be read")
	cmd.Flags().StringVar(&in.Format, "format", "", "jsonl, mcp-memory, duckdb, csv, markdown, chat, claude-code, codex, gemini, chatgpt or claude-ai (default: worked out from PATH)")
	cmd.Flags().StringVar(&in.Encoding, "encoding", "", "the encoding of text that is not UTF-8, such as windows-1252")
	cmd.Flags().BoolVar(&in.Large, "large", false, "lift the limits of size, at about 2 GB of memory for each million nodes and edges")
	addWatchFlag(a, cmd, &in)
	return cmd
}

// copyIfInUse asks the owner of another memory for a backup to import, as DuckDB lets no second process read the file.
func copyIfInUse(a *app, cmd *cobra.Command, in engine.ImportRequest) (call engine.ImportRequest, cleanUp func(), err error) {
	hub, err := a.connect()
	source, notMemory := location.Locate(in.Path)
	if err != nil || notMemory != nil || source.Path == hub.Location().Path || !source.Exists() || !disk.Exists(source.OwnerFile()) {
		return in, func() {}, err
	}
	folder, discard, err := disk.TempFolder()
	if err != nil {
		return in, func() {}, err
	}
	visit := a.visit(source.Path)
	defer visit.close()
	in.Path = filepath.Join(folder, filepath.Base(source.Path))
	_, err = run(visit, cmd, engine.Backup, engine.BackupRequest{Path: in.Path})
	return in, discard, err
}

func printImport(p *printer, flag string, result engine.Result[importer.Report]) {
	out := result.Reply
	for _, note := range out.Notes {
		p.line("Note: %s", note)
	}
	for _, skip := range out.Skipped {
		p.line("Skipped %s: %s", skip.Where, skip.Reason)
	}
	if more := out.SkippedCount - len(out.Skipped); more > 0 {
		p.line("Skipped %d more, which are not listed.", more)
	}
	added := counted(out.Nodes, out.Edges, out.Facts)
	counts := []string{fmt.Sprintf("%d merged", out.Merged)}
	if out.Updated+out.Removed > 0 {
		counts = append(counts, fmt.Sprintf("%d updated, %d removed", out.Updated, out.Removed))
	}
	if c := out.Chats; c != nil {
		added = wording.Count(c.Added, "chat") + " and " + wording.Count(c.Messages, "message")
		counts = []string{wording.Count(c.Known, "chat") + " and " + wording.Count(c.KnownMessages, "message") + " already known"}
		if out.Updated > 0 {
			counts = append(counts, wording.Count(out.Updated, "time")+" corrected")
		}
	}
	verb, outcome := "Added", fmt.Sprintf("This is change %d; `loregraph undo %[1]d%s` takes it back.", result.Change, flag)
	if out.DryRun {
		verb, outcome = "Would add", "This was a dry run, so nothing was changed."
	} else if result.Change == 0 {
		outcome = "Nothing was changed."
	}
	p.line("%s %s; %s, %d skipped.\n%s", verb, added, strings.Join(counts, ", "), out.SkippedCount, outcome)
}
