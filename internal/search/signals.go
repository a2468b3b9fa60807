package search

import (
	"maps"
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/lists"
)

// Signal names one reason for a node to rank high.
type Signal = string

// Weights overrides the default weights of signals. Zero turns a signal off.
type Weights map[Signal]float64

// signal is a place in signalTable.
type signal int

// The signals up to meaning are evidence, which adds up. The rest are boosts:
// each multiplies the sum by 1 + weight × strength. docs/search.md tells when each counts.
const (
	byWords signal = iota
	bySynonyms
	byLabels
	byAbout
	byKind
	byReplaced
	bySpread
	bySession
	byExchange
	byNearby
	byMeaning
	bySpeaker
	bySubject
	bySelf
	byDate // evidence too
	byWhen
	bySubstance
	byContext
	byProject
	byCurrent
	byRecency
	byUse
	byExact // added last, on top of the best score
	signalCount
)

// perSignal holds one number for each signal.
type perSignal [signalCount]float64

func (p *perSignal) sum() (total float64) {
	for _, part := range p {
		total += part
	}
	return total
}

type signalRow struct {
	name   Signal
	weight float64 // by default
}

var signalTable = [signalCount]signalRow{
	byWords:     {"words", 1},
	bySynonyms:  {"synonyms", 0.6},
	byLabels:    {"labels", 0.5},
	byAbout:     {"about", 1.5},
	byKind:      {"kind", 2},
	byReplaced:  {"replaced", 0.8},
	bySpread:    {"spread", 0.35},
	bySession:   {"session", 0.25},
	byExchange:  {"exchange", 1},
	byNearby:    {"nearby", 0.2},
	byMeaning:   {"meaning", 0.75},
	bySpeaker:   {"speaker", 2.4},
	bySubject:   {"subject", 0.8},
	bySelf:      {"self", 0.5},
	byDate:      {"date", 2},
	byWhen:      {"when", 0.5},
	bySubstance: {"substance", 1.5},
	byContext:   {"context", 0.5},
	byProject:   {"project", 2},
	byCurrent:   {"current", 0.5},
	byRecency:   {"recency", 0.1},
	byUse:       {"use", 0.2},
	byExact:     {"exact", 1},
}

// Signals returns every signal, in the order in which they apply.
func Signals() []Signal {
	return lists.Map(signalTable[:], func(row signalRow) Signal { return row.name })
}

func (w Weights) resolve() (resolved perSignal, err error) {
	const heaviest = 100
	for i, row := range signalTable {
		resolved[i] = row.weight
	}
	for _, name := range slices.Sorted(maps.Keys(w)) {
		i := slices.Index(Signals(), name)
		if i < 0 {
			return resolved, fault.Invalid("weights has no signal %s.%s", fault.Quote(name), fault.SuggestClose(name, Signals()))
		}
		resolved[i] = w[name]
		if inRange := w[name] >= 0 && w[name] <= heaviest; !inRange {
			return resolved, fault.Invalid("the weight of %q is %v; give a number from 0 (off) to %d", name, w[name], heaviest)
		}
	}
	return resolved, nil
}
