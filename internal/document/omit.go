package document

import (
	"regexp"
	"strings"
	"sync"
)

// This file finds what programs write into a note for themselves, which is no evidence.

// lazyPattern compiles a pattern when it is first used, which spares the start of every command.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// cut is a range of a text that is left out, and what stands in its place.
type cut struct {
	start, end int
	with       string
}

// without makes the cuts, which are in order. All that stays keeps the number of its line.
// The outline must have no headings yet.
func (o outline) without(cuts []cut) outline {
	if len(cuts) == 0 {
		return o
	}
	var text strings.Builder
	lines := make([]lineStart, 0, len(o.lines))
	from, next := 0, 0
	for _, c := range append(cuts, cut{start: len(o.text), end: len(o.text)}) {
		shift := text.Len() - from
		text.WriteString(o.text[from:c.start] + c.with)
		for ; next < len(o.lines) && o.lines[next].offset <= c.end; next++ {
			start := lineStart{o.lines[next].offset + shift, o.lines[next].line}
			if o.lines[next].offset > c.start {
				start.offset = text.Len()
			}
			lines = append(lines, start)
		}
		from = c.end
	}
	return outline{text: text.String(), lines: lines}
}

// drawingMarks matches what the Excalidraw plugin of Obsidian puts around the words of a drawing:
// its warning, its headings, the shapes, the signs of comments, and the ids of texts, links and files.
var drawingMarks = lazyPattern("(?m)^==⚠.*|^#+ (?:Excalidraw Data|Text Elements|Element Links|Embedded [Ff]iles)$" +
	"|^#+ Drawing\n+```(?:compressed-)?json\n(?s:.*?)(?:^```|\\z)|^%%$| \\^\\w{8}$|^[0-9a-f]{40}: ")

// boardSettings matches what the Kanban plugin of Obsidian puts at the end of a board.
var boardSettings = lazyPattern(`(?s)%% kanban:settings\n.*?(?:%%|\z)`)

// ownRules matches the rules that the command install writes into a client's file of instructions.
var ownRules = lazyPattern(`(?ms)^<!-- loregraph:begin.*?^<!-- loregraph:end -->`)

// pluginData finds the data of the plugins that the front matter names, and Loregraph's own rules.
func (d *Document) pluginData(body string) (cuts []cut) {
	var found [][]int
	switch {
	case d.Properties.Get("excalidraw-plugin") != "":
		found = drawingMarks().FindAllStringIndex(body, -1)
	case d.Properties.Get("kanban-plugin") != "":
		found = boardSettings().FindAllStringIndex(body, -1)
	case strings.Contains(body, "\n<!-- loregraph:end -->"):
		found = ownRules().FindAllStringIndex(body, -1)
	}
	for _, place := range found {
		cuts = append(cuts, cut{start: place[0], end: place[1]})
	}
	return cuts
}
