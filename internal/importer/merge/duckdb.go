package merge

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/datastore"
	"loregraph/datastore/duckdb"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/textfile"
	"loregraph/schema"
)

// DuckDB imports another memory or a backup, Loregraph's or mcp-memory-graphdb's.
var DuckDB = importer.Importer{
	Format:     "duckdb",
	Recognises: func(job *importer.Job) bool { return job.HasMagic(8, "DUCK") || filepath.Ext(job.Path) == ".duckdb" },
	Read:       readMemory,
}

func readMemory(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	job.Progress("Reading", 0, 0)
	if err := measure(ctx, job); err != nil {
		return nil, err
	}
	contents, err := duckdb.ReadFile(ctx, job.Path)
	if err != nil {
		return nil, err
	}
	batch := &Batch{Foreign: contents.Schema == "", Format: datastore.Format}
	if contents.Schema == "" {
		batch.Schema = schemaBeside(job)
	} else {
		batch.Schema, err = schema.Parse(contents.Schema)
	}
	if err != nil {
		job.Report.Skip("the schema", "%v", err)
	}
	slices.SortFunc(contents.Nodes, graph.CompareNodes)
	slices.SortFunc(contents.Edges, graph.CompareEdges)
	for _, n := range contents.Nodes {
		batch.Nodes = append(batch.Nodes, Node{Node: *n, Origin: Origin{Where: "node " + fault.Quote(n.ID), Verbatim: true}})
	}
	for _, e := range contents.Edges {
		batch.Edges = append(batch.Edges, Edge{Edge: *e, Origin: Origin{Where: "edge " + fault.Quote(e.ID), Verbatim: true}})
	}
	return batch.Admit(ctx, job)
}

// measure charges the budget with all that the file holds, before any of it is loaded.
func measure(ctx context.Context, job *importer.Job) error {
	// DuckDB replays the whole log in memory when it opens the file.
	if err := job.Budget.AddFile(disk.Size(job.Path + ".wal")); err != nil {
		return err
	}
	mostRows := importer.MaxItems + 1
	if job.Budget.Large {
		mostRows = math.MaxInt32
	}
	var chargedRows, chargedBytes int
	return duckdb.MeasureFile(ctx, job.Path, mostRows, func(rows, bytes int) error {
		err := job.Budget.AddItems(rows-chargedRows, bytes-chargedBytes)
		chargedRows, chargedBytes = rows, bytes
		return err
	})
}

// schemaBeside reads the schema that mcp-memory-graphdb keeps outside its file.
func schemaBeside(job *importer.Job) *schema.Schema {
	own := strings.TrimSuffix(job.Path, filepath.Ext(job.Path)) + ".schema.yaml"
	for _, path := range []string{own, filepath.Join(filepath.Dir(job.Path), "schema.yaml")} {
		if disk.Exists(path) {
			return ReadSchema(path, job)
		}
	}
	job.Report.Note("there is no schema.yaml beside the file, so its types are declared with no properties")
	return nil
}

// ReadSchema reads as much of a schema file as can be understood, or reports why it can't.
func ReadSchema(path string, job *importer.Job) *schema.Schema {
	const longest = 4 << 20 // more than Adopt takes, in any encoding, so that it refuses a file that is cut here
	data, err := job.ReadStart(path, longest+8)
	var text string
	if err == nil {
		text, err = textfile.Decode(data, job.Encoding)
	}
	var read *schema.Schema
	if err == nil {
		read, err = schema.Adopt(text)
	}
	if err != nil {
		job.Report.Skip(filepath.Base(path), "%v", err)
		return nil
	}
	return read
}
