package vault

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/edit"
	"loregraph/internal/entity"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/purge" //nolint:depguard // Only the tests need it, to import again after a purge.
	"loregraph/internal/rawjson"
)

const teaNote = `---
title: Tea
type: note
permalink: tea
created: 2023-05-06T07:00:00Z
---
We drink it daily.

## Observations
- [method] Steep it three minutes #green
- [origin] It comes from Assam
- [price] One tin costs ten
- [shop] Wing sells the best
- [store] Keep it very dry

## Relations
- part_of [[Drinks]] (the hot ones)
- "goes with" [[Cake]]
- needs [[Kettle]]
`

func newTea(t *testing.T) *synced {
	s := newSynced(t, nil)
	s.write("tea.md", teaNote)
	s.write("Drinks.md", "All that we pour.")
	s.write("Cake.md", "All that we bake.")
	return s
}

func (s *synced) factsAbout(id string) (all []*graph.Node) {
	s.look(func(g *graph.Graph) { all = entity.Facts(entity.Stored(g, nil), id) })
	return all
}

// facts lists the texts of the facts about a node that hold now.
func (s *synced) facts(id string) string {
	var texts []string
	for _, fact := range s.factsAbout(id) {
		if fact.ShowsAt(s.m.Now()) {
			texts = append(texts, fact.Text("text"))
		}
	}
	slices.Sort(texts)
	return strings.Join(texts, " | ")
}

func (s *synced) partOf() *graph.Edge {
	edges := s.out("tea.md")
	return edges[slices.IndexFunc(edges, func(e *graph.Edge) bool { return e.Type == "part_of" })]
}

func (s *synced) purge(id string) {
	_, err := s.m.Purge(s.Context(), caller.Caller{}, purge.NewItem(id, false), func(*memory.Purged) string { return "" })
	s.must(err)
}

// everHeld reports whether the journal has a text.
func (s *synced) everHeld(text string) bool {
	entries, err := s.m.History(s.Context(), memory.Filter{Limit: 100})
	s.must(err)
	return slices.ContainsFunc(entries, func(header memory.Entry) bool {
		entry, err := s.m.Entry(s.Context(), header.Seq)
		s.must(err)
		data, err := json.Marshal(entry.Delta)
		s.must(err)
		return strings.Contains(string(data), text)
	})
}

func TestFactsAndEdgesFollowTheFile(t *testing.T) {
	s := newTea(t)
	report, seq := s.sync()
	s.same(fmt.Sprint(report.Facts, report.Edges), "5 9")
	steep := s.factsAbout("tea.md")[0]
	s.same(steep.Labels+" "+string(graph.WithoutHidden(steep.Properties))+" "+steep.ValidFrom.String(),
		`method,green {"text":"Steep it three minutes","category":"method","source":"tea.md:10","file":"tea.md","line":10} 2023-05-06T07:00:00Z`)
	s.same(s.links("tea.md"), "_links_to>Cake.md _links_to>Drinks.md goes_with>Cake.md part_of>Drinks.md")
	s.same(string(graph.WithoutHidden(s.partOf().Properties)), `{"source":"tea.md:17","context":"the hot ones"}`)
	s.same(s.node("tea.md#relations").OwnText(), "## Relations\n- needs [[Kettle]]")
	s.changesNothing()
	s.undo(seq)
	s.changesNothing(watching)
	s.sync()
	steep = s.factsAbout("tea.md")[0]

	s.replace("tea.md", "daily.", "daily.\nAnd nightly.", "#green", "#black", "costs ten", "costs nine", "- [shop] Wing sells the best\n", "", `"goes with"`, "follows")
	s.write("Kettle.md", "It boils.")
	s.must(os.Rename(s.path("tea.md"), s.path("chai.md")))
	s.sync()
	s.same(s.facts("chai.md"), "It comes from Assam | Keep it very dry | One tin costs nine | Steep it three minutes")
	s.same(s.node(steep.ID).Labels+" "+s.node(steep.ID).Text("source"), "method,black chai.md:11")
	s.same(s.factsAbout("chai.md")[3].ValidFrom.String(), "2024-03-02T12:00:00Z")
	s.same(s.links("chai.md"), "_links_to>Cake.md _links_to>Drinks.md _links_to>Kettle.md follows>Cake.md needs>Kettle.md part_of>Drinks.md")
	s.changesNothing()

	// An edge goes with the other note, and comes back with it.
	s.must(os.Remove(s.path("Kettle.md")))
	s.change(func(c *memory.Change) error {
		_, err := edit.DeleteNode(c, "Cake.md")
		return err
	})
	s.sync()
	s.same(s.links("chai.md"), "_links_to>Cake.md _links_to>Drinks.md follows>Cake.md part_of>Drinks.md")

	s.change(func(c *memory.Change) error {
		_, err := edit.DeleteNode(c, "chai.md")
		return err
	})
	s.sync()
	s.must(os.Remove(s.path("chai.md")))
	s.sync()
	s.look(func(g *graph.Graph) { s.same(fmt.Sprint(g.NodeCount(), g.EdgeCount()), "4 2") })
}

func TestWhatAPersonChangedIsNotBroughtBack(t *testing.T) {
	s := newTea(t)
	s.sync()
	all := s.factsAbout("tea.md")
	s.change(func(c *memory.Change) error {
		_, err := facts.Retract(c, []string{all[0].ID}, 0)
		s.must(err)
		_, err = facts.Remember(c, facts.Statement{Text: "It comes from Kenya", Supersedes: []string{all[1].ID}})
		s.must(err)
		_, err = facts.Mend(c, facts.Correction{ID: all[2].ID, NodePatch: edit.NodePatch{Patch: edit.Patch{Properties: `{"text":"One box costs ten"}`}}})
		s.must(err)
		_, err = edit.DeleteNode(c, all[4].ID)
		return err
	})
	partOf := s.partOf()
	s.change(func(c *memory.Change) error { return edit.DeleteEdge(c, partOf.ID) })
	s.purge(all[3].ID)
	s.replace("tea.md", "daily", "often", "#green", "#new", "## Observations", "## Notes")
	s.must(os.Rename(s.path("tea.md"), s.path("chai.md")))
	s.sync()
	s.same(s.facts("chai.md"), "It comes from Kenya | One box costs ten")
	s.same(s.links("chai.md"), "_links_to>Cake.md _links_to>Drinks.md goes_with>Cake.md")
	if s.everHeld("Wing sells") || !s.everHeld("Assam") || !s.node("chai.md#notes").IsSpent() {
		t.Errorf("the passage is %+v", s.node("chai.md#notes"))
	}
	s.changesNothing()

	s.purge("chai.md")
	if s.everHeld("Assam") || s.everHeld("very dry") || !s.everHeld("Kenya") {
		t.Error("the purge of a note must take the facts that were drawn from it, and no others")
	}
}

func TestWhatWasAddedToOutlastsItsLine(t *testing.T) {
	s := newTea(t)
	s.sync()
	steep, partOf := s.factsAbout("tea.md")[0], s.partOf()
	s.change(func(c *memory.Change) error {
		_, err := edit.UpdateNode(c, steep.ID, edit.NodePatch{Labels: new("pinned")})
		s.must(err)
		_, err = edit.UpdateEdge(c, partOf.ID, edit.Patch{Properties: rawjson.Object(`{"sure":true,"context":"mine"}`)})
		return err
	})
	s.changesNothing()
	s.write("tea.md", "We drink it daily.")
	s.sync()
	s.same(s.facts("tea.md")+s.links("tea.md"), "")
	s.same(s.node(steep.ID).Labels+s.partOf().Properties.Get("sure").Text(), "pinnedtrue")
	s.changesNothing()

	s.write("tea.md", teaNote)
	s.sync()
	s.same(fmt.Sprint(strings.Count(s.facts("tea.md"), "Steep"), strings.Count(s.links("tea.md"), "part_of")), "1 1")
}

func TestALongObservationIsPurgedFromEachPassage(t *testing.T) {
	s := newSynced(t, nil)
	s.write("a.md", "## Observations\n- [story] "+strings.Repeat("The heron stood still. ", 150)+"\n\nThat was all.")
	s.sync()
	s.purge(s.factsAbout("a.md")[0].ID)
	s.replace("a.md", "was all", "is all")
	s.sync()
	if s.everHeld("heron") || !s.everHeld("That is all.") {
		t.Error("the purge must take the observation, and nothing else")
	}
}

func TestRelationsUnderAStrictSchema(t *testing.T) {
	s := newTea(t)
	patch := func(text string) {
		s.change(func(c *memory.Change) error {
			plan, err := c.Schema().Patch(text, c)
			s.must(err)
			c.Migrate(plan)
			return nil
		})
	}
	patch("strict: true")
	report, _ := s.sync()
	s.must(report.Check(true, nil))
	s.same(s.links("tea.md"), "_links_to>Cake.md _links_to>Drinks.md part_of>Drinks.md")
	s.same(report.Notes[0], "relations that do not fit the strict schema are kept as plain links (1): goes_with")
	s.changesNothing()

	patch("edges: {goes_with: {description: It suits}}\nmigrations: [{rename_edge: {from: part_of, to: inside}}]")
	s.sync()
	s.same(s.links("tea.md"), "_links_to>Cake.md _links_to>Drinks.md goes_with>Cake.md inside>Drinks.md")
}
