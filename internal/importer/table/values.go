package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"loregraph/internal/rawjson"
)

// reading turns a cell into a value, or into nothing if the cell is not of its kind.
type reading func(cell string) rawjson.Value

var (
	plainNumber  = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[Ee][+-]\d\d)?$`)
	pointGrouped = regexp.MustCompile(`^-?[1-9]\d{0,2}(?:[,'’\x{a0}\x{202f}]\d{3})+(?:\.\d+)?$`)
	commaDecimal = regexp.MustCompile(`^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.\x{a0}\x{202f}]\d{3})+)(?:,\d+)?$`)
	dropGroups   = strings.NewReplacer(",", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")
	commaToPoint = strings.NewReplacer(",", ".", ".", "", "\u00a0", "", "\u202f", "")
)

func asText(cell string) rawjson.Value { return rawjson.String(cell) }

func asBoolean(cell string) rawjson.Value {
	if cell = strings.ToLower(cell); cell == "true" || cell == "false" {
		return rawjson.Value(cell)
	}
	return ""
}

// asNumber leaves out 007 and +4915, which are codes.
func asNumber(cell string) rawjson.Value {
	if plainNumber.MatchString(cell) {
		return rawjson.Value(cell)
	}
	return ""
}

func asGrouped(cell string) rawjson.Value {
	if pointGrouped.MatchString(cell) {
		cell = dropGroups.Replace(cell)
	}
	return asNumber(cell)
}

func asCommaDecimal(cell string) rawjson.Value {
	// Without a decimal comma, several points are more likely an address or a version.
	if !commaDecimal.MatchString(cell) || strings.Count(cell, ".") > 1 && !strings.Contains(cell, ",") {
		return ""
	}
	return rawjson.Value(commaToPoint.Replace(cell))
}

// accounting matches the ways in which ledgers write -7.50.
var accounting = regexp.MustCompile(`^(?:\((\d[\d.,]*[.,]\d+)\)|(\d[\d.,]*[.,]\d+)-)$`)

// plainDigits spells a number's digits and sign as JSON does.
func plainDigits(cell string) string {
	cell = strings.Replace(width.Fold.String(cell), "−", "-", 1)
	if strings.HasSuffix(cell, ")") || strings.HasSuffix(cell, "-") {
		return accounting.ReplaceAllString(cell, "-$1$2")
	}
	return cell
}

// orText leaves a cell such as n/a as text among numbers.
func orText(read reading) reading {
	return func(cell string) rawjson.Value { return cmp.Or(read(plainDigits(cell)), asText(cell)) }
}

// readingOf chooses one reading for a whole column, so that 10115 stays text
// among postcodes such as 01067. It also returns a cell that could be read as two numbers.
func readingOf(cells []string) (read reading, ambiguous string) {
	if !slices.ContainsFunc(cells, func(cell string) bool { return asBoolean(cell) == "" }) {
		return asBoolean, ""
	}
	var numbers []string
	for _, cell := range cells {
		if strings.ContainsFunc(cell, unicode.IsDigit) {
			numbers = append(numbers, plainDigits(cell))
		}
	}
	fits := func(read reading) bool {
		return !slices.ContainsFunc(numbers, func(cell string) bool { return read(cell) == "" })
	}
	switch {
	case 2*len(numbers) < len(cells):
	case fits(asNumber):
		return orText(asNumber), ""
	case fits(asGrouped):
		i := slices.IndexFunc(numbers, func(cell string) bool { return asGrouped(cell) != asCommaDecimal(cell) })
		if i >= 0 && fits(asCommaDecimal) {
			return asText, numbers[i]
		}
		return orText(asGrouped), ""
	case fits(asCommaDecimal):
		return orText(asCommaDecimal), ""
	}
	return asText, ""
}
