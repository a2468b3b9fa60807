package vault

import (
	"os"
	"strings"
	"testing"

	"loregraph/internal/caller"
	"loregraph/internal/document"
	"loregraph/internal/document/word/wordtest"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/purge" //nolint:depguard // Only the tests need it, to import again after a purge.
	"loregraph/internal/rawjson"
)

const shopNote = `---
type: note
permalink: shop
tags: [walrus]
---
## Price
- [price] One tin costs twelve dollars
- [size] One tin lasts a month

## Notes
- [shop] Wing sells the best

## Notes
Ask [[Bo]] or [[Cy]].

## Private
- [health] Ana has a zebra allergy
- treated_by [[Cy]]

## Door
The code is 4711-tulip.
Knock twice.

## Relations
- sold_by [[Wing]]
- knows [[Bo]], [[Cy]]
`

func (s *synced) purgeText(text string) {
	planner, err := purge.NewText(text)
	s.must(err)
	_, err = s.m.Purge(s.Context(), caller.Caller{}, planner, func(*memory.Purged) string { return "" })
	s.must(err)
}

func (s *synced) rewrite(id, old, replacement string) {
	text := rawjson.String(strings.ReplaceAll(s.node(id).Text("text"), old, replacement))
	s.change(func(c *memory.Change) error {
		_, err := edit.UpdateNode(c, id, edit.NodePatch{Patch: edit.Patch{Properties: rawjson.Empty.With("text", text)}})
		return err
	})
}

func (s *synced) delete(id string) {
	s.change(func(c *memory.Change) error {
		_, err := edit.DeleteNode(c, id)
		return err
	})
}

// passages lists the ids of a note's passages, without that of the note.
func (s *synced) passages(id string) (ids string) {
	s.change(func(c *memory.Change) error {
		parts := lists.Map(edit.Passages(c, id), func(p *graph.Node) string { return strings.TrimPrefix(p.ID, id) })
		ids = strings.Join(lists.SortedSet(parts), " ")
		return nil
	})
	return ids
}

// forgetDrawn makes a note what the first reader stored: passages and plain links, and nothing drawn from them.
func (s *synced) forgetDrawn(id string) {
	s.change(func(c *memory.Change) error {
		for _, e := range append(c.In(id), c.Out(id)...) {
			switch e.Type {
			case graph.About:
				c.DeleteNode(e.SourceID)
			case graph.PassageOf:
				_, err := c.SaveNode(c.Node(e.SourceID).WithDrawn(nil))
				s.must(err)
			case graph.LinksTo:
			default:
				c.DeleteEdge(e.ID)
			}
		}
		n := *c.Node(id)
		record := rawjson.Object(n.Properties.Get(document.RecordKey)).Without("reader")
		n.Properties = n.Properties.With(document.RecordKey, rawjson.Value(record))
		_, err := c.SaveNode(n)
		return err
	})
}

func TestReadingAnUnchangedNoteAgainBringsNothingBack(t *testing.T) {
	s := newSynced(t, nil).below("one")
	s.writeAll("shop.md", shopNote, "Wing.md", "A shop.", "Bo.md", "A friend.", "Cy.md", "A doctor.")
	s.sync()
	s.forgetDrawn("shop.md")
	s.rewrite("shop.md#price", "twelve", "fifteen")
	s.rewrite("shop.md#door", "\nKnock twice.", "")
	s.delete("shop.md#notes")
	s.purge("shop.md#private")
	s.purgeText("walrus")
	for _, e := range s.out("shop.md") {
		if e.TargetID == "Wing.md" {
			s.change(func(c *memory.Change) error { return edit.DeleteEdge(c, e.ID) })
		}
	}
	isAsLeft := func(id string) {
		t.Helper()
		s.sync()
		s.same(s.passages(id)+" "+s.node(id).Labels, "#door #notes~2 #price #relations [secret removed]")
		s.same(s.node(id+"#price").OwnText(), "## Price\n- [price] One tin costs fifteen dollars")
		s.same(s.node(id+"#door").Text("text")+" "+s.node(id+"#door").Text("source"), "## Door\nThe code is 4711-tulip. "+id+":20")
		s.same(s.facts(id), "One tin lasts a month")
		s.same(strings.Join(lists.Unique(strings.Fields(s.links(id))), " "), "_links_to>Bo.md _links_to>Cy.md knows>Bo.md knows>Cy.md")
		s.changesNothing()
	}
	isAsLeft("shop.md")
	s.must(os.Rename(s.path("shop.md"), s.path("tea.md")))
	isAsLeft("tea.md")

	// The folder moves, a note moves within it, and another is deleted.
	s.writeAll("gone.md", "Soon deleted.")
	s.sync()
	s.must(os.Remove(s.path("gone.md")))
	s.must(os.Mkdir(s.path("sub"), 0o700))
	s.must(os.Rename(s.path("tea.md"), s.path("sub/tea.md")))
	s.must(os.Rename(s.folder, s.path("../two")))
	s = s.below("../two")
	isAsLeft("sub/tea.md")
	if s.node("tea.md") != nil || s.node("gone.md") != nil || s.everHeld("zebra") || s.everHeld("walrus") {
		t.Error("a note is doubled, or what was deleted is there")
	}

	s.replace("sub/tea.md", "twelve", "twenty")
	s.sync()
	s.same(s.passages("sub/tea.md"), "#door #notes #notes~2 #price #private #relations")
}

func TestAnEditKeepsOnlyItsSectionFromANewReading(t *testing.T) {
	s := newSynced(t, nil)
	picture := "![](data:image/png;base64," + strings.Repeat("aB3+", 30) + ")"
	s.write("a.md", "## Map\n"+picture+"\n\n## Gone\nWrong.\n\n## Plan\nSail.\n- ## Risks\n  Rain.")
	s.sync()
	s.rewrite("a.md#map", "![](data:image/png,…)", picture)
	s.rewrite("a.md#plan", "Sail.", "Row.\n- ## Risks\n  Rain.")
	s.delete("a.md#risks")
	s.delete("a.md#gone")
	s.forgetDrawn("a.md")
	s.sync()
	s.same(s.passages("a.md")+" "+s.node("a.md#map").Text("text"), "#map #plan ## Map\n![](data:image/png,…)")
	s.same(s.node("a.md#plan").Text("text"), "## Plan\nRow.\n- ## Risks\n  Rain.")
}

func TestARenamedWordFileKeepsItsEdits(t *testing.T) {
	s := newSynced(t, nil)
	s.write("a.docx", string(wordtest.File(t, wordtest.Paragraph("", "Come at nine, with the code 4711-tulip."))))
	s.sync()
	s.rewrite("a.docx#text", "nine", "ten")
	s.purgeText("4711-tulip")
	s.must(os.Rename(s.path("a.docx"), s.path("b.docx")))
	s.sync()
	s.same(s.node("b.docx#text").Text("text")+" "+s.node("b.docx#text").Text("source"), "Come at ten, with the code [secret removed]. b.docx")
}

func TestAnEditIsKnownAfterAPurgeHasTakenTheStamp(t *testing.T) {
	s := newSynced(t, nil)
	s.write("a.md", "---\nstatus: draft\n---\nAsk the [[walrus]].")
	s.sync()
	s.change(func(c *memory.Change) error {
		_, err := edit.UpdateNode(c, "a.md", edit.NodePatch{Patch: edit.Patch{Properties: `{"status":"final"}`}})
		return err
	})
	s.purgeText("walrus")
	s.sync()
	if s.everHeld("walrus") {
		t.Error("the link is back")
	}
	s.replace("a.md", "draft", "open")
	s.sync()
	s.same(s.node("a.md").Text("status")+" "+s.node("a.md").Text("status (replaced)"), "open final")
}

func TestAPurgedFactTakesItsOwnTag(t *testing.T) {
	s := newSynced(t, nil)
	s.write("a.md", "She is #kind.\n\n## Observations\n- [health] Ana has an allergy #zebra #kind\n- [car] She drives a small Fiat")
	s.sync()
	all := s.factsAbout("a.md")
	s.purge(all[0].ID)
	s.delete(all[1].ID)
	s.replace("a.md", "Fiat", "Fiat.")
	s.sync()
	s.same(s.node("a.md").Labels+s.facts("a.md"), "kind")
	if s.everHeld("zebra") {
		t.Error("the tag is still in the history")
	}
}
