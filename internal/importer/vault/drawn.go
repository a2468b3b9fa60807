package vault

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
)

// drawnKey identifies what a line says. See graph.DrawnKey.
func drawnKey(texts ...string) string { return document.Hash(texts...)[:10] }

// drawnFrom returns by key what the stored passages of a note say was drawn from them.
func drawnFrom(c *memory.Change, id string) map[string]graph.Drawn {
	all := map[string]graph.Drawn{}
	for _, p := range edit.Passages(c, id) {
		for _, d := range p.Drawn() {
			all[d.Key] = d
		}
	}
	return all
}

// passageLines are the passages of one note, in order and cut into lines, with what is drawn from each.
type passageLines []linesOfPassage

type linesOfPassage struct {
	id    string
	first int
	lines []string
	drawn []graph.Drawn
}

func linesOf(passages []document.Passage) (all passageLines) {
	for _, p := range passages {
		all = append(all, linesOfPassage{id: p.ID, first: p.Line, lines: strings.Split(p.Text, "\n")})
	}
	return all
}

// storedLines keeps the record of the facts, and leaves out that of the edges.
func storedLines(c *memory.Change, id string) (all passageLines) {
	for _, p := range edit.Passages(c, id) {
		first, _ := strconv.Atoi(p.Text("line"))
		ofFacts := slices.DeleteFunc(p.Drawn(), func(d graph.Drawn) bool { return d.IsEdge })
		all = append(all, linesOfPassage{p.ID, first, strings.Split(p.Text("text"), "\n"), ofFacts})
	}
	slices.SortFunc(all, func(a, b linesOfPassage) int { return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.id, b.id)) })
	return all
}

// visit finds the lines of a list item in each passage that it lies in. A long item is cut into several.
func (all passageLines) visit(item document.Lines, see func(p *linesOfPassage, indexes []int)) {
	end := sort.Search(len(all), func(i int) bool { return all[i].first > item.Last })
	for i := end - 1; i >= 0; i-- {
		p := &all[i]
		indexes := lists.Filter(lists.Indexes(len(p.lines)), func(at int) bool {
			return item.Holds(p.lines[at], at == 0 || at == len(p.lines)-1)
		})
		if len(indexes) > 0 || i == end-1 {
			see(p, indexes)
		}
		if p.first < item.First {
			return
		}
	}
}

// stillHold reports whether the passages have all of a list item. They do not if somebody has edited it, or ended its passage.
func (all passageLines) stillHold(c *memory.Change, item document.Lines) bool {
	sizeOf := func(line string) int { return len(strings.Join(strings.Fields(line), "")) }
	missing := sizeOf(strings.Join(item.Written, ""))
	all.visit(item, func(p *linesOfPassage, indexes []int) {
		if c.Node(p.id).ShowsAt(c.Now()) {
			for _, at := range indexes {
				missing -= sizeOf(p.lines[at])
			}
		}
	})
	return missing <= 0
}

// record notes what was drawn from a list item.
func (all passageLines) record(item document.Lines, d graph.Drawn) {
	if d.Purged {
		item.Written = []string{document.ErasedLine}
	}
	all.visit(item, func(p *linesOfPassage, indexes []int) {
		d.Lines = lists.Unique(lists.Map(indexes, func(at int) string { return graph.LineHash(p.lines[at]) }))
		p.drawn = append(p.drawn, d)
	})
}

func (all passageLines) save(c *memory.Change) error {
	for _, p := range all {
		old := c.Node(p.id)
		if n := old.WithDrawn(p.drawn); n != *old {
			if _, err := c.SaveNode(n); err != nil {
				return err
			}
		}
	}
	return nil
}
