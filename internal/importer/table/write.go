package table

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"loregraph/datastore/format1"
	"loregraph/internal/graph"
	"loregraph/internal/textfile"
)

// The files of an export.
const (
	NodesFile  = "nodes.csv"
	EdgesFile  = "edges.csv"
	SchemaFile = "schema.yaml"
)

var (
	nodeColumns = []string{"id", "type", "labels", "properties", "created_at", "updated_at", "valid_from", "valid_to"}
	edgeColumns = []string{"id", "type", "source_id", "target_id", "properties", "created_at", "valid_from", "valid_to"}
)

// isExport reports whether a table begins just as an export's does.
func isExport(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	headings := strings.Split(strings.TrimSpace(first), ",")
	return slices.Equal(headings, nodeColumns) || slices.Equal(headings, edgeColumns)
}

// WriteNodes writes a row for each node, oldest first.
func WriteNodes(w io.Writer, g *graph.Graph) error {
	rows := [][]string{nodeColumns}
	for _, n := range g.SortedNodes() {
		rows = append(rows, protect(n.ID, n.Type, n.Labels, string(format1.MarkedProperties(n)),
			n.CreatedAt.String(), n.UpdatedAt.String(), n.ValidFrom.String(), n.ValidTo.String()))
	}
	return write(w, rows)
}

// WriteEdges writes a row for each edge, oldest first.
func WriteEdges(w io.Writer, g *graph.Graph) error {
	rows := [][]string{edgeColumns}
	for _, e := range g.SortedEdges() {
		rows = append(rows, protect(e.ID, e.Type, e.SourceID, e.TargetID, string(e.Properties),
			e.CreatedAt.String(), e.ValidFrom.String(), e.ValidTo.String()))
	}
	return write(w, rows)
}

func write(w io.Writer, rows [][]string) error {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	// Excel needs a byte order mark to read anything but ASCII. Some other programs fail on one.
	if utf8.RuneCount(text.Bytes()) != text.Len() {
		if _, err := io.WriteString(w, textfile.Mark); err != nil {
			return err
		}
	}
	_, err := text.WriteTo(w)
	return err
}
