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

// cellParser turns a cell into a value, or into nothing if the cell is not of its kind.
type cellParser func(cell string) rawjson.Value

var (
	plainNumber  = regexp.MustCompile(`^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[Ee][+-]\d\d)?$`)
	pointGrouped = regexp.MustCompile(`^-?[1-9]\d{0,2}(?:[,'’\x{a0}\x{202f}]\d{3})+(?:\.\d+)?$`)
	commaDecimal = regexp.MustCompile(`^-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:[.\x{a0}\x{202f}]\d{3})+)(?:,\d+)?$`)
	dropGroups   = strings.NewReplacer(",", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")
	commaToPoint = strings.NewReplacer(",", ".", ".", "", "\u00a0", "", "\u202f", "")
)

func asBoolean(cell string) rawjson.Value {
	if word := strings.ToLower(cell); word == "true" || word == "false" {
		return rawjson.Value(word)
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
func orText(read cellParser) cellParser {
	return func(cell string) rawjson.Value { return cmp.Or(read(plainDigits(cell)), rawjson.String(cell)) }
}

func readsAll(read cellParser, cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return read(cell) == "" })
}

// chooseParser chooses one parser for a whole column, so that 10115 stays text
// among postcodes such as 01067. It also returns a cell that could be read as two numbers.
func chooseParser(cells []string) (read cellParser, ambiguous string) {
	if readsAll(asBoolean, cells) {
		return asBoolean, ""
	}
	var numbers []string
	for _, cell := range cells {
		if strings.ContainsFunc(cell, unicode.IsDigit) {
			numbers = append(numbers, plainDigits(cell))
		}
	}
	switch {
	case 2*len(numbers) < len(cells): // most cells have no digit
	case readsAll(asNumber, numbers):
		return orText(asNumber), ""
	case readsAll(asGrouped, numbers):
		i := slices.IndexFunc(numbers, func(cell string) bool { return asGrouped(cell) != asCommaDecimal(cell) })
		if i >= 0 && readsAll(asCommaDecimal, numbers) {
			return rawjson.String, numbers[i]
		}
		return orText(asGrouped), ""
	case readsAll(asCommaDecimal, numbers):
		return orText(asCommaDecimal), ""
	}
	return rawjson.String, ""
}
