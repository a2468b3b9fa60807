// Package outdated finds the facts that a newer one may replace, such as "The car is a Skoda"
// after "Sold the Skoda and bought a Kia". It needs no model, and only suggests: nothing is ended.
//
// A few candidates are drawn from the facts that share words or subjects with the new one
// (candidates.go), and each pair is then judged (rule.go).
package outdated

import (
	"cmp"
	"slices"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
	"loregraph/internal/project"
	"loregraph/internal/search"
)

// Match is a fact that a newer one may replace or, if it is a task, finish.
type Match struct {
	Fact  *graph.Node
	Score float64 // from 0 to 1
	// Doubtful marks a project's fact that has the key of a newer one of no project. Only
	// the caller knows whether that was meant to replace it.
	Doubtful bool
}

// Finder serves one change or one scan. It is not safe for concurrent use.
type Finder struct {
	graph project.Graph
	state *memory.State
	index *search.Index // of state; nil if every fact comes through Add
	now   moment.Time
	zone  *time.Location

	words     map[string]*word // by root
	bySubject map[string]*holders
	theUser   []*word // how agents name the user, who often has no node
	adverbs   []*word // they may stand between a name and "moved"
	// size is the number of nodes among which a word is rare or common.
	size, logSize float64

	// Each node that has been met has a place, so that counting votes needs no map.
	places map[*graph.Node]place
	nodes  []*graph.Node
	votes  []float32 // by place; all zero between searches
	voted  []place

	// These spare work that would be done again.
	facts    map[*graph.Node]*fact
	names    map[*graph.Node][]*word
	projects map[*graph.Node]*graph.Node // by subject
}

// InChange returns a Finder of the facts that were stored before a change. index is that of its base.
func InChange(c *memory.Change, index *search.Index, zone *time.Location) *Finder {
	f := newFinder(c, c.Base().WithoutChats(), index, c.Now(), zone)
	var ahead []*graph.Node // the index does not have these yet
	for _, n := range c.Ahead() {
		if Stands(n, f.now) {
			ahead = append(ahead, n)
		}
	}
	slices.SortFunc(ahead, graph.CompareNodes)
	for _, n := range ahead {
		f.Add(n)
	}
	return f
}

// InState returns a Finder that knows none of a state's facts until they are added. It reads dates in UTC.
func InState(state *memory.State, now moment.Time) *Finder {
	return newFinder(project.StoredGraph{Graph: state.Graph}, state, nil, now, time.UTC)
}

func newFinder(g project.Graph, state *memory.State, index *search.Index, now moment.Time, zone *time.Location) *Finder {
	const unseen = 30 // a small memory is taken as a part of a larger one, in which its words are still rare
	f := &Finder{
		graph: g, state: state, index: index, now: now, zone: zone,
		words: map[string]*word{}, bySubject: map[string]*holders{},
		places: map[*graph.Node]place{}, facts: map[*graph.Node]*fact{}, names: map[*graph.Node][]*word{},
		projects: map[*graph.Node]*graph.Node{},
	}
	f.theUser = f.wordsOf("user")
	f.adverbs = f.wordsOf("just, recently, finally, already, also, permanently, temporarily")
	f.grow(unseen)
	if index != nil {
		f.grow(index.Size())
	}
	return f
}

// Add makes a fact one that later facts may replace.
func (f *Finder) Add(n *graph.Node) {
	p, read := f.placeOf(n), f.read(n)
	for _, c := range f.cluesOf(read.all, read.subjects) {
		c.added = append(c.added, p)
	}
	f.grow(1)
}

// ReplacedBy returns the few standing facts that a newer one may replace, the likeliest
// first, and then the tasks that it may finish. Call it before that fact is added.
func (f *Finder) ReplacedBy(n *graph.Node) []Match {
	if !Stands(n, f.now) {
		return nil // it tells of the past
	}
	newer := f.read(n)
	// "Sold the Skoda" may both replace a fact and finish a task, so neither may crowd out the other.
	var facts, tasks []judged
	for _, candidate := range f.Candidates(n) {
		old := f.read(candidate)
		p := pair{f, old, newer}
		switch points := p.points(); {
		case points < leastPoints:
		case old.kind == graph.Task:
			tasks = append(tasks, judged{old, points, p.lacksProject()})
		default:
			facts = append(facts, judged{old, points, p.lacksProject()})
		}
	}
	return append(likeliest(facts), likeliest(tasks)...)
}

type judged struct {
	*fact
	points   float64
	doubtful bool
}

// likeliest returns the facts that come close to the best. If those are many, it marks them as a series and returns none.
func likeliest(found []judged) []Match {
	const margin, most = 1.5, 3
	slices.SortStableFunc(found, func(a, b judged) int { return cmp.Compare(b.points, a.points) })
	best := lists.Filter(found, func(j judged) bool { return j.points >= found[0].points-margin })
	if len(best) > most {
		for _, j := range best {
			j.inSeries = true
		}
		return nil
	}
	return lists.Map(best, func(j judged) Match { return Match{j.Node, scoreOf(j.points), j.doubtful} })
}

// InSeries reports whether a fact has turned out to be one of many that are alike, such as the
// lines of a log. Its first few lines look as if each replaced the one before.
func (f *Finder) InSeries(n *graph.Node) bool { return f.read(n).inSeries }
