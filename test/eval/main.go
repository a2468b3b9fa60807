// Command eval measures how well a memory answers questions, on every data set
// together. It uses the built binary and its public tools alone.
// docs/recall.md describes the sets and the methods.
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
	"strings"

	"loregraph/test/internal/harness"
)

type options struct {
	setup
	data   string
	sets   []string
	extra  []trial
	brief  bool
	misses bool
	hooks  bool
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "", "the program to measure; built from this checkout if absent")
	flag.StringVar(&o.model, "model", "", "an embedding model, such as local")
	flag.StringVar(&o.keep, "keep", "", "a `folder` that keeps the memories and their vectors for the next run; empty it when the way of storing changes")
	flag.StringVar(&o.data, "data", filepath.Join(harness.Root(), "..", "shared", "data"), "the `folder` of the sets that are not part of the project")
	flag.BoolVar(&o.brief, "brief", false, "leave out the trials of single signals")
	flag.BoolVar(&o.misses, "misses", false, "print each question that the default weights miss")
	flag.BoolVar(&o.hooks, "hooks", false, "measure the briefing and the reminders, on the everyday sets")
	flag.Func("sets", "a `list` of groups (everyday, chat, beam, beam-chats, locomo), sets (coding) or paths, with commas; all if absent", func(list string) error {
		o.sets = append(o.sets, strings.Split(list, ",")...)
		return nil
	})
	flag.Func("weights", "a further trial, as a `list` such as words=1,meaning=0.5; repeat it for more", func(list string) error {
		t, err := parseTrial(list)
		o.extra = append(o.extra, t)
		return err
	})
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q; -sets chooses what to measure", flag.Arg(0))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Stdout, o)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer, o options) error {
	sets, err := chooseSets(o.data, o.sets)
	if err != nil {
		return err
	}
	if o.hooks {
		all, err := o.measureHooks(ctx, sets)
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(w, reportHooks(all))
		return err
	}
	trials := []trial{defaultTrial}
	if !o.brief {
		trials = append(trials, signalTrials(o.model != "")...)
	}
	trials = append(trials, o.extra...)
	results, err := o.measure(ctx, sets, trials)
	if err != nil {
		return err
	}
	if o.misses {
		fmt.Fprint(w, listMisses(results[0].answers))
	}
	_, err = fmt.Fprint(w, report(results))
	return err
}
