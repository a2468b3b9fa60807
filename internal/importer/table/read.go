// Package table reads and writes nodes and edges as CSV.
package table

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
)

// The files of an export.
const (
	NodesFile  = "nodes.csv"
	EdgesFile  = "edges.csv"
	SchemaFile = "schema.yaml"
)

// CSV imports a table of nodes or of edges, or a folder with one of each.
var CSV = importer.Importer{Format: "csv", Recognises: recognises, Read: read}

func recognises(job *importer.Job) bool {
	switch {
	case job.Folder:
		entries, _ := os.ReadDir(job.Path) // a folder that can't be read has no tables either
		for _, entry := range entries {
			if strings.EqualFold(filepath.Ext(entry.Name()), ".md") && !strings.EqualFold(entry.Name(), "README.md") {
				return false
			}
		}
		return len(filesOf(job)) > 0
	case job.HasExtension(".csv", ".tsv", ".tab"):
		return strings.TrimSpace(job.Head) != ""
	case job.HasExtension(".txt", ""):
		h := findHeader(job.Head)
		return h != nil && len(h.columns) > 1 && !strings.ContainsAny(strings.Join(h.cells, ""), "{[")
	}
	return false
}

func filesOf(job *importer.Job) (paths []string) {
	if !job.Folder {
		return []string{job.Path}
	}
	for _, name := range []string{NodesFile, EdgesFile} {
		if path := filepath.Join(job.Path, name); disk.Exists(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func read(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	batch := &merge.Batch{}
	paths := filesOf(job)
	if len(paths) == 0 {
		return nil, fault.Invalid("%s holds neither %s nor %s. Give the path of a CSV file", job.Path, NodesFile, EdgesFile)
	}
	if job.HasMagic(0, "PK\x03\x04") || job.HasMagic(0, "\xD0\xCF\x11\xE0") {
		return nil, fault.Invalid("%s is a workbook, not CSV. Save the sheet as CSV, and import that", job.Path)
	}
	for _, path := range paths {
		text, err := job.ReadText(path)
		if err != nil {
			return nil, err
		}
		if err := readTable(ctx, path, text, job, batch); err != nil {
			return nil, err
		}
	}
	if path := filepath.Join(job.Path, SchemaFile); job.Folder && disk.Exists(path) {
		batch.Schema = merge.ReadSchema(path, job)
	}
	return batch.Admit(ctx, job)
}
