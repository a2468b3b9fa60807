package table

import (
	"regexp"
	"strings"

	"loregraph/internal/textfile"
)

// formula matches what a spreadsheet might run, behind any number of the apostrophes that stop it.
var formula = regexp.MustCompile(`^'*(?:[\t\r\n]|[\s\p{Z}]*[=+\-@＝＋－＠])`)

// protect makes a spreadsheet take the cell as text.
func protect(cell string) string {
	if formula.MatchString(cell) {
		return "'" + cell
	}
	return cell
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

// tidy returns what the author of a cell meant by it.
func tidy(cell string) string {
	cell = textfile.LineEnds.Replace(trim(cell))
	if strings.HasPrefix(cell, `="`) {
		return forcedText.ReplaceAllString(cell, "$1")
	}
	return unprotect(cell)
}
