package facts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/edit"
	"loregraph/internal/facts"
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/memory/memorytest"
	"loregraph/internal/moment"
)

// step is one write, which gets a change of its own.
type step func(*memory.Change) error

var ana, bo = []string{"ana"}, []string{"bo"}

func year(y int) moment.Time {
	t, _ := moment.Parse(fmt.Sprint(y)) // the zero time for 0
	return t
}

func years(from, to int) graph.Validity {
	return graph.Validity{ValidFrom: year(from), ValidTo: year(to)}
}

func remember(s facts.Statement) step {
	return func(c *memory.Change) error {
		_, err := facts.Remember(c, s)
		return err
	}
}

// city says where ana lives, with a key. The text is also the fact's id.
func city(name string, from, to int) step {
	return remember(facts.Statement{ID: name, Text: name, Key: "city", About: ana, Validity: years(from, to)})
}

func retract(id string, at int) step {
	return func(c *memory.Change) error {
		_, err := facts.Retract(c, []string{id}, year(at))
		return err
	}
}

func mergeBoIntoAna(c *memory.Change) error {
	_, err := facts.Merge(c, "ana", bo)
	return err
}

// open returns a memory that has the persons ana and bo, and has taken the steps.
func open(t *testing.T, steps ...step) *memory.Memory {
	t.Helper()
	m := memorytest.Open(t)
	addPersons := func(c *memory.Change) error {
		for _, id := range []string{"ana", "bo"} {
			if _, _, err := edit.AddNode(c, graph.Node{ID: id, Type: "person", Validity: years(2000, 0)}); err != nil {
				return err
			}
		}
		return nil
	}
	for i, s := range append([]step{addPersons}, steps...) {
		if err := m.Update(t.Context(), caller.Caller{}, "test", s); err != nil {
			t.Fatalf("step %d: %v", i, err)
		}
	}
	return m
}

func read(t *testing.T, m *memory.Memory, look func(graph.View)) {
	t.Helper()
	err := m.Read(func(s *memory.State) error {
		look(graph.View{Graph: s.Graph, ValidAt: m.Now()})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// describe gives a fact as "text subjects from..to status". A time is its year, or "now" if the memory chose it.
func describe(view graph.View, fact *graph.Node) string {
	show := func(t moment.Time) string {
		switch {
		case t == 0:
			return ""
		case t == year(t.Std().UTC().Year()):
			return fmt.Sprint(t.Std().UTC().Year())
		}
		return "now"
	}
	subjects := strings.Join(facts.SubjectSet(view.Graph, fact), "+")
	text := fmt.Sprintf("%s %s %s..%s %s", fact.Text("text"), subjects, show(fact.ValidFrom), show(fact.ValidTo), view.Status(fact))
	for _, other := range facts.Opponents(view, fact) {
		text += " against " + other.Text("text")
	}
	return text
}

func TestWhatTheMemoryHoldsAfterwards(t *testing.T) {
	tea := remember(facts.Statement{Text: "tea", About: ana})
	for _, test := range []struct {
		name  string
		steps []step
		want  []string // sorted
	}{
		{"a later fact with the key ends the earlier",
			[]step{city("Oslo", 2010, 0), city("Rome", 2015, 0)},
			[]string{"Oslo ana 2010..2015 superseded", "Rome ana 2015.. active"}},
		{"the dates decide, not the order of writing",
			[]step{city("Rome", 2015, 0), city("Oslo", 2010, 0)},
			[]string{"Oslo ana 2010..2015 superseded", "Rome ana 2015.. active"}},
		{"with no dates the later write wins",
			[]step{city("Oslo", 0, 0), city("Rome", 0, 0)},
			[]string{"Oslo ana ..now superseded", "Rome ana now.. active"}},
		{"a key binds only facts with the same subjects",
			[]step{city("Oslo", 2010, 0), remember(facts.Statement{Text: "Rome", Key: "city", About: bo, Validity: years(2015, 0)})},
			[]string{"Oslo ana 2010.. active", "Rome bo 2015.. active"}},
		{"an interrupted fact resumes",
			[]step{city("Oslo", 2010, 0), city("Rome", 2015, 2016)},
			[]string{"Oslo ana 2010..2015 superseded", "Oslo ana 2016.. active", "Rome ana 2015..2016 obsolete"}},
		{"supersedes needs no key, and passes the subjects on",
			[]step{
				remember(facts.Statement{ID: "old", Text: "tea", About: ana, Validity: years(2010, 0)}),
				remember(facts.Statement{Text: "coffee", Supersedes: []string{"old"}}),
			},
			[]string{"coffee ana now.. active", "tea ana 2010..now superseded"}},
		{"a correction of the past takes its dates",
			[]step{city("Oslo", 2010, 0), city("Rome", 2015, 0), remember(facts.Statement{Text: "Bergen", Supersedes: []string{"Oslo"}})},
			[]string{"Bergen ana 2010..2015 superseded", "Oslo ana 2010..2010 superseded", "Rome ana 2015.. active"}},
		{"a correction that is dated earlier ends the rivals in between",
			[]step{city("Oslo", 2012, 0), city("Rome", 2015, 0), remember(facts.Statement{Text: "Lima", Supersedes: []string{"Rome"}, Validity: years(2010, 0)})},
			[]string{"Lima ana 2010.. active", "Oslo ana 2012..2012 superseded", "Rome ana 2015..2015 superseded"}},
		{"contradicting facts both stay, though they share a key",
			[]step{city("Oslo", 2010, 0), remember(facts.Statement{Text: "Rome", Key: "city", Contradicts: []string{"Oslo"}, Validity: years(2015, 0)})},
			[]string{"Oslo ana 2010.. active against Rome", "Rome ana 2015.. active against Oslo"}},
		{"a retraction does not bring back the fact before",
			[]step{city("Oslo", 2010, 0), city("Rome", 2015, 0), retract("Rome", 2020)},
			[]string{"Oslo ana 2010..2015 superseded", "Rome ana 2015..2020 obsolete"}},
		{"retracting a plan does bring it back",
			[]step{city("Oslo", 2010, 0), city("Rome", 2999, 0), retract("Rome", 0)},
			[]string{"Oslo ana 2010.. active", "Rome ana 2999..2999 obsolete"}},
		{"an exact repeat is stored once", []step{tea, tea}, []string{"tea ana .. active"}},
		{"the same text about another subject is no repeat",
			[]step{tea, remember(facts.Statement{Text: "tea", About: bo})},
			[]string{"tea ana .. active", "tea bo .. active"}},
		{"a merge of subjects folds their repeats",
			[]step{tea, remember(facts.Statement{Text: "tea", About: bo}), mergeBoIntoAna},
			[]string{"tea ana .. active"}},
		{"a merge of subjects makes rivals of their keyed facts",
			[]step{city("Oslo", 2010, 0), remember(facts.Statement{Text: "Rome", Key: "city", About: bo, Validity: years(2015, 0)}), mergeBoIntoAna},
			[]string{"Oslo ana 2010..2015 superseded", "Rome ana 2015.. active"}},
		{"a subject that was merged away leads to the kept one",
			[]step{mergeBoIntoAna, remember(facts.Statement{Text: "tea", About: bo})},
			[]string{"tea ana .. active"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			var got []string
			read(t, open(t, test.steps...), func(view graph.View) {
				for _, n := range view.Nodes() {
					if n.Type == graph.Fact {
						got = append(got, describe(view, n))
					}
				}
			})
			slices.Sort(got)
			if !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestResultAndInheritance(t *testing.T) {
	old := facts.Statement{ID: "old", Text: "Oslo", Key: "city", Kind: "fact", Labels: new("home,pinned"), About: ana}
	m := open(t, remember(old))
	for _, test := range []struct {
		name   string
		text   string
		labels *string
		want   string
	}{
		{"no labels", "Rome", nil, `labels "home,pinned", kind "fact", existing false, superseded [old]`},
		{"other labels", "Rome", new("work"), `labels "work,pinned", kind "fact", existing false, superseded [old]`},
		{"empty labels", "Rome", new(""), `labels "", kind "fact", existing false, superseded [old]`},
		{"a repeat", "Oslo", nil, `labels "home,pinned", kind "fact", existing true, superseded []`},
	} {
		err := m.Update(t.Context(), caller.Caller{}, "test", func(c *memory.Change) error {
			defer c.Discard()
			r, err := facts.Remember(c, facts.Statement{Text: test.text, Key: "city", About: ana, Labels: test.labels})
			if err != nil {
				return err
			}
			got := fmt.Sprintf("labels %q, kind %q, existing %v, superseded %v", r.Fact.Labels, r.Fact.Text("kind"), r.Existing, r.Superseded)
			if got != test.want {
				t.Errorf("%s:\ngot  %s\nwant %s", test.name, got, test.want)
			}
			return nil
		})
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	m := open(t, city("Oslo", 2010, 0))
	oslo := []string{"Oslo"}
	for _, test := range []struct {
		name string
		step step
		want fault.Code
	}{
		{"blank text", remember(facts.Statement{Text: " "}), fault.InvalidArgument},
		{"an end before the start", city("Rome", 2015, 2014), fault.InvalidArgument},
		{"an id that is taken", remember(facts.Statement{ID: "Oslo", Text: "Rome"}), fault.Conflict},
		{"an unknown subject", remember(facts.Statement{Text: "tea", About: []string{"cy"}}), fault.NotFound},
		{"superseding a person", remember(facts.Statement{Text: "tea", Supersedes: ana}), fault.InvalidArgument},
		{"superseding and contradicting one fact", remember(facts.Statement{Text: "Rome", Supersedes: oslo, Contradicts: oslo}), fault.InvalidArgument},
		{"retracting an unknown fact", retract("Rome", 0), fault.NotFound},
	} {
		err := m.Update(t.Context(), caller.Caller{}, "test", test.step)
		if !fault.Is(err, test.want) {
			t.Errorf("%s: got %v, want the code %s", test.name, err, test.want)
		}
	}
}

func TestTimeline(t *testing.T) {
	m := open(t, city("Rome", 2015, 0), city("Oslo", 2010, 0), city("Lima", 2020, 0),
		remember(facts.Statement{ID: "tea", Text: "tea", About: ana, Validity: years(2012, 2013)}),
		remember(facts.Statement{ID: "chess", Text: "chess", About: bo}),
		func(c *memory.Change) error {
			_, err := edit.AddEdge(c, graph.Edge{ID: "knows", Type: "knows", SourceID: "bo", TargetID: "ana", Validity: years(2017, 0)})
			return err
		})
	for subject, want := range map[string]string{
		"ana":  "ana Oslo tea Rome knows Lima",
		"bo":   "bo knows chess",
		"Oslo": "Oslo Rome Lima",
		"tea":  "tea",
	} {
		var ids []string
		read(t, m, func(view graph.View) {
			for _, event := range facts.Timeline(view.Graph, view.Node(subject)) {
				ids = append(ids, event.ID())
			}
		})
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("the timeline of %s is %q, want %q", subject, got, want)
		}
	}
}
