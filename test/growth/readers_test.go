package growth

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/internal/caller"
	"loregraph/test/internal/inprocess"
)

// readerCase is a file of a start, n repeats of a unit, and an end. An N in the unit is the number of the repeat.
type readerCase struct {
	name, extension  string
	n                int
	start, unit, end string
}

var documentCases = []readerCase{
	{"nested lists", ".md", 50_000, "", "- ", "a"},
	{"nested quotes", ".md", 50_000, "", "> ", "a"},
	{"list items", ".md", 20_000, "", "- a\n", ""},
	{"blank lines in a deep list", ".md", 10_000, strings.Repeat("- ", 40) + "a", "\n", ""},
	{"emphasis", ".md", 20_000, "", "*a_ b\n", ""},
	{"open brackets", ".md", 100_000, "", "[", ""},
	{"open links", ".md", 30_000, "", "[a](", ""},
	{"undefined references", ".md", 20_000, "", "[aN]\n", "\n[b]: c"},
	{"definitions", ".md", 10_000, "", "[aN]: b\n", ""},
	{"backticks", ".md", 30_000, "", "\\``", ""},
	{"open tags", ".md", 20_000, "a", "<a b='", ""},
	{"open comments", ".md", 30_000, "a", "<!--", ""},
	{"entities", ".md", 30_000, "", "&#N", ""},
	{"table", ".md", 20_000, "|a|b|\n|-|-|\n", "|a|b|\n", ""},
	{"links", ".md", 5000, "", "[[aN]] ", ""},
	{"tags", ".md", 5000, "", "#aN ", ""},
	{"headings", ".md", 10_000, "", "# hN\n", ""},
	{"equal headings", ".md", 400, "", "# h\n", ""},
	{"huge heading", ".md", 20_000, "# ", "word ", "\ntext"},
	{"front matter keys", ".md", 190, "---\n", "kN: a\n", "---\na"},
	{"front matter aliases", ".md", 190, "---\n", "kN: [&a [x,x,x,x], &b [*a,*a,*a,*a], [*b,*b,*b,*b]]\n", "---\na"},
	{"front matter depth", ".md", 10_000, "---\na: ", "[", "\n---\na"},
	{"nested HTML", ".html", 30_000, "", "<div>", "a"},
	{"HTML headings", ".html", 10_000, "", "<h2>N</h2>", ""},
}

var dataCases = []readerCase{
	{"rows", ".csv", 3000, "name,note\n", "N,a\n", ""},
	{"columns", ".csv", 1600, "name", ",hN", "\na"},
	{"wide row", ".csv", 100_000, "name\nb\n", "a,", ""},
	{"rows that run on", ".csv", 20_000, "name,note\nb,c\n", `a","a` + "\n", ""},
	{"types", ".csv", 500, "name,type\n", "N,tN\n", ""},
	{"lines", ".jsonl", 2000, "", `{"type":"entity","name":"N","entityType":"a"}` + "\n", ""},
	{"observations", ".jsonl", 1000, `{"type":"entity","name":"a","observations":[`, `"N",`, `"a"]}`},
	{"keys", ".jsonl", 5000, `{"type":"entity","name":"a"`, `,"kN":1`, `}`},
	{"open objects", ".jsonl", 20_000, `{"type":"entity","name":"a"}` + "\n", `{"a":` + "\n", ""},
}

func (c readerCase) write(b *testing.B, n int) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(c.unit, "N", fmt.Sprintf("%06d", i)))
	}
	path := filepath.Join(b.TempDir(), "input"+c.extension)
	if err := os.WriteFile(path, []byte(c.start+text.String()+c.end), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

// readerCost is what reading has taken so far.
type readerCost struct {
	time      time.Duration
	allocated uint64
}

// add lets a tool read the file into a new memory, and returns the code of its error, if any.
func (cost *readerCost) add(b *testing.B, tool, path string) string {
	m := inprocess.Open(b)
	arguments, _ := json.Marshal(map[string]string{"path": path}) // strings always encode
	who := caller.Caller{Connection: "bench", AllowedFolders: []string{filepath.Dir(path)}}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	reply := m.Call(b.Context(), who, tool, string(arguments))
	cost.time += time.Since(start)
	runtime.ReadMemStats(&after)
	cost.allocated += after.TotalAlloc - before.TotalAlloc
	return gjson.Get(reply.Text, "error.code").Str
}

// compareReads reports how many times the cost of the small file the large one has.
func compareReads(b *testing.B, tool, small, large, wantCode string) {
	var once, tenfold readerCost
	for b.Loop() {
		codes := [2]string{once.add(b, tool, small), tenfold.add(b, tool, large)}
		if codes != [2]string{wantCode, wantCode} {
			b.Fatalf("the errors are %q, want %q", codes, wantCode)
		}
	}
	b.ReportMetric(float64(tenfold.time)/float64(once.time), "time-ratio")
	b.ReportMetric(float64(tenfold.allocated)/float64(once.allocated), "alloc-ratio")
	b.ReportMetric(float64(tenfold.allocated)/float64(b.N)/1e6, "MB-at-10n")
}

// BenchmarkReaders reads each case at n and at 10n. A ratio of about 10 or less means linear growth.
func BenchmarkReaders(b *testing.B) {
	run := func(tool string, cases []readerCase) {
		for _, c := range cases {
			b.Run(tool+"/"+c.name, func(b *testing.B) {
				compareReads(b, tool, c.write(b, c.n), c.write(b, 10*c.n), "")
			})
		}
	}
	run("ingest_document", documentCases)
	run("import", slices.DeleteFunc(slices.Clone(documentCases), func(c readerCase) bool { return c.extension != ".md" }))
	run("import", dataCases)

	b.Run("import/past the limit", func(b *testing.B) {
		sparse := func(size int64) string {
			path := dataCases[0].write(b, 1)
			if err := os.Truncate(path, size); err != nil {
				b.Fatal(err)
			}
			return path
		}
		compareReads(b, "import", sparse(400e6), sparse(4000e6), "too_large")
	})
}
