package install

import "strings"

// endLines gives new text the line ending of the document that it will join.
func endLines(text, document string) string {
	if first, _, found := strings.Cut(document, "\n"); found && strings.HasSuffix(first, "\r") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// splice replaces document[start:end] with new text.
func splice(document string, start, end int, text string) string {
	return document[:start] + endLines(text, document) + document[end:]
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

// lineEnd returns where the line's ending starts.
func lineEnd(text string, at int) int {
	if n := strings.IndexAny(text[at:], "\r\n"); n >= 0 {
		return at + n
	}
	return len(text)
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// fillsLines reports whether text[start:end] shares its first and last line with nothing but white space.
func fillsLines(text string, start, end int) bool {
	return isBlank(text[lineStart(text, start):start]) && isBlank(text[end:lineEnd(text, end)])
}

// withoutEnding takes one line ending off the end.
func withoutEnding(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

// appendBlock adds lines after a blank line. The document goes on ending as it
// did, with a line ending or without, so that cutBlock restores it.
func appendBlock(document, block string) string {
	switch {
	case document == "":
		return block + "\n"
	case strings.HasSuffix(document, "\n"):
		return document + endLines("\n"+block+"\n", document)
	}
	return document + endLines("\n\n"+block, document)
}

// cutLines removes the lines that hold document[start:end].
func cutLines(document string, start, end int) string {
	before := document[:lineStart(document, start)]
	_, after, ended := strings.Cut(document[end:], "\n")
	if !ended {
		return withoutEnding(before)
	}
	return before + after
}

// cutBlock is cutLines, with the blank line before them if there is one.
func cutBlock(document string, start, end int) string {
	start = lineStart(document, start)
	if start > 0 {
		if above := lineStart(document, start-1); isBlank(document[above:start]) {
			start = above
		}
	}
	return cutLines(document, start, end)
}
