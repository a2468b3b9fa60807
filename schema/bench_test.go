package schema

import (
	"fmt"
	"strings"
	"testing"
)

// repeated joins n copies of a format, each with its own number.
func repeated(format string, n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "§", fmt.Sprint(i)))
	}
	return text.String()
}

// BenchmarkPatch reads each awkward text at two sizes, of which the larger is
// near a limit. Ten times the text should cost about ten times as much.
func BenchmarkPatch(b *testing.B) {
	types := func(n int) string { return "nodes:\n" + repeated(" t§: {description: d}\n", n) }
	properties := func(n int) string {
		return "nodes:\n t:\n  description: d\n  properties:\n" + repeated("   p§: any\n", n)
	}
	migrations := func(format string, n int) string { return "migrations:\n" + repeated("- "+format+"\n", n) }
	none := func(int) string { return "nodes: {}" }
	for _, c := range []struct {
		name          string
		stored, patch func(n int) string
	}{
		{"types", none, func(n int) string { return types(20 * n) }},
		{"properties", none, func(n int) string { return properties(40 * n) }},
		{"aliases", none, func(n int) string { return "nodes: {t: {description: d, aliases: [" + repeated("a§, ", 50*n) + "]}}" }},
		{"enum", none, func(n int) string {
			return "nodes: {t: {description: d, properties: {p: {enum: [" + repeated("§, ", 50*n) + "]}}}}"
		}},
		{"anchors", none, func(n int) string {
			return "nodes:\n" + repeated(" t§: &a§ {description: d}\n u§: {<<: *a§}\n", 8*n)
		}},
		{"comments", none, func(n int) string { return "nodes:\n" + repeated("# §\n\n", 80*n) + " t: {description: d}" }},
		{"ragged comments", none, func(n int) string { return "nodes:\n" + repeated(" t§:\n  description: d # a\n   # b\n\n# c\n", 10*n) }},
		{"blocks", none, func(n int) string { return "nodes:\n" + repeated(" t§:\n  description: |\n   # d\n\n", 15*n) }},
		{"depth", none, func(n int) string { return strings.Repeat("[\n", 400*n) }},
		{"dashes", none, func(n int) string { return strings.Repeat("- ", 400*n) }},
		{"directives", none, func(n int) string { return repeated("%TAG !t§! x\n", 50*n) + "---\nnodes: {}" }},
		{"documents", none, func(n int) string { return strings.Repeat("---\n# c\n", 100*n) }},
		{"misshapen", none, func(n int) string { return "nodes:\n" + repeated(" t§: [x]\n", 50*n) }},
		{"late syntax error", none, func(n int) string { return types(20*n) + " ]" }},
		{"blank lines", none, func(n int) string { return "nodes:\n" + strings.Repeat("\n", 900*n) + " t: {description: d}" }},
		{"rename types", func(n int) string { return types(20 * n) }, func(n int) string { return migrations("rename_node: {from: t§, to: u§}", n) }},
		{"merge types", func(n int) string { return types(20 * n) }, func(n int) string { return migrations("merge_node: {from: t§, to: t1001}", n) }},
		{"rename properties", func(n int) string { return properties(40 * n) }, func(n int) string { return migrations("rename_property: {type: t, from: p§, to: q§}", n) }},
		{"remove properties", func(n int) string { return properties(40 * n) }, func(n int) string { return migrations("remove_property: {type: t, name: p§}", n) }},
	} {
		for _, n := range []int{100, 1000} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				stored, err := Parse(c.stored(n))
				if err != nil {
					b.Fatal(err)
				}
				patch := c.patch(n)
				b.ReportAllocs()
				for b.Loop() {
					_, _ = stored.Patch(patch, nil) // a refusal has a cost too
				}
			})
		}
	}
}
