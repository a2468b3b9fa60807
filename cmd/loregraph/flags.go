package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"loregraph/internal/args"
	"loregraph/internal/engine"
	"loregraph/internal/rawjson"
)

// whenFlags say which time a read is about.
type whenFlags struct {
	validAt, knownAt string
	includeObsolete  bool
}

func (w *whenFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&w.validAt, "valid-at", "", "show what was true at this date")
	cmd.Flags().StringVar(&w.knownAt, "known-at", "", "show what the memory held at this time")
	cmd.Flags().BoolVar(&w.includeObsolete, "include-obsolete", false, "also show what is no longer true")
}

func (w whenFlags) parse() (engine.When, error) {
	when := engine.When{IncludeObsolete: w.includeObsolete}
	err := cmp.Or(readFlag("valid_at", w.validAt, &when.ValidAt), readFlag("known_at", w.knownAt, &when.KnownAt))
	return when, err
}

// readFlag reads a flag's text as a tool would read the argument of that name.
// It runs after cobra has read all flags, so that a failure heeds --json.
func readFlag[T any](argument, text string, into *T) error {
	if text == "" {
		return nil
	}
	return args.Read(argument, rawjson.String(text), into)
}
