package search

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

type usage map[string]struct {
	count int
	last  moment.Time
}

func (u usage) Use(id string) (int, moment.Time) { return u[id].count, u[id].last }

func (u usage) LastUses(visit func(string, moment.Time)) {
	for id, use := range u {
		visit(id, use.last)
	}
}

func daysAgo(days int) moment.Time { return present.Add(time.Duration(-days) * 24 * time.Hour) }

// In each case the signal alone puts "a" above "b".
func TestEachSignalDecides(t *testing.T) {
	pair := func(a, b string) func(*fixture) {
		return func(f *fixture) {
			f.fact("a", a, "", 0)
			f.fact("b", b, "", 0)
		}
	}
	twins := pair("green tea", "green tea")
	linked := func(edgeType, text string) func(*fixture) {
		return func(f *fixture) {
			twins(f)
			f.node("ana", "person", "name", "Ana Ruiz", "note", text)
			f.link("a", edgeType, "ana")
		}
	}
	cases := map[Signal]struct {
		query Query
		fill  func(*fixture)
	}{
		"words": {Query{Text: "green tea"}, pair("tea leaves, long and green", "black tea")},
		"synonyms": {Query{Text: "which movie was that", Weights: Weights{"recency": 0}}, func(f *fixture) {
			pair("film", "movie"+strings.Repeat(" filler", 30))(f)
		}},
		"about": {Query{Text: "tea Ruiz", Weights: Weights{"subject": 0}}, linked(graph.About, "")},
		"kind": {Query{Text: "tea to do list"}, func(f *fixture) {
			f.put(graph.Node{ID: "a", Type: graph.Fact, Properties: properties("text", "tea", "kind", "task")})
			f.fact("b", "tea", "", 0)
		}},
		"replaced": {Query{Text: "tea", ForAnswer: true}, func(f *fixture) {
			f.put(graph.Node{ID: "old", Type: graph.Fact, Validity: graph.Validity{ValidTo: daysAgo(1)}, Properties: properties("text", "tea")})
			pair("coffee", "tea"+strings.Repeat(" filler", 30))(f)
			f.link("a", graph.Supersedes, "old")
		}},
		"self": {Query{Text: "my tea", User: "ana", Weights: Weights{"about": 0}}, func(f *fixture) {
			linked(graph.About, "")(f)
			f.put(graph.Node{ID: "ana", Type: "person", Labels: graph.Me})
			f.node("bo", "person")
			f.link("b", graph.About, "bo")
		}},
		"project": {Query{Text: "tea", InUnknownProject: true, IsProject: func(n *graph.Node) bool { return n.ID == "shop" }}, func(f *fixture) {
			twins(f)
			f.node("shop", "project")
			f.link("b", graph.StoredIn, "shop")
		}},
		"current": {Query{Text: "tea"}, func(f *fixture) {
			f.fact("a", "tea", "", 0)
			f.put(graph.Node{ID: "b", Type: graph.Fact, Validity: graph.Validity{ValidTo: present}, Properties: properties("text", "tea")})
			f.allTimes = true
		}},
		"labels": {Query{Text: "tea"}, func(f *fixture) {
			f.put(graph.Node{ID: "a", Type: "note", Labels: "tea", Properties: properties("content", "cup")})
			f.node("b", "note", "content", "tea")
		}},
		"spread": {Query{Text: "favourite film"}, func(f *fixture) {
			f.fact("q", "Your favourite film?", "s", 0)
			f.fact("a", "Alien", "s", 0)
			f.fact("b", "film"+strings.Repeat(" filler", 10), "", 0)
		}},
		"session": {Query{Text: "green tea", Weights: Weights{"spread": 0}}, func(f *fixture) {
			f.fact("q", "green tea", "s", 0)
			f.fact("a", "tea", "s", 0)
			f.fact("b", "tea", "t", 0)
		}},
		"exchange": {Query{Text: "green tea"}, func(f *fixture) {
			f.say("c1", "a", "user", "Some tea")
			f.say("c1", "reply", "assistant", "Try a green one")
			f.say("c2", "b", "user", "Some tea")
		}},
		"nearby": {Query{Text: "green tea"}, func(f *fixture) {
			f.say("c1", "a", "user", "green tea in the old tin box")
			f.say("c2", "b", "user", "tea in the old green tin box")
		}},
		"speaker": {Query{Text: "tea"}, func(f *fixture) {
			f.say("c1", "a", "user", "I drink tea")
			f.say("c2", "b", "assistant", "I drink tea")
		}},
		"meaning": {Query{Text: "tea", Meaning: near(Similar{"a", 0.8}, Similar{"b", 0.3})}, twins},
		"subject": {Query{Text: "Which tea does Ana drink?", Weights: Weights{"about": 0}}, linked(graph.About, "")},
		"context": {Query{Text: "tea", Context: "ana"}, linked(graph.About, "")},
		"date": {Query{Text: "tea in March"}, func(f *fixture) {
			f.fact("a", "tea", "", daysAgo(95))
			f.fact("b", "tea", "", daysAgo(5))
		}},
		"when": {Query{Text: "When did we paint?"}, pair("painted yesterday", "painted walls")},
		"substance": {Query{Text: "what of the tea"}, func(f *fixture) {
			f.fact("a", "Tea helps the tired mind to focus, they say!", "s", 0)
			f.fact("b", "Tea!", "t", 0)
		}},
		"recency": {Query{Text: "tea"}, func(f *fixture) {
			f.node("a", "note", "content", "tea", "more", "cup pot")
			f.put(graph.Node{ID: "b", Type: "note", Labels: "archived", Properties: properties("content", "tea")})
		}},
		"use": {Query{Text: "tea", Use: usage{"a": {5, present}}}, twins},
		"exact": {Query{Text: "tea", Weights: Weights{"subject": 0}}, func(f *fixture) {
			f.node("a", "note", "name", "Tea", "content", strings.Repeat("leaves ", 50))
			f.node("b", "note", "content", "tea tea tea")
		}},
	}
	for _, signal := range Signals() {
		t.Run(signal, func(t *testing.T) {
			c, f := cases[signal], newFixture(t)
			c.fill(f)
			q := c.query
			q.Explain = true
			aWins := func() bool {
				r := f.search(q)
				checkShares(t, r)
				a, b := slices.Index(ids(r), "a"), slices.Index(ids(r), "b")
				return a >= 0 && a < b && (r.Hits[a].Signals[signal] > 0 || q.Weights[signal] == 0)
			}
			if q.Weights == nil {
				q.Weights = Weights{}
			}
			delete(q.Weights, signal)
			if !aWins() {
				t.Errorf("a does not win: %+v", f.search(q).Hits)
			}
			q.Weights[signal] = 0
			if aWins() {
				t.Error("a wins without the signal")
			}
		})
	}
}

func checkShares(t *testing.T, r Result) {
	t.Helper()
	for _, hit := range r.Hits {
		sum := 0.0
		for _, share := range hit.Signals {
			sum += share
		}
		if equal := math.Abs(sum-hit.Score) <= 1e-5*hit.Score; !equal {
			t.Errorf("%s scores %v, but its signals are %v", hit.Node.ID, hit.Score, hit.Signals)
		}
	}
}

func smallMemory(t *testing.T) *fixture {
	f := newFixture(t)
	f.node("ana", "person", "name", "Ana Ruiz")
	f.fact("colour", "Ana's favourite colour is green", "", 0, "ana")
	f.fact("before", "Lunch ran late, and the whole team then walked back through the park in heavy rain", "s", 0)
	f.fact("choice", "We decided on DuckDB as the database", "s", 0)
	f.fact("backup", "The database is backed up nightly", "", 0)
	f.fact("party", "Ana decided to host the party", "", 0, "ana")
	f.fact("kaigi", "来週は東京で会議があります", "", 0)
	return f
}

func TestOnlySessionAndMeaningEnterWithoutMatching(t *testing.T) {
	f := smallMemory(t)
	f.link("choice", "relates_to", "colour")
	r := f.search(Query{Text: "DuckDB", Context: "ana", Meaning: near(Similar{"gone", 0.9}, Similar{"backup", 0.6}, Similar{"party", 0.1})})
	if got := slices.Sorted(slices.Values(ids(r))); !slices.Equal(got, []string{"backup", "before", "choice"}) {
		t.Errorf("got %v", got)
	}
	for _, hit := range r.Hits {
		if hit.Matched != (hit.Node.ID != "before") {
			t.Errorf("%s has Matched %v", hit.Node.ID, hit.Matched)
		}
	}
}

func TestCoverageAndUnmatchedWords(t *testing.T) {
	f := smallMemory(t)
	for question, want := range map[string]string{
		"what did we decide about the database?": "choice all", "what is Ana's favourite colour?": "colour all",
		"who is Ana?": "ana all", "uckD": "choice some", "会議はどこですか": "kaigi all",
		"what is Zorblax's favourite colour?": "colour most Zorblax", "Zeppelin colour": "colour some Zeppelin",
		"did Ana host a Fête with zeppelins?": "party some Fête zeppelins",
	} {
		r := f.search(Query{Text: question})
		best, share := r.Hits[0], "some"
		if best.Coverage == 1 {
			share = "all"
		} else if best.Coverage > 0.6 {
			share = "most"
		}
		if got := strings.Join(append([]string{best.Node.ID, share}, r.Unmatched([]Match{best.Match})...), " "); got != want {
			t.Errorf("%q gives %q, want %q", question, got, want)
		}
	}
}
