package table

import (
	"regexp"
	"strings"

	"loregraph/internal/textfile"
)

// formula matches a cell that a spreadsheet might run, such as "=A1". It also matches
// "'=A1", so that unprotect can tell that text from a protected "=A1".
var formula = regexp.MustCompile(`^'*(?:[\t\r\n]|[\s\p{Z}]*[=+\-@＝＋－＠])`)

// protect puts an apostrophe before each cell that a spreadsheet would not take as text.
func protect(cells ...string) []string {
	for i, cell := range cells {
		if formula.MatchString(cell) {
			cells[i] = "'" + cell
		}
	}
	return cells
}

// unprotect reverses protect.
func unprotect(cell string) string {
	if strings.HasPrefix(cell, "'") && formula.MatchString(cell) {
		return cell[1:]
	}
	return cell
}

// forcedText is how programs make Excel keep leading zeros.
var forcedText = regexp.MustCompile(`^="([^"]*)"$`)

// cleanTyped returns the text of a cell that a person or another program wrote.
func cleanTyped(cell string) string {
	cell = textfile.LineEnds.Replace(trim(cell))
	if strings.HasPrefix(cell, `="`) {
		return forcedText.ReplaceAllString(cell, "$1")
	}
	return unprotect(cell)
}

func filled(cell string) bool { return trim(cell) != "" }

// trim drops white space, and the invisible characters that DOS programs and joined files leave behind.
func trim(cell string) string {
	return strings.TrimSpace(strings.Trim(strings.TrimSpace(cell), "\x00\x1a\u200B"+textfile.Mark))
}
