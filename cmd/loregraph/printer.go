package main

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"loregraph/internal/engine"
	"loregraph/internal/wording"
)

// printer writes for people. Tabs in a format line up as columns.
type printer struct{ out *tabwriter.Writer }

func printFor(cmd *cobra.Command, write func(*printer)) error {
	p := &printer{tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)}
	write(p)
	return p.out.Flush()
}

// line prints one line. Strings among the arguments are stored text, and are made plain.
func (p *printer) line(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = plain(text)
		}
	}
	_, _ = fmt.Fprintf(p.out, format+"\n", args...) // Flush reports it
}

// text prints a document as it is.
func (p *printer) text(document string) { _, _ = p.out.Write([]byte(document)) }

// plain keeps stored text from steering the terminal or breaking a column.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// counted is how every command says how much there is. A fact and its edges
// to its subjects count only as a fact.
func counted(nodes, edges, facts int) string {
	return wording.Count(nodes, "node") + ", " + wording.Count(edges, "edge") + " and " + wording.Count(facts, "fact")
}

func sizeInWords(s engine.Size) string { return counted(s.Nodes-s.Facts, s.Edges-s.FactEdges, s.Facts) }

// columns lines up rows at their tabs, so that other lines can be printed between them.
func columns(rows []string) []string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(rows, "\n")) // a Builder never fails
	_ = table.Flush()
	return strings.Split(text.String(), "\n")[:len(rows)]
}

func fileSize(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%d KB", (bytes+999)/1000)
	}
	return megabytes(bytes)
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }
