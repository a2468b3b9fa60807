package engine

import (
	"slices"

	"loregraph/internal/capture"
	"loregraph/internal/importer"
	"loregraph/internal/importer/chats"
	"loregraph/internal/importer/jsonl"
	"loregraph/internal/importer/merge"
	"loregraph/internal/importer/table"
	"loregraph/internal/importer/vault"
	"loregraph/internal/memory"
	"loregraph/internal/secrets"
)

// Import adds what a file or a folder holds, as one change.
var Import = operation(Traits{Name: memory.ImportOp, Writes: true, Operator: true}, (*call).importPath)

// importers are tried in order.
var importers = slices.Concat(
	[]importer.Importer{merge.DuckDB, jsonl.Own, table.XLSX, table.CSV, jsonl.Entities},
	chats.Importers,
	[]importer.Importer{vault.Importer}, // last, since it takes any folder
)

// importing lets one import run at a time in the process, since each counts on all the RAM that is free.
var importing = make(chan struct{}, 1)

// ImportRequest names a file or a folder by its absolute path.
type ImportRequest struct {
	Path   string `json:"path" arg:"path"`
	DryRun bool   `json:"dry_run"`
	Strict bool   `json:"strict"`
	Format string `json:"format"`
	Large  bool   `json:"large"`
	// Encoding is that of files that are not UTF-8.
	Encoding string `json:"encoding,omitempty"`
	// BeganIn and AllowEmpty are those of importer.Job.
	BeganIn    []string `json:"began_in,omitempty"`
	AllowEmpty bool     `json:"allow_empty,omitempty"`
	// Following is set by the later passes of a watch.
	Following bool `json:"following"`
	// Capture has the caller's rules, which hold for past chats too. CaptureFault says why they could not be read.
	Capture      capture.Rules `json:"capture,omitzero"`
	CaptureFault string        `json:"capture_fault,omitempty"`
}

func (c *call) importPath(req ImportRequest) (importer.Report, error) {
	select {
	case importing <- struct{}{}:
		defer func() { <-importing }()
	case <-c.ctx.Done():
		return importer.Report{}, c.ctx.Err()
	}
	job, err := importer.NewJob(req.Path, req.Encoding, c.memory, c.progress)
	if err != nil {
		return importer.Report{}, err
	}
	job.MayDiscard = req.DryRun || req.Strict
	job.Budget.Large = req.Large
	job.Following = req.Following
	job.BeganIn, job.AllowEmpty = req.BeganIn, req.AllowEmpty
	job.Zone = c.who.Zone()
	job.HomeFolder = c.who.HomeFolder
	job.Capture, job.CaptureFault = req.Capture, req.CaptureFault
	job.Secrets = c.secretFilter()
	format, err := job.Choose(c.ctx, importers, req.Format)
	if err != nil {
		return importer.Report{}, err
	}
	apply, err := format.Read(c.ctx, job)
	if err != nil {
		return importer.Report{}, err
	}
	c.warnOfSecrets(job.Secrets)
	return write(c, func(change *memory.Change) (importer.Report, error) {
		if err := apply(change); err != nil {
			return importer.Report{}, err
		}
		if err := job.Report.Check(req.Strict, c.secretFilter()); err != nil {
			return importer.Report{}, err
		}
		if req.DryRun {
			change.Discard()
		}
		c.progress("Saving", 0, 0)
		job.Report.DryRun = req.DryRun
		return withoutSecrets(*job.Report, c.secretFilter()), nil
	})
}

// withoutSecrets cleans the texts of a report, which may quote a skipped line.
func withoutSecrets(report importer.Report, filter *secrets.Filter) importer.Report {
	report.Notes = each(report.Notes, filter.Text)
	report.Skipped = each(report.Skipped, func(skip importer.Skip) importer.Skip {
		skip.Where, skip.Reason = filter.Text(skip.Where), filter.Text(skip.Reason)
		return skip
	})
	return report
}
