// Command bench runs the same work against memory servers over real stdio, and
// prints a table of what it took. docs/speed.md describes the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/test/internal/harness"
)

// options are the limits of a run.
type options struct {
	perCall  time.Duration // how long to keep sampling one kind of call
	loadTime time.Duration
	dir      string
	loadOnly bool
}

func main() {
	log.SetFlags(0)
	var o options
	var contenders []contender
	sizes := flag.String("sizes", "1000,10000,100000,1000000", "numbers of nodes; others than Loregraph stop at 100,000")
	rivals := flag.Bool("rivals", true, "also run mcp-server-memory and basic-memory, from the PATH")
	chart := flag.String("chart", "", "write a chart, as SVG, to this file")
	flag.DurationVar(&o.perCall, "time", 2*time.Second, "how long to sample each kind of call")
	flag.DurationVar(&o.loadTime, "load-time", 10*time.Minute, "give up on a server that takes longer to load")
	flag.StringVar(&o.dir, "dir", filepath.Join(os.TempDir(), "loregraph-bench"), "where the servers' data is kept until it has been timed")
	flag.BoolVar(&o.loadOnly, "load-only", false, "only load the data, so that a later run on a quiet machine can time it")
	flag.Func("server", `another server, as "NAME=COMMAND LINE"; {dir} stands for an empty folder`, func(text string) error {
		c, err := otherServer(text)
		contenders = append(contenders, c)
		return err
	})
	flag.Parse()
	binary, err := harness.Build()
	if err != nil {
		log.Fatal(err)
	}
	if *rivals {
		contenders = append([]contender{officialServer, basicMemory}, contenders...)
	}
	results, err := runAll(append([]contender{loregraph(binary)}, contenders...), *sizes, o)
	if err != nil {
		log.Fatal(err)
	}
	if !o.loadOnly {
		fmt.Print(table(results))
	}
	if *chart != "" && !o.loadOnly {
		if err := os.WriteFile(*chart, []byte(drawChart(results)), 0o644); err != nil {
			log.Fatal(err)
		}
	}
	if slices.ContainsFunc(results, func(r result) bool { return r.failure != "" }) {
		log.Fatal("not every server could be measured at every size")
	}
}

func runAll(contenders []contender, sizes string, o options) (results []result, err error) {
	const largestForOthers = 100_000
	gaveUp := map[string]bool{}
	for text := range strings.SplitSeq(sizes, ",") {
		size, err := strconv.Atoi(text)
		if err != nil || size < 10 {
			return nil, fmt.Errorf("-sizes takes numbers of 10 or more, not %q", text)
		}
		for i, c := range contenders {
			if i > 0 && size > largestForOthers {
				continue
			}
			r := result{server: c.name, size: size, failure: "not tried, as a smaller size failed"}
			if !gaveUp[c.name] {
				log.Printf("%s, %d nodes", c.name, size)
				r = measure(c, corpus{size}, o)
			}
			if r.failure != "" {
				log.Print(r.failure)
				gaveUp[c.name] = true
			}
			results = append(results, r)
		}
	}
	return results, nil
}
