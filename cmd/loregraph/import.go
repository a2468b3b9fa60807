package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"loregraph/internal/capture"
	"loregraph/internal/disk"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/importer/chats"
	"loregraph/internal/location"
	"loregraph/internal/wording"
)

func importCommand(a *app) *cobra.Command {
	var in engine.ImportRequest
	cmd := &cobra.Command{
		Use: "import [PATH]", Short: "Bring in past chats, other memories, notes, documents or tables", GroupID: useGroup,
		Annotations: needsWaitingTurns,
		Long: `Without PATH, list what this machine has: the memories and chats of Claude Code,
Codex and Gemini CLI, and the data of the official memory server, bm-graph-memory
and basic-memory. On a terminal you then pick what to bring in. Elsewhere it
prints the command for each, and imports nothing.

With PATH, work out what it holds:
  chats      of those clients, or an export of ChatGPT or Claude.ai; a file, a
             folder or a zip. Prompts and final replies are kept
  documents  Markdown, PDF or Word (.docx); a file, or a folder such as a vault
  tables     CSV or Excel (.xlsx), of nodes or of edges
  memories   an export, a DuckDB file, or the official memory server's file

Each import is one change, which undo takes back. The files are never changed, and
a second run adds nothing. Text must be UTF-8 or UTF-16, unless --encoding names
another. One import takes up to 256 MiB, and a million nodes and edges.`,
		Example: `  loregraph import
  loregraph import ~/Notes --dry-run
  loregraph import people.xlsx -m work
  loregraph import people.csv --encoding windows-1252
  loregraph import ~/Downloads/chatgpt-export.zip`,
		Args: takes(0, 1),
		PreRunE: func(cmd *cobra.Command, args []string) (err error) {
			rules, unreadable := capture.Load()
			in.Capture = rules
			if unreadable != nil { // it stops only an import of the clients' chats
				in.CaptureFault = unreadable.Error()
			}
			if len(args) == 0 {
				return refuseFlagsThatNeedPath(cmd)
			}
			if err := checkBeganIn(&in); err != nil {
				return err
			}
			in.Path, err = location.Absolute(args[0])
			return err
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return importFound(a, cmd, in)
			}
			return importOne(a, cmd, in)
		},
	}
	cmd.Flags().BoolVar(&in.DryRun, "dry-run", false, "report what would happen, and change nothing")
	cmd.Flags().BoolVar(&in.Strict, "strict", false, "import nothing if anything can't be read")
	cmd.Flags().StringVar(&in.Format, "format", "", "jsonl, mcp-memory, duckdb, csv, xlsx, markdown, chat, claude-code, codex, gemini, chatgpt or claude-ai (default: worked out from PATH)")
	cmd.Flags().StringVar(&in.Encoding, "encoding", "", "the encoding of text that is not UTF-8, such as windows-1252")
	cmd.Flags().BoolVar(&in.Large, "large", false, "lift the limits of size, at about 2 GB of memory for each million nodes and edges")
	cmd.Flags().StringArrayVar(&in.BeganIn, "began-in", nil, "with --format codex, only the chats that began in this folder; may be repeated")
	addWatchFlag(a, cmd, &in)
	return cmd
}

// flagsWithoutPath are those of import's own flags that also hold for what is picked from the list.
var flagsWithoutPath = []string{"dry-run", "strict", "large"}

func refuseFlagsThatNeedPath(cmd *cobra.Command) (err error) {
	cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && !slices.Contains(flagsWithoutPath, flag.Name) {
			err = fault.Invalid("--%s needs a PATH. Name one, or drop the flag to pick from what is on this machine", flag.Name)
		}
	})
	return err
}

// checkBeganIn also makes the folders absolute, as Codex writes them. One that is gone, or is on another system, stays as it was typed.
func checkBeganIn(in *engine.ImportRequest) error {
	if len(in.BeganIn) > 0 && !strings.EqualFold(in.Format, "codex") {
		return fault.Invalid("--began-in picks among the chats of Codex, so it needs --format codex. " +
			"The other clients keep a folder for each project: name that as PATH")
	}
	for i, typed := range in.BeganIn {
		folder, err := location.Absolute(typed)
		if err != nil {
			return err
		}
		if typed != chats.UnknownFolder && disk.Exists(folder) {
			in.BeganIn[i] = folder
		}
	}
	return nil
}

func importOne(a *app, cmd *cobra.Command, in engine.ImportRequest) error {
	done := a.showProgress()
	defer done()
	call, cleanUp, err := copyIfInUse(a, cmd, in)
	defer cleanUp()
	if err != nil {
		return err
	}
	result, err := run(a, cmd, engine.Import, call)
	if err != nil {
		return err
	}
	done()
	return showResult(a, cmd, engine.Import.Traits, result, func(p *printer, out engine.Result[importer.Report]) {
		printImport(p, a.flag(), out)
	})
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
	counts := []string{fmt.Sprintf("%d merged", out.Merged)}
	if out.Updated+out.Removed > 0 {
		counts = append(counts, fmt.Sprintf("%d updated, %d removed", out.Updated, out.Removed))
	}
	if c := out.Chats; c != nil {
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
	p.line("%s %s; %s, %d skipped.\n%s", verb, addedBy(out), strings.Join(counts, ", "), out.SkippedCount, outcome)
}

func addedBy(out importer.Report) string {
	if c := out.Chats; c != nil {
		return wording.Count(c.Added, "chat") + " and " + wording.Count(c.Messages, "message")
	}
	return counted(out.Nodes, out.Edges, out.Facts)
}
