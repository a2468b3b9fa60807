package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"loregraph/internal/document"
	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/importer/chats"
	"loregraph/internal/importer/vault"
	"loregraph/internal/textfile"
	"loregraph/internal/wording"
)

// addWatchFlag wraps the command's RunE, which imports once.
func addWatchFlag(a *app, cmd *cobra.Command, in *engine.ImportRequest) {
	watch := cmd.Flags().Bool("watch", false, "keep running, and follow the notes as they change")
	once := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !*watch {
			return once(cmd, args)
		}
		if err := checkWatchable(cmd.Context(), in); err != nil {
			return err
		}
		in.Format = vault.Importer.Format
		w := &watching{app: a, cmd: cmd, in: in, first: func() error { return once(cmd, args) }}
		return vault.Watcher{Path: in.Path, Quiet: 300 * time.Millisecond, Rescan: time.Minute, Warn: w.warn}.Run(cmd.Context(), w.pass)
	}
}

func checkWatchable(ctx context.Context, in *engine.ImportRequest) error {
	if in.DryRun {
		return fault.Invalid("--watch stores what changes, and --dry-run stores nothing. Drop one of them")
	}
	info, err := os.Stat(in.Path)
	if err != nil {
		return textfile.Unreadable(in.Path, err)
	}
	job := &importer.Job{Path: in.Path, Folder: info.IsDir(), Report: importer.NewReport()}
	if in.Format == "" && chats.Search(ctx, job) != nil {
		return fault.Invalid("--watch follows only Markdown notes, and %s holds chats. Drop it to import them once. To keep new chats as they happen, run `loregraph install CLIENT --capture`", in.Path)
	}
	if strings.EqualFold(in.Format, vault.Importer.Format) || in.Format == "" && vault.Importer.Recognises(job) {
		return nil
	}
	return fault.Invalid("--watch follows only Markdown notes. Drop it to import %s once", in.Path)
}

// watching reports the first import in full, and later ones only if they have news.
type watching struct {
	app   *app
	cmd   *cobra.Command
	in    *engine.ImportRequest
	first func() error
	// What the last pass and the one under way have warned of, which is not said twice.
	said, saying map[string]bool
}

func (w *watching) pass() error {
	defer func() { w.said, w.saying = w.saying, nil }()
	if w.first == nil {
		return w.again()
	}
	err := w.first()
	// The folder is there, so what was not found is its first note.
	if fault.Is(err, fault.NotFound) {
		w.warn(err)
	} else if err != nil {
		return err
	}
	w.first, w.app.progress = nil, nil
	w.in.Following = true
	w.cmd.PrintErrf("Watching %s. Press Ctrl-C to stop.\n", plain(w.in.Path))
	return nil
}

// again outlasts a failed import: the folder or the memory may be back for the next.
func (w *watching) again() error {
	result, err := run(w.app, w.cmd, engine.Import, *w.in)
	if err != nil {
		w.warn(err)
		return nil
	}
	out := result.Reply
	for _, skip := range out.Skipped {
		if skip.Unreadable {
			w.warn(fmt.Errorf("%s %s", skip.Where, skip.Reason))
		} else if document.IsImportable(skip.Where) && !strings.HasPrefix(path.Base(skip.Where), ".") {
			w.warn(fmt.Errorf("%s: %s", skip.Where, skip.Reason))
		}
	}
	switch {
	case result.Change == 0:
		return nil
	case w.app.json:
		return printJSON(w.cmd, engine.Import.Traits, result)
	}
	return printFor(w.cmd, func(p *printer) {
		p.line("%s change %d: added %s and %s; %d updated, %d removed.", time.Now().Format(time.TimeOnly), result.Change,
			wording.Count(out.Nodes, "node"), wording.Count(out.Edges, "edge"), out.Updated, out.Removed)
	})
}

func (w *watching) warn(err error) {
	text := plain(err.Error())
	if !w.said[text] && w.cmd.Context().Err() == nil {
		w.cmd.PrintErrln("warning:", text)
	}
	if w.saying == nil {
		w.saying = map[string]bool{}
	}
	w.saying[text] = true
}
