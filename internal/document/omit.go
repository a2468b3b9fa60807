package document

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/util"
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

const (
	// shortestDataLine is a little less than 64, the narrowest width at which programs wrap base64.
	shortestDataLine = 60
	// shortestBareData is more than a hash, a signature or a public key takes.
	shortestBareData = 1000
)

// dataAddress matches the start of a picture or another file that stands in the text, such as "data:image/png;base64,".
var dataAddress = lazyPattern(`^data:[\w.+/-]*(?:;[\w.=-]+)*?(;base64)?,\s?`)

// encodedData finds the files in "data:" addresses, and other long runs of base64. Each becomes "…".
func encodedData(text string) (cuts []cut) {
	for at := 0; at < len(text); {
		if strings.HasPrefix(text[at:], "data:") {
			if c, ok := addressData(text, at); ok {
				cuts = append(cuts, c)
				at = c.end
				continue
			}
		}
		end := at + base64Size(text[at:])
		if end-at >= shortestBareData && isBase64(text[at:end]) {
			cuts = append(cuts, cut{at, end, "…"})
		}
		at = max(end, at+1)
	}
	return cuts
}

// addressData returns the data of the address at an offset, unless that is short enough to be an example.
func addressData(text string, at int) (cut, bool) {
	const longestHead = 200
	match := dataAddress().FindStringSubmatchIndex(text[at:min(len(text), at+longestHead)])
	if match == nil {
		return cut{}, false
	}
	start := at + match[1]
	end := start + base64Size(text[start:])
	// The rest is data with percent signs in it, as that of an SVG picture is.
	for end < len(text) && text[end] > ' ' && text[end] <= '~' && !strings.ContainsRune("\"'`<>()[]|\\", rune(text[end])) {
		end++
	}
	if end-start < shortestDataLine {
		return cut{}, false
	}
	if match[2] >= 0 {
		return cut{at + match[2], end, ",…"}, true
	}
	return cut{start, end, "…"}, true
}

// base64Size returns the length of the run of base64 characters that starts the text, over all the lines on which it is wrapped.
func base64Size(text string) int {
	end := base64Line(text)
	width, lastGap := end, ""
	for width >= shortestDataLine && text[end-1] != '=' {
		rest := strings.TrimLeft(text[end:], " \t\n")
		gap, size := text[end:len(text)-len(rest)], base64Line(rest)
		// Only the last line may be short. It is set off as the others are, and is not the first word of a sentence.
		isLast := size > 0 && gap == lastGap && !strings.HasPrefix(rest[size:], " ") || strings.HasSuffix(rest[:size], "=")
		if !strings.Contains(gap, "\n") || size < shortestDataLine && !isLast {
			break
		}
		end += len(gap) + size
		width, lastGap = size, gap
	}
	return end
}

func base64Line(text string) (size int) {
	for ; size < len(text); size++ {
		if b := text[size]; !util.IsAlphaNumeric(b) && b != '+' && b != '/' {
			break
		}
	}
	for size > 0 && size < len(text) && text[size] == '=' {
		size++
	}
	return size
}

// isBase64 tells encoded data from a gene's sequence, a long number, or a list of hashes or of signatures.
func isBase64(run string) bool {
	isMixed := run != strings.ToLower(run) && run != strings.ToUpper(run)
	return isMixed && (strings.ContainsAny(run, "+/=") || !strings.Contains(run, "\n"))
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
