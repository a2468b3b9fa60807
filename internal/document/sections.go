package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/secrets"
)

// section is a range of a file's lines, with the passages that are stored of it and those that it gives now.
type section struct {
	stored []*graph.Node
	fresh  []Passage
}

// KeepEditedSections is for a file that is read again though it has not changed. Where somebody has edited,
// deleted or purged a passage, the document takes the stored passages of that section in place of its own.
// It returns a test of whether a text, such as the target of a link, stood only in the lines that they removed.
func (d *Document) KeepEditedSections(c *memory.Change, filter *secrets.Filter) (isRemoved func(text string) bool) {
	sections := sectionsOf(edit.Passages(c, d.ID), d.Passages)
	d.Passages = nil
	isEdited, keptIDs := make([]bool, len(sections)), map[string]bool{}
	for i, s := range sections {
		isEdited[i] = s.lacksWords() || s.isRewritten(d.markdown, filter)
		for _, n := range s.stored {
			keptIDs[n.ID] = isEdited[i]
		}
	}
	var replaced []Passage
	used := map[string]int{}
	for i, s := range sections {
		for _, p := range s.fresh {
			p.ID = d.passageID(c, p.Heading, used) // for all, so that "#notes~2" keeps its id when "#notes" was deleted
			if isEdited[i] {
				replaced = append(replaced, p)
				continue
			}
			for keptIDs[p.ID] {
				p.ID = d.passageID(c, p.Heading, used)
			}
			d.Passages = append(d.Passages, p)
		}
		if isEdited[i] {
			d.Passages = append(d.Passages, lists.Map(s.stored, func(n *graph.Node) Passage { return passageOf(n, filter) })...)
		}
	}
	return onlyIn(replaced, d.Passages)
}

// sectionsOf cuts a file at each heading that does not lie inside a stored passage.
func sectionsOf(stored []*graph.Node, fresh []Passage) (all []section) {
	slices.SortFunc(stored, func(a, b *graph.Node) int {
		return cmp.Or(cmp.Compare(numberIn(a, "line"), numberIn(b, "line")), cmp.Compare(a.CreatedAt, b.CreatedAt))
	})
	var s section
	lastStoredLine := 0
	for i, p := range fresh {
		for len(stored) > 0 && numberIn(stored[0], "line") < p.Line {
			lastStoredLine = numberIn(stored[0], "line") + strings.Count(stored[0].Text("text"), "\n")
			s.stored, stored = append(s.stored, stored[0]), stored[1:]
		}
		if i > 0 && p.Heading != fresh[i-1].Heading && p.Line > lastStoredLine {
			all, s = append(all, s), section{}
		}
		s.fresh = append(s.fresh, p)
	}
	s.stored = append(s.stored, stored...)
	return append(all, s)
}

// lacksWords reports whether the file has words that the stored passages do not.
func (s section) lacksWords() bool {
	count := map[string]int{}
	for _, n := range s.stored {
		for _, word := range plainWords(n.Text("text")) {
			count[word]++
		}
	}
	for _, p := range s.fresh {
		for _, word := range plainWords(strings.ReplaceAll(p.Text, secrets.Placeholder, " ")) {
			count[word]--
			if count[word] < 0 {
				return true
			}
		}
	}
	return false
}

// isRewritten reports whether an edit has given a stored passage a text that the file does not have.
func (s section) isRewritten(markdown string, filter *secrets.Filter) bool {
	return slices.ContainsFunc(s.stored, func(n *graph.Node) bool {
		text := n.Text("text")
		if n.UpdatedAt == n.CreatedAt || slices.ContainsFunc(s.fresh, func(p Passage) bool { return p.Text == text }) {
			return false
		}
		return !strings.Contains(markdown, filter.Lines(text))
	})
}

// onlyIn returns a test of whether a text stands in the first passages, and not in the second.
func onlyIn(first, second []Passage) func(text string) bool {
	if len(first) == 0 {
		return func(string) bool { return false }
	}
	all := strings.Join(lists.Map(second, func(p Passage) string { return p.Text }), "\n")
	isShared := map[string]bool{}
	for line := range strings.SplitSeq(all, "\n") {
		isShared[line] = true
	}
	var own []string // few lines, so most texts need no search of all
	for _, p := range first {
		own = append(own, lists.Filter(strings.Split(p.Text, "\n"), func(line string) bool { return !isShared[line] })...)
	}
	ownText := strings.Join(own, "\n")
	return func(text string) bool { return strings.Contains(ownText, text) && !strings.Contains(all, text) }
}

func passageOf(n *graph.Node, filter *secrets.Filter) Passage {
	return Passage{
		ID: n.ID, Text: filter.Lines(n.Text("text")), Heading: filter.Text(n.Text("heading")),
		Line: numberIn(n, "line"), Indent: n.Text(graph.IndentKey), Rank: numberIn(n, graph.RankKey),
	}
}

func numberIn(n *graph.Node, key string) int {
	number, _ := strconv.Atoi(n.Text(key)) // none counts as 0
	return number
}

func plainWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
}
