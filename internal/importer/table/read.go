// Package table reads nodes and edges from CSV files and Excel workbooks, and writes them as CSV.
package table

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
)

// CSV imports a table of nodes or of edges, or a folder of tables.
var CSV = importer.Importer{Format: "csv", Recognises: recognises, Read: read}

func recognises(job *importer.Job) bool {
	if job.Folder {
		return isFolderOfTables(job.Path)
	}
	if job.HasExtension(".txt", "") {
		h := findHeader(separations(job.Head)...)
		if h == nil || strings.ContainsAny(strings.Join(h.cells, ""), "{[") {
			return false
		}
		isUnicodeTextOfExcel := job.HasMagic(0, "\xff\xfe") && h.separator == "\t"
		return len(h.roles) > 1 || isUnicodeTextOfExcel
	}
	return tableFile.MatchString(filepath.Base(job.Path)) && strings.TrimSpace(job.Head) != ""
}

// reader collects the tables of one import in a batch.
type reader struct {
	job    *importer.Job
	batch  merge.Batch
	tables int
}

func read(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	r := &reader{job: job}
	for _, path := range filesOf(job) {
		readFile := r.readCSV
		if isWorkbook(job, path) {
			readFile = r.readWorkbook
		}
		err := readFile(ctx, path)
		if job.Folder && fault.Is(err, fault.InvalidArgument) {
			job.Report.Skip(filepath.Base(path), "%v", err)
		} else if err != nil {
			return nil, err
		}
	}
	if r.tables == 0 {
		// What was skipped, if anything, tells the cause best.
		return nil, cmp.Or(job.Report.Check(false, job.Secrets), fault.Invalid("nothing was imported from %s: %s", job.Path, noHeadings))
	}
	if path := filepath.Join(job.Path, SchemaFile); job.Folder && disk.Exists(path) {
		r.batch.Schema = merge.ReadSchema(path, job)
	}
	return r.batch.Admit(ctx, job)
}
