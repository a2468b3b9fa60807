package word

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const (
	listDepths = 9
	maxStart   = 1 << 30
)

// list numbers paragraphs. The file holds no numbers, only the rules to count them.
type list struct {
	levels [listDepths]listLevel
	// numbers has the last number at each depth. Lists of the same definition share it.
	numbers map[int]int
}

type listLevel struct {
	format, pattern string // such as "lowerLetter" and "%1.%2)"
	start           int
	// restarts says that the count begins anew when this list is first used.
	restarts  bool
	allDigits bool
}

// readLists returns the lists by their ids.
func readLists(part *element) map[string]*list {
	definitions := map[string]list{}
	for _, e := range part.all("abstractNum") {
		definition := list{numbers: map[int]int{}}
		for _, level := range e.all("lvl") {
			definition.levels[depthOf(level.attr("ilvl"))] = readLevel(level)
		}
		definitions[e.attr("abstractNumId")] = definition
	}
	byID := map[string]*list{}
	for _, e := range part.all("num") {
		l, ok := definitions[e.value("abstractNumId")]
		if !ok {
			continue
		}
		for _, override := range e.all("lvlOverride") {
			level := &l.levels[depthOf(override.attr("ilvl"))]
			if own := override.child("lvl"); own != nil {
				*level = readLevel(own)
			}
			if start := override.value("startOverride"); start != "" {
				level.start, level.restarts = number(start, maxStart), true
			}
		}
		byID[e.attr("numId")] = &l
	}
	return byID
}

func depthOf(text string) int { return number(text, listDepths-1) }

func readLevel(e *element) listLevel {
	const longestPattern = 100
	return listLevel{
		format:    e.value("numFmt"),
		pattern:   fmt.Sprintf("%.*s", longestPattern, e.value("lvlText")),
		start:     number(e.value("start"), maxStart),
		allDigits: e.child("isLgl").isOn(),
	}
}

var placeOfNumber = regexp.MustCompile(`%[1-9]`)

// next counts an item, and returns its label, such as "4.2" or "-".
func (l *list) next(depth int) string {
	level := &l.levels[depth]
	if _, begun := l.numbers[depth]; begun && !level.restarts {
		l.numbers[depth]++
	} else {
		l.numbers[depth], level.restarts = level.start, false
	}
	for other, rules := range l.levels {
		if _, begun := l.numbers[other]; other < depth && !begun {
			l.numbers[other] = rules.start
		}
		if other > depth {
			delete(l.numbers, other)
		}
	}
	if level.format == "bullet" {
		return "-"
	}
	return placeOfNumber.ReplaceAllStringFunc(level.pattern, func(place string) string {
		at := int(place[1] - '1')
		n := l.numbers[at]
		if level.allDigits {
			return strconv.Itoa(n)
		}
		return spell(n, l.levels[at].format)
	})
}

// spell writes a number in a list's format. Formats of other scripts get digits.
func spell(n int, format string) string {
	const letters, mostSpelled = 26, 399
	switch {
	case format == "none":
		return ""
	case format == "decimalZero":
		return fmt.Sprintf("%02d", n)
	case n < 1 || n > mostSpelled:
	case format == "lowerLetter": // after z come aa and bb
		return strings.Repeat(string(rune('a'+(n-1)%letters)), 1+(n-1)/letters)
	case format == "lowerRoman":
		tens := strings.Split(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", ",")
		ones := strings.Split(",i,ii,iii,iv,v,vi,vii,viii,ix", ",")
		return strings.Repeat("c", n/100) + tens[n/10%10] + ones[n%10]
	case format == "upperLetter", format == "upperRoman":
		return strings.ToUpper(spell(n, strings.Replace(format, "upper", "lower", 1)))
	}
	return strconv.Itoa(n)
}
