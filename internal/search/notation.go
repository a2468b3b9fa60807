package search

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Notation is what a text says with signs, which a comparison of its words and
// digits would miss. Texts whose notations differ are not the same: "-18" and
// "18", "$40" and "€40", ".NET" and "Net". Punctuation that comes and goes, as
// in "Node.js", "GPT-4" and "Ruiz, Ana", leaves no trace in it.
type Notation struct {
	// Numbers holds what changes a number's value: a minus sign, a decimal point.
	Numbers string
	// Signs holds the rest: comparisons, currencies, units, the symbols of a name.
	Signs string
}

// NotationOf returns the notation of a text.
func NotationOf(text string) Notation {
	r := notationReader{text: []rune(withPlainSigns(text))}
	for i := 0; i < len(r.text); {
		switch c := r.text[i]; {
		case unicode.IsDigit(c):
			i = r.number(i)
		case isLetter(c) || unicode.IsSpace(c):
			i++
		default:
			i = r.symbol(i)
		}
	}
	return Notation{r.numbers.String(), r.signs.String()}
}

// HasSignsOf tells "the .NET runtime" from "the net runtime" in a text that has
// a name's words. The text must have been through Fold.
func HasSignsOf(folded, name string) bool {
	return NotationOf(name) == Notation{} || strings.Contains(folded, Fold(name))
}

// Qualifiers returns the signs that stay when only an amount changes. So it
// leaves out their places, which move as "5 GB" becomes "10 GB", and currencies,
// which are part of a price.
func (n Notation) Qualifiers() []string {
	var signs []string
	for noted := range strings.FieldsSeq(n.Signs) {
		_, sign, _ := strings.Cut(noted, ":")
		if !strings.ContainsFunc(sign, isCurrency) {
			signs = append(signs, sign)
		}
	}
	return signs
}

var (
	signSpellings = strings.NewReplacer(
		"<=", "≤", ">=", "≥", "!=", "≠", "<>", "≠", "->", "→", "=>", "→", "⇒", "→", "<-", "←", "+/-", "±", "≈", "~",
		"−", "-", "–", "-", "‐", "-", "⁄", "/", "♯", "#", "′′", `"`, "′", "'", "‘", "'", "’", "'", "“", `"`, "”", `"`, "μ", "u",
	)
	trademarks = strings.NewReplacer("™", "", "®", "", "©", "")
	year       = regexp.MustCompile(`^(1[5-9]|20)\d\d$`)
	power      = regexp.MustCompile(`(\d)([⁰¹²³⁴-⁹⁻])`)
	emphasis   = regexp.MustCompile(`(^|\s)(?:\*{1,3}([\pL\pN][^*]*)\*{1,3}|_([\pL\pN][^_]*)_\b)`)
)

// withPlainSigns gives each sign one spelling, and drops Markdown's emphasis.
func withPlainSigns(text string) string {
	if !isASCII(text) {
		text = norm.NFKC.String(power.ReplaceAllString(trademarks.Replace(text), "$1^$2")) // or 10² would be 102
	}
	if strings.ContainsAny(text, "*_") {
		text = emphasis.ReplaceAllString(text, "$1$2$3")
	}
	return signSpellings.Replace(text)
}

// notationReader goes through a text once. Its methods that read something
// take the place where that starts, and return the place after it.
type notationReader struct {
	text           []rune
	numbers, signs strings.Builder
	// digits counts those read, apart from the zeros that pad "007". It ties
	// each sign to its place: "-5 to 10" is not "5 to -10".
	digits int
	// numberStart is what digits was before the latest number.
	numberStart int
	quoted      bool // a quotation has been opened
}

// at returns the character at a place, or a space outside the text.
func (r *notationReader) at(i int) rune {
	if i < 0 || i >= len(r.text) {
		return ' '
	}
	return r.text[i]
}

// skip returns the first place from i on whose character does not match.
func (r *notationReader) skip(i int, matches func(rune) bool) int {
	for i < len(r.text) && matches(r.text[i]) {
		i++
	}
	return i
}

func note(list *strings.Builder, place int, sign string) {
	list.WriteString(strconv.Itoa(place) + ":" + sign + " ")
}

func isLetter(c rune) bool   { return unicode.IsLetter(c) || unicode.IsMark(c) }
func isWordPart(c rune) bool { return isLetter(c) || unicode.IsDigit(c) }
func isCurrency(c rune) bool { return unicode.Is(unicode.Sc, c) }

// startsWord reports whether a sign belongs to what follows it, as in "-18" and
// ".env", rather than joining two words, as in "GPT-4" and "Node.js".
func (r *notationReader) startsWord(i int) bool {
	before := r.at(i - 1)
	return unicode.IsSpace(before) || isCurrency(before) || unicode.In(before, unicode.Ps, unicode.Sm, unicode.Han, unicode.Hiragana) ||
		strings.ContainsRune("\"'`«,;:/*^-", before)
}

// number reads groups of digits with what divides them, and then their unit.
func (r *notationReader) number(i int) int {
	r.numberStart = r.digits
	end := r.skip(i, func(c rune) bool { return unicode.IsDigit(c) || strings.ContainsRune(".,:/", c) })
	isDate := strings.Count(string(r.text[i:end]), "/") == 2
	for i < end {
		groupEnd := r.skip(i, unicode.IsDigit)
		group := string(r.text[i:groupEnd])
		switch divider := r.at(i - 1); {
		case group == "" || !unicode.IsDigit(r.at(i-2)):
		case divider == '.' || divider == ',' && groupEnd-i != 3:
			note(&r.numbers, r.digits, "."+group)
		case divider == ':' || divider == '/' && !isDate:
			note(&r.numbers, r.digits, string(divider)+group)
		}
		if r.at(i-1) != ',' {
			group = strings.TrimLeft(group, "0")
		}
		r.digits += utf8.RuneCountInString(group)
		i = groupEnd + 1
	}
	if unicode.IsDigit(r.at(end - 1)) {
		return r.unit(end)
	}
	return end
}

// unit reads what measures the number that ends at i.
func (r *notationReader) unit(i int) int {
	switch c := r.at(i); {
	case (c == 'e' || c == 'E') && r.at(i+1) == '-' && unicode.IsDigit(r.at(i+2)):
		note(&r.numbers, r.digits, "e-")
		return i + 2
	case (c == '\'' || c == '"') && !r.quoted && !isLetter(r.at(i+1)): // feet and inches
		note(&r.signs, r.digits, string(c))
		return i + 1
	}
	start := r.skip(i, func(c rune) bool { return c == ' ' || c == '-' })
	if isCurrency(r.at(start)) && !unicode.IsDigit(r.at(start+1)) {
		note(&r.signs, r.numberStart, string(r.at(start))) // "40 €" is "€40"
		return start + 1
	}
	if r.at(start) == '°' {
		start = r.skip(start+1, unicode.IsSpace)
	}
	end := r.skip(start, isLetter)
	word := string(r.text[start:end])
	if name := cmp.Or(units[word], units[strings.ToLower(word)]); name != "" {
		note(&r.signs, r.digits, name)
		return end
	}
	return i
}

// symbol reads a run of one character that is neither a letter nor a digit.
func (r *notationReader) symbol(i int) int {
	c := r.text[i]
	end := r.skip(i, func(other rune) bool { return other == c })
	run, next := string(r.text[i:end]), r.at(end)
	isPrefix := r.startsWord(i) && isWordPart(next)
	switch {
	case c == '-' && r.startsWord(i) && r.amountAt(end):
		note(&r.numbers, r.digits, "-")
	case run == "." && isPrefix && unicode.IsDigit(next):
		note(&r.numbers, r.digits, "."+string(r.text[end:r.skip(end, unicode.IsDigit)]))
	case run == "-" && isPrefix:
		note(&r.signs, r.digits, run+string(next)) // the options -d and -D differ
	case isPrefix && unicode.IsDigit(next) && (run == "+" || run == "#"): // "+18", "issue #12"
	case isPrefix && run != "..." && strings.ContainsRune(".-_@#!/\\", c), strings.ContainsRune("<>≤≥→←", c):
		// With the start of its word, as names are compared in any order: "A > B" is not "B > A".
		note(&r.signs, r.digits, run+r.initialAt(end))
	case c == '"' || c == '\'':
		r.quoted = r.quoted || r.startsWord(i)
	case r.standsAlone(i, end):
		note(&r.signs, r.digits, run)
	}
	return end
}

// amountAt reports whether a number starts at i, perhaps with a currency or a decimal point.
func (r *notationReader) amountAt(i int) bool {
	if isCurrency(r.at(i)) || r.at(i) == '.' {
		i++
	}
	return unicode.IsDigit(r.at(i))
}

// bracketedAmountAt reports whether an amount starts at i and fills its brackets,
// which is how accounts write a loss: "(40)". A year, as in "Dune (2021)", and
// the area code in "(555) 1234" are no amounts.
func (r *notationReader) bracketedAmountAt(i int) bool {
	end := r.skip(i, func(c rune) bool { return unicode.IsDigit(c) || isCurrency(c) || strings.ContainsRune(".,%", c) })
	if !r.amountAt(i) || r.at(end) != ')' {
		return false
	}
	isYear := year.MatchString(string(r.text[i:end]))
	isAreaCode := unicode.IsDigit(r.at(end+1)) || unicode.IsDigit(r.at(end+2))
	return !isYear && !isAreaCode
}

// initialAt returns the first letter of the word at or after i, without case or accent.
func (r *notationReader) initialAt(i int) string {
	if c := r.at(r.skip(i, unicode.IsSpace)); isLetter(c) {
		return Fold(string(c))
	}
	return ""
}

// standsAlone reports whether the run of symbols from i to end has a meaning
// that does not depend on a word after it.
func (r *notationReader) standsAlone(i, end int) bool {
	switch c := r.text[i]; c {
	case '-': // the grade "A-", the blood group "AB-"
		isShortWord := isLetter(r.at(i-1)) && (!isLetter(r.at(i-2)) || !isLetter(r.at(i-3)))
		return isShortWord && end == i+1 && !isWordPart(r.at(end))
	case '.': // the paths "./a" and "../a"
		return r.startsWord(i) && r.at(end) == '/'
	case '!': // the negated pattern "!*.log"
		return r.startsWord(i) && strings.ContainsRune("*./[(_$~", r.at(end))
	case '(':
		return r.bracketedAmountAt(end)
	case '#':
		return isLetter(r.at(i-1)) && !unicode.IsDigit(r.at(end))
	case '=', '|', '&': // one alone only divides words
		return end > i+1
	case '*': // unless it is the bullet of a list
		return i > 0 || !unicode.IsSpace(r.at(end))
	case '%', '‰', '^':
		return true
	default:
		return unicode.In(c, unicode.Sc, unicode.Sm, unicode.So)
	}
}

// units leads from each way to write a unit to its first. Units are found in
// any letter case, except the spellings with a capital or a twin that has one:
// Mb is not MB, and mW is not MW.
var units = ByFirstForm(" ", ",", `b,byte,bytes kb mb gb tb pb kib mib gib tib bit,bits kbit,Kb mbit,Mb gbit,Gb tbit,Tb
		bps kbps mbps gbps KBps MBps GBps
		ns us ms s,sec,secs,second,seconds min,mins,minute,minutes h,hr,hrs,hour,hours d,day,days
		w,wk,week,weeks mo,month,months y,yr,yrs,year,years am pm bc,bce
		nm um mm cm m,metre,metres,meter,meters km inch,inches ft,foot,feet yd mi,mile,miles mph kph,kmh
		ug,mcg mg g,gram,grams kg t lb,lbs oz ml cl dl l,litre,litres,liter,liters gal tsp tbsp
		c,celsius f,fahrenheit k M,million bn,billion hz khz mhz ghz
		mW kw mw gw wh kwh mWh mwh gwh mV v kv mv ma mah ah cal kcal j kj pa kpa bar psi db px pt em rem
		usd eur gbp jpy cny chf cad aud nzd sek nok dkk pln czk inr brl rub krw btc eth`)
