package tools

import (
	"path/filepath"

	"loregraph/internal/importer"
	"loregraph/internal/importer/jsonl"
	"loregraph/internal/importer/merge"
	"loregraph/internal/importer/table"
	"loregraph/internal/importer/vault"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// importers are tried in order.
var importers = []importer.Importer{merge.DuckDB, jsonl.Own, table.CSV, jsonl.Entities, vault.Importer}

func init() { register(Tool{Name: "import", set: operatorSet, Writes: true, run: runImport}) }

type importInput struct {
	Path   string `json:"path" arg:"required"`
	DryRun bool   `json:"dry_run"`
	Strict bool   `json:"strict"`
	Format string `json:"format"`
	Large  bool   `json:"large"`
	// Following is set by the later passes of a watch.
	Following bool `json:"following"`
}

// importing lets one import run at a time in the process, since each counts on all the memory that is free.
var importing = make(chan struct{}, 1)

func runImport(e *env, arguments rawjson.Value) (text string, err error) {
	in, err := decode[importInput](arguments)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(in.Path) {
		in.Path = filepath.Join(e.call.WorkingFolder, in.Path)
	}
	select {
	case importing <- struct{}{}:
		defer func() { <-importing }()
	case <-e.ctx.Done():
		return "", e.ctx.Err()
	}
	job, err := importer.NewJob(in.Path, e.memory, e.progress)
	if err != nil {
		return "", err
	}
	job.MayDiscard = in.DryRun || in.Strict
	job.Budget.Large = in.Large
	job.Following = in.Following
	job.Secrets = e.secretFilter()
	importer, err := job.Choose(importers, in.Format)
	if err != nil {
		return "", err
	}
	apply, err := importer.Read(e.ctx, job)
	if err != nil {
		return "", err
	}
	e.warnOfSecrets(job.Secrets)
	err = e.memory.Update(e.ctx, e.call.Caller, "import", func(c *memory.Change) error {
		if err := apply(c); err != nil {
			return err
		}
		if err := job.Report.Complete(); in.Strict && err != nil {
			return err
		}
		if job.Report.DryRun = in.DryRun; in.DryRun {
			c.Discard()
		}
		// No model reads this reply, so it is not cut to fit one.
		body, err := rawjson.Marshal(job.Report)
		if err != nil {
			return err
		}
		body = e.secretFilter().JSON(body) // the reason for a skipped line may quote it
		text = assemble(body, envelope{Change: c.Seq(), Warnings: firstWarnings(append(e.warnings, c.Warnings()...))})
		c.SetReply(text)
		e.progress("Saving", 0, 0)
		return nil
	})
	return text, err
}
