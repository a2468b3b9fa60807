package dream

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
	"loregraph/internal/usage"
	"loregraph/schema"
)

// Decay says how fast unused nodes fade.
type Decay struct {
	Rates     map[string]float64 `json:"rates" doc:"Per day, by kind"`
	ColdBelow float64            `json:"cold_below"`
}

var defaultDecay = Decay{
	Rates:     map[string]float64{"event": 0.05, "task": 0.03, "knowledge": 0.02, "fact": 0.01, "preference": 0.005, "entity": 0.001},
	ColdBelow: 0.1,
}

// with returns d with some rates, and perhaps the threshold, replaced.
func (d Decay) with(rates map[string]float64, coldBelow *float64) (Decay, error) {
	d.Rates = maps.Clone(d.Rates)
	kinds := slices.Sorted(maps.Keys(d.Rates))
	for _, name := range slices.Sorted(maps.Keys(rates)) {
		kind, rate := strings.ToLower(strings.TrimSpace(name)), rates[name]
		if !slices.Contains(kinds, kind) {
			return d, fault.Invalid("there is no kind %s to decay.%s The kinds are %s", fault.Quote(name), fault.SuggestClose(name, kinds), strings.Join(kinds, ", "))
		}
		if rate < 0 {
			return d, fault.ForPerson(fault.Invalid("the rate of %s is %v. Give 0 for no decay, or more", kind, rate),
				"A rate can't be below zero.")
		}
		d.Rates[kind] = rate
	}
	d.ColdBelow = *cmp.Or(coldBelow, &d.ColdBelow)
	return d, nil
}

// kindOf returns which rate applies to a node: that of its kind, else of what its type means.
func kindOf(s *schema.Schema, n *graph.Node) string {
	if kind := strings.ToLower(n.Text("kind")); defaultDecay.Rates[kind] > 0 {
		return kind
	}
	for _, meaning := range s.Meanings(schema.Node, n.Type) {
		if defaultDecay.Rates[string(meaning)] > 0 {
			return string(meaning)
		}
	}
	switch n.Type {
	case graph.Fact:
		return "fact"
	case graph.Document, graph.Passage:
		return "knowledge"
	}
	return "entity"
}

// isEvent reports whether a node is an event or a task. Two of those with the same words may still be different.
func (s *checker) isEvent(n *graph.Node) bool {
	kind := kindOf(s.state.Schema, n)
	return kind == "event" || kind == "task"
}

// Strengths computes how strong nodes are at one time. That does not count as a use of them.
type Strengths struct {
	Decay
	use    *usage.Counts
	now    moment.Time
	schema *schema.Schema
}

func (g Strengths) lastUsed(n *graph.Node) moment.Time {
	_, used := g.use.Use(n.ID)
	return max(n.CreatedAt, n.UpdatedAt, used)
}

// fadesFrom returns when a node begins to fade. An event does not before it is over, nor a task before it is due.
func (g Strengths) fadesFrom(n *graph.Node) moment.Time {
	switch n.Kind() {
	case graph.Event:
		return max(g.lastUsed(n), n.ValidFrom, n.ValidTo)
	case graph.Task:
		return max(g.lastUsed(n), n.Due())
	}
	return g.lastUsed(n)
}

func (g Strengths) rate(n *graph.Node) float64 {
	if n.ID == graph.BootstrapID || n.HasLabel(graph.Pinned) || n.IsChatOrMessage() {
		return 0
	}
	return g.Rates[kindOf(g.schema, n)]
}

const day = 24 * time.Hour

// Strength is 1 for a node that was just written or read, and falls towards 0.
func (g Strengths) Strength(n *graph.Node) float64 {
	idle := max(0, g.now.Std().Sub(g.fadesFrom(n).Std()))
	return math.Exp(-g.rate(n) * float64(idle) / float64(day))
}

// coldFrom returns when a node turns cold if it is left alone, or a time far off.
func (g Strengths) coldFrom(n *graph.Node) moment.Time {
	const far = 200 * 365
	days := float64(far)
	if rate := g.rate(n); rate > 0 {
		days = min(far, -math.Log(g.ColdBelow)/rate)
	}
	return g.fadesFrom(n).Add(time.Duration(days * float64(day)))
}
