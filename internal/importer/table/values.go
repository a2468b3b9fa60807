package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"loregraph/internal/lists"
	"loregraph/internal/rawjson"
)

// parser turns a cell into a value, or into nothing if the cell is not of its kind.
type parser func(cell string) rawjson.Value

// The forms of numbers leave out 007 and +4915, which are codes, and 1.234.567, which may be a version.
var (
	asPointNumber = numberForm(`(0|[1-9]\d*)(\.\d+)?([Ee][+-]\d\d)?|[1-9]\d{0,2}([,'’\x{a0}\x{202f}]\d{3})+(\.\d+)?`, ",", "", "'", "", "’", "")
	asCommaNumber = numberForm(`(0|[1-9]\d*|[1-9]\d{0,2}(\.\d{3}|([\x{a0}\x{202f}]\d{3})+))(,\d+)?|[1-9]\d{0,2}(\.\d{3})+,\d+`, ".", "", ",", ".")
	// asStoredNumber is the one form in which a workbook gives its numbers. A cell such as 1.10 was saved as text.
	asStoredNumber = numberForm(`(0|[1-9]\d*)(\.\d*[1-9])?(E[+-]\d+)?`)
	// accounting matches the ways in which ledgers write -7.50.
	accounting = regexp.MustCompile(`^(?:\((\d[\d.,]*[.,]\d+)\)|(\d[\d.,]*[.,]\d+)-)$`)
)

// numberForm makes the parser of a pattern. The pairs of old and new text turn a match into JSON.
func numberForm(pattern string, oldNew ...string) parser {
	form := regexp.MustCompile(`^-?(?:` + pattern + `)$`)
	toJSON := strings.NewReplacer(append(oldNew, "\u00a0", "", "\u202f", "")...)
	return func(cell string) rawjson.Value {
		cell = strings.Replace(width.Fold.String(cell), "−", "-", 1)
		if strings.HasSuffix(cell, ")") || strings.HasSuffix(cell, "-") {
			cell = accounting.ReplaceAllString(cell, "-$1$2")
		}
		if !form.MatchString(cell) {
			return ""
		}
		return rawjson.Value(toJSON.Replace(cell))
	}
}

func asBoolean(cell string) rawjson.Value {
	if word := strings.ToLower(cell); word == "true" || word == "false" {
		return rawjson.Value(word)
	}
	return ""
}

// orText leaves a cell such as n/a as text among numbers.
func orText(parse parser) parser {
	return func(cell string) rawjson.Value { return cmp.Or(parse(cell), rawjson.String(cell)) }
}

func (parse parser) reads(cell string) bool { return parse(cell) != "" }

func all(cells []string, holds func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !holds(cell) })
}

func hasDigit(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }

func anyHas(cells []string, mark string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return strings.Contains(cell, mark) })
}

// decimals says how a table writes fractions, and so whether 2.300 is one.
type decimals int

const (
	unknownDecimals decimals = iota
	pointDecimals
	commaDecimals
	storedDecimals // in a workbook
)

// guess chooses one parser for a whole column, so that 10115 stays text among
// postcodes such as 01067. It also returns a cell that could be read as two numbers.
func guess(cells []string, ofTable decimals) (parse parser, doubtful string) {
	numbers := lists.Filter(cells, hasDigit)
	switch {
	case all(cells, parser(asBoolean).reads):
		return asBoolean, ""
	case 2*len(numbers) < len(cells), ofTable == storedDecimals && !all(numbers, asStoredNumber.reads):
		return rawjson.String, ""
	}
	fitsPoint, fitsComma := all(numbers, asPointNumber.reads), all(numbers, asCommaNumber.reads)
	marked := slices.IndexFunc(numbers, func(cell string) bool { return strings.ContainsAny(cell, ".,") })
	switch {
	case fitsComma && (!fitsPoint || ofTable == commaDecimals):
		return orText(asCommaNumber), ""
	case !fitsPoint:
		return rawjson.String, ""
	case fitsComma && marked >= 0 && (ofTable == unknownDecimals || anyHas(numbers, ",")):
		return rawjson.String, numbers[marked]
	}
	return orText(asPointNumber), ""
}
