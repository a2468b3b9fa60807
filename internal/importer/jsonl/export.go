package jsonl

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/importer"
	"loregraph/internal/importer/merge"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/schema"
)

// version rises when an older reader would lose or misread something.
const version = 2

// The kinds of line.
const (
	headerKind = "loregraph"
	nodeKind   = "node"
	edgeKind   = "edge"
)

// header is the first line. Its counts show when a file has been cut.
type header struct {
	Kind    string `json:"kind"`
	Version int    `json:"version"`
	Nodes   int    `json:"nodes"`
	Edges   int    `json:"edges"`
	Schema  string `json:"schema"`
}

type nodeLine struct {
	Kind string `json:"kind"`
	graph.Node
}

type edgeLine struct {
	Kind string `json:"kind"`
	graph.Edge
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// Write writes the schema and every row. The same state always gives the same bytes.
func Write(w io.Writer, s *memory.State) error {
	out := newEncoder(w)
	if err := out.Encode(header{headerKind, version, s.Graph.NodeCount(), s.Graph.EdgeCount(), s.Schema.YAML()}); err != nil {
		return err
	}
	for _, n := range s.Graph.SortedNodes() {
		if err := out.Encode(nodeLine{nodeKind, *n}); err != nil {
			return err
		}
	}
	for _, e := range s.Graph.SortedEdges() {
		if err := out.Encode(edgeLine{edgeKind, *e}); err != nil {
			return err
		}
	}
	return nil
}

// Own imports what Write wrote.
var Own = importer.Importer{
	Format: "jsonl",
	Recognises: func(job *importer.Job) bool {
		// A large schema takes the header past the end of Head.
		return strings.HasPrefix(job.Head, `{"kind":"`+headerKind+`"`) || !job.HasExtension(proseExtensions...) && anyObject(job.Head, isExportLine)
	},
	Read: readExport,
}

func kindOf(o rawjson.Object) string { return strings.ToLower(strings.TrimSpace(o.Get("kind").Text())) }

func isExportLine(o rawjson.Object) bool {
	kind := kindOf(o)
	return kind == headerKind || (kind == nodeKind || kind == edgeKind) && o.Get("properties") != "" && o.Get("created_at") != ""
}

type exportReader struct {
	merge.Batch
	headers  int
	expected int // the nodes and edges that the headers announce
}

func readExport(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	text, err := readText(ctx, job, job.Path)
	if err != nil {
		return nil, err
	}
	var reader exportReader
	bad := 0
	for r := range records(text) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if kindOf(r.Object) == headerKind && r.number("version") > version {
			return nil, fault.Invalid("%s is an export of version %d, from a newer Loregraph; this one reads version %d. Upgrade Loregraph", job.Path, r.number("version"), version)
		}
		if r.err == nil {
			r.err = reader.take(r)
		}
		if r.err != nil {
			job.Report.Skip(r.where(), "%v", r.err)
			bad++
		}
		job.Progress("Reading", r.offset, len(text))
	}
	switch found := len(reader.Nodes) + len(reader.Edges); {
	case reader.headers+found == 0:
		return nil, wrongFormat(job, "a Loregraph export")
	case reader.headers == 0:
		job.Report.Skip("line 1", "the header is missing, and with it the schema")
	case found+bad < reader.expected:
		job.Report.Skip("the end of the file", "the file is cut short: it holds %d of the %d nodes and edges that were exported", found, reader.expected)
	}
	return reader.Admit(ctx, job)
}

func (e *exportReader) take(r record) (err error) {
	if len(r.Object) > longestItem {
		return errLong
	}
	origin := merge.Origin{Where: r.where(), Verbatim: true}
	switch kindOf(r.Object) {
	case nodeKind:
		var line nodeLine
		if err := decode(r.Object, &line); err != nil {
			return err
		}
		e.Nodes = append(e.Nodes, merge.Node{Node: line.Node, Origin: origin})
	case edgeKind:
		var line edgeLine
		if err := decode(r.Object, &line); err != nil {
			return err
		}
		e.Edges = append(e.Edges, merge.Edge{Edge: line.Edge, Origin: origin})
	case headerKind:
		e.headers++
		e.expected += r.number("nodes") + r.number("edges")
		if e.headers > 1 {
			return errors.New("a second export starts here; its rows are read, but not its schema. Import each file by itself")
		}
		e.Format = r.number("version") // an export of each version holds rows of that format
		e.Schema, err = schema.Parse(r.Get("schema").Text())
	default:
		err = errors.New(`its "kind" is neither "node" nor "edge"`)
	}
	return err
}

// decode refuses a key that would otherwise be lost.
func decode[T nodeLine | edgeLine](o rawjson.Object, into *T) error {
	decoder := json.NewDecoder(strings.NewReader(string(o)))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func wrongFormat(job *importer.Job, format string) error {
	cause := "it holds no node or edge"
	if skipped := job.Report.Skipped; len(skipped) > 0 {
		cause = skipped[0].Where + ": " + skipped[0].Reason
	}
	return fault.Invalid("%s can't be read as %s, so nothing was changed (%s). Mend the file, or check the path and the format", job.Path, format, cause)
}
