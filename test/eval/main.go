// Command eval measures how much of the evidence for LoCoMo's questions
// (Maharana et al., 2024) search puts in its top ten. It uses the built binary
// and its public tools alone.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"text/tabwriter"

	"loregraph/internal/search"
	"loregraph/test/internal/harness"
)

func main() {
	var s setup
	flag.StringVar(&s.data, "data", filepath.Join(harness.Root(), "..", "shared", "data", "recall"), "a folder of conversations, or one file")
	flag.StringVar(&s.model, "model", "", "an embedding model, such as local")
	flag.StringVar(&s.binary, "binary", "", "the program to measure; built from this checkout if absent")
	brief := flag.Bool("brief", false, "measure the default weights alone")
	flag.Parse()
	log.SetFlags(0)
	trials := []trial{{name: "all signals"}}
	if !*brief {
		trials = append(trials, signalTrials(s.model != "")...)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := s.measure(ctx, trials)
	stop()
	if err != nil {
		log.Fatal(err)
	}
	if err := printTrials(os.Stdout, trials); err != nil {
		log.Fatal(err)
	}
}

// signalTrials shows what each signal adds, by two trials: words with that
// signal alone, and all signals but that one.
func signalTrials(withModel bool) []trial {
	only := func(kept search.Signal) search.Weights {
		weights := search.Weights{}
		for _, name := range search.Signals() {
			if name != "words" && name != kept {
				weights[name] = 0
			}
		}
		return weights
	}
	on := []trial{{name: "words alone", weights: only("words")}}
	var off []trial
	for _, name := range search.Signals() {
		if name != "words" && (withModel || name != "meaning") {
			on = append(on, trial{name: "words and " + name, weights: only(name)})
			off = append(off, trial{name: "all but " + name, weights: search.Weights{name: 0}})
		}
	}
	return append(on, off...)
}

func printTrials(w io.Writer, trials []trial) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, t trial, cell func(category int, m mean) string) {
		fmt.Fprint(table, name)
		for _, category := range t.categories() {
			fmt.Fprint(table, "\t", cell(category, t.recall[category]))
		}
		fmt.Fprintln(table)
	}
	row("recall@10", trials[0], func(category int, _ mean) string { return categoryName(category) })
	row("questions", trials[0], func(_ int, m mean) string { return fmt.Sprint(m.count) })
	for _, t := range trials {
		row(t.name, t, func(_ int, m mean) string { return fmt.Sprintf("%.3f", m.value()) })
	}
	return table.Flush()
}

func categoryName(category int) string {
	if name, ok := map[int]string{overall: "all", 1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}[category]; ok {
		return name
	}
	return fmt.Sprint("category ", category)
}
