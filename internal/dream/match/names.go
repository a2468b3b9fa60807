package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"loregraph/internal/search"
)

// name is one of a node's names, made ready for comparing.
type name struct {
	words      []string
	joined     string
	numbers    string // in their order
	qualifiers uint64 // a hash of the set
	notation   search.Notation
}

func newName(text string) (n name) {
	const longest = 300
	text = text[:min(len(text), longest)]
	all := Words(text)
	n.notation = search.NotationOf(text)
	for i, word := range all {
		beforeNumber := i+1 < len(all) && IsNumber(all[i+1])
		switch plain := qualifiers[word]; {
		case IsNumber(word):
			word = cmp.Or(strings.TrimLeft(word, "0"), "0")
			n.numbers += word + "."
		case plain != "":
			word = plain
			n.qualifiers += hash(word)
		case len(all) > 1 && slices.Contains(titles, word), beforeNumber && (word == "v" || word == "version"):
			continue
		}
		n.words = append(n.words, word)
	}
	n.joined = strings.Join(n.words, "")
	return n
}

// acronym returns the first letters of a name of several words.
func (n name) acronym() (letters string) {
	for _, word := range n.words {
		if word != "of" && word != "for" {
			letters += initial(word)
		}
	}
	if len(n.words) < 3 || len(letters) < 3 {
		return ""
	}
	return letters
}

func initial(word string) string {
	_, size := utf8.DecodeRuneInString(word)
	return word[:size]
}

// clue is a piece of evidence. Its weight is roughly the logarithm of the
// odds that it lends to two nodes being one thing.
type clue struct {
	weight float64
	text   string
}

// What two names can have in common.
var (
	sameName   = clue{3, "the same name"}
	reordered  = clue{2.6, "the same words in another order"}
	misspelled = clue{2, "names one slip apart"}
	oneLetter  = clue{0.45, "names that differ in one letter"}
	initials   = clue{1.2, "initials that fit"}
	acronym    = clue{0.6, "one name is the other's acronym"}
	longerForm = clue{0.3, "one name is the other with an ending"}
	twoTypos   = clue{-0.7, "names two slips apart"}
	shortForm  = clue{-0.7, "a short form of the name"}
	nearWord   = clue{-1.5, "names spelled alike"}
	innerWord  = clue{-1, "one name has a word more"}
	outerWord  = clue{-4.5, "one name has a word more"}
	noName     = clue{-5, ""}
	otherWord  = clue{-8, "names that partly differ"}
	unrelated  = clue{-9, "different names"}
	neverSame  = clue{-1000, ""} // other numbers, signs or qualifiers
)

// compareNames keeps apart the names that are alike but for their signs. Those
// that are unlike anyway, as ".NET" and "dotnet", are left to other evidence.
func (m *Matcher) compareNames(a, b name) clue {
	nameClue := m.compareSpellings(a, b)
	if a.notation != b.notation && (nameClue != unrelated || strings.Trim(a.joined, "+#") == strings.Trim(b.joined, "+#")) {
		return neverSame
	}
	return nameClue
}

func (m *Matcher) compareSpellings(a, b name) clue {
	switch {
	case a.numbers != b.numbers:
		return neverSame
	case a.joined == b.joined:
		return sameName
	case a.qualifiers != b.qualifiers:
		return neverSame
	case len(a.words) == 1 && a.joined == b.acronym(), len(b.words) == 1 && b.joined == a.acronym():
		return acronym
	}
	left, right := without(a.words, b.words), without(b.words, a.words)
	if len(left) > len(right) {
		a, b, left, right = b, a, right, left
	}
	shared := len(a.words) - len(left)
	if len(left) > 0 && len(a.words) != len(b.words) && len(a.joined) >= 8 && search.Edits(a.joined, b.joined) == 1 {
		return misspelled
	}
	// Each difference lowers the weight, and the largest one gives the text.
	weakest, penalty := reordered, 0.0
	note := func(c clue) {
		penalty += sameName.weight - c.weight
		if c.weight < weakest.weight {
			weakest = c
		}
	}
	for _, word := range left {
		best, at := otherWord, 0
		for i, other := range right {
			if c := m.compareWords(word, other, shared > 0); c.weight > best.weight {
				best, at = c, i
			}
		}
		if best == otherWord && shared == 0 {
			return unrelated
		}
		note(best)
		right = slices.Delete(right, at, at+1)
	}
	for _, word := range right {
		switch inner := word != b.words[0] && word != b.words[len(b.words)-1]; {
		case inner && word == initial(word):
			note(initials)
		case inner:
			note(innerWord)
		default:
			note(outerWord)
		}
	}
	return clue{max(unrelated.weight, min(weakest.weight, sameName.weight-penalty)), weakest.text}
}

// compareWords judges two words that differ. shareWord says that the names share another.
func (m *Matcher) compareWords(a, b string, shareWord bool) clue {
	if len(a) > len(b) {
		a, b = b, a
	}
	first, _ := utf8.DecodeRuneInString(a)
	if unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
		return otherWord // one sign is a whole syllable or word
	}
	length, distance := utf8.RuneCountInString(b), search.Edits(a, b)
	extends := strings.HasPrefix(b, a)
	// A typo is rare. Two spellings that are each in use are two words, and so
	// are those that differ in their first or last letter, as Mario and Maria do.
	const inUse = 2
	known := m.words[hash(a)] >= inUse && m.words[hash(b)] >= inUse
	ending := b[:len(b)-1] == a[:len(a)-1] || (extends && distance == 1 && strings.ContainsAny(b[len(a):], "aeo"))
	typo := !known && !ending && initial(a) == initial(b)
	switch {
	case shareWord && extends && a == initial(a):
		return initials
	case typo && distance == 1 && !isReplacement(a, b) && (length >= 6 || (length >= 4 && shareWord)):
		return misspelled
	case typo && distance == 1 && (length >= 6 || (length == 5 && shareWord)):
		return oneLetter // which is also how different names most often come close
	case typo && distance == 2 && length >= 7 && extends && !shareWord:
		return longerForm
	case typo && distance == 2 && length >= 9:
		return twoTypos
	case shareWord && extends && distance > 1 && len(a) >= 3:
		return shortForm
	case distance == 1 && length >= 4, distance == 2 && length >= 6 && !known:
		return nearWord
	}
	return otherWord
}

// isReplacement reports whether two words differ in just one place.
func isReplacement(a, b string) bool {
	differing := 0
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			differing++
		}
	}
	return len(a) == len(b) && differing == 1
}

// without returns the words that others lacks, or has fewer of.
func without(words, others []string) []string {
	words = slices.Clone(words)
	for _, other := range others {
		if i := slices.Index(words, other); i >= 0 {
			words = slices.Delete(words, i, i+1)
		}
	}
	return words
}

// Words returns the words and numbers of a text, without letter case or accents.
func Words(text string) (words []string) {
	text = search.Fold(text)
	start, inNumber := -1, false
	for i, r := range text {
		digit := unicode.IsDigit(r)
		part := digit || unicode.IsLetter(r) || unicode.IsMark(r) || (start >= 0 && !inNumber && (r == '+' || r == '#'))
		if start >= 0 && (!part || digit != inNumber) {
			words = append(words, text[start:i])
			start = -1
		}
		if part && start < 0 {
			start, inNumber = i, digit
		}
	}
	if start >= 0 {
		words = append(words, text[start:])
	}
	return words
}

// IsNumber reports whether one of Words is a number.
func IsNumber(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsDigit(first)
}

// titles are words that a name may have or lack, and still be the same name.
var titles = strings.Fields("the and dr prof mr mrs ms inc ltd llc gmbh corp plc")

// qualifiers are words that exist to tell two like things apart, each with its plain form.
var qualifiers = search.ByFirstForm(" ", ",", `prod,production dev,development staging,stage test,testing
	jr,junior sr,senior qa sandbox alpha beta old new legacy ii iii iv
	north south east west primary secondary replica backup frontend backend client server`)
