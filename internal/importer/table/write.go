package table

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"loregraph/internal/graph"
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
	return write(w, nodeColumns,
		g.SortedNodes(), func(n *graph.Node) []string {
			return []string{n.ID, n.Type, n.Labels, string(n.Properties), n.CreatedAt.String(), n.UpdatedAt.String(), n.ValidFrom.String(), n.ValidTo.String()}
		})
}

// WriteEdges writes a row for each edge, oldest first.
func WriteEdges(w io.Writer, g *graph.Graph) error {
	return write(w, edgeColumns,
		g.SortedEdges(), func(e *graph.Edge) []string {
			return []string{e.ID, e.Type, e.SourceID, e.TargetID, string(e.Properties), e.CreatedAt.String(), e.ValidFrom.String(), e.ValidTo.String()}
		})
}

func write[T graph.Node | graph.Edge](w io.Writer, headings []string, items []*T, cells func(*T) []string) error {
	all := [][]string{headings}
	for _, item := range items {
		row := cells(item)
		for i, cell := range row {
			row[i] = protect(cell)
		}
		all = append(all, row)
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(all); err != nil {
		return err
	}
	// Excel needs the mark to read anything but ASCII, and some other programs trip over it.
	if utf8.RuneCount(text.Bytes()) != text.Len() {
		if _, err := io.WriteString(w, "\uFEFF"); err != nil {
			return err
		}
	}
	_, err := text.WriteTo(w)
	return err
}
