package search

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestWord is the most bytes that are worth stemming, splitting or
// correcting. Anything longer is a hash or a blob.
const longestWord = 64

// shape tells how a token was cut from its text.
type shape uint8

const (
	wholeWord shape = iota
	wordPart        // of the identifier that came just before
	unigram         // one character of a script written without spaces
	bigram          // two such characters
)

// class is what a character does in a word.
type class uint8

const (
	separator class = iota
	lower           // also letters that have no case, and marks
	upper
	digit
	unspaced
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = classify(rune(r))
	}
	return classes
}()

func classify(r rune) class {
	switch {
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLower(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return separator
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	}
	return lower
}

// classAt returns the class and size of the character at i, or of the end.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return separator, 0
	}
	if b := text[i]; b < utf8.RuneSelf {
		return asciiClasses[b], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classify(r), size
}

func (c class) spelled() bool { return c != separator && c != unspaced }

// tokenize cuts plain text into tokens, which keep their letter case. Every
// letter and digit ends up in one, so any substring can be traced to a token.
func tokenize(text string, emit func(token string, s shape)) {
	for i := 0; i < len(text); {
		switch c, size := classAt(text, i); c {
		case separator:
			i += size
		case unspaced:
			emit(text[i:i+size], unigram)
			if next, more := classAt(text, i+size); next == unspaced {
				emit(text[i:i+size+more], bigram)
			}
			i += size
		default:
			end, simple := wordEnd(text, i+size)
			if simple {
				emit(text[i:end], wholeWord)
			} else {
				emitCompound(text[i:end], emit)
			}
			i = end
		}
	}
}

// wordEnd finds the end of a word whose first character ends at i. A simple
// word has nothing to split.
func wordEnd(text string, i int) (end int, simple bool) {
	simple = true
	for {
		c, size := classAt(text, i)
		if c.spelled() {
			simple = simple && c != upper
			i += size
			continue
		}
		if size == 0 {
			return i, simple
		}
		switch text[i] {
		case '_', '\'':
			if next, _ := classAt(text, i+1); next.spelled() {
				i++
				simple = false
				continue
			}
		case '+', '#':
			return i + languageSuffix(text, i), simple
		}
		return i, simple
	}
}

// languageSuffix returns the length of the ++ of C++ or the # of C# at i.
func languageSuffix(text string, i int) int {
	if before, _ := classAt(text, i-1); before == digit {
		return 0
	}
	if strings.HasPrefix(text[i:], "++") {
		return 2
	}
	if next, _ := classAt(text, i+1); text[i] == '#' && !next.spelled() && strings.IndexByte("CcFf", text[i-1]) >= 0 {
		return 1
	}
	return 0
}

var (
	clitics  = setOf("s re ve ll d m")                        // Ana's, we've
	elisions = setOf("l d j n s c m t qu dell all nell sull") // l'école
)

// emitCompound emits a word with apostrophes, underscores or inner capitals.
// The whole has no underscores, so that user_id and userId are one word.
func emitCompound(word string, emit func(string, shape)) {
	if head, tail, ok := strings.Cut(word, "'"); ok && len(word) <= longestWord {
		last := strings.LastIndexByte(word, '\'')
		switch {
		case clitics[strings.ToLower(word[last+1:])]:
			emitCompound(word[:last], emit)
			emit(strings.ToLower(word[last+1:]), wholeWord)
			return
		case elisions[strings.ToLower(head)]:
			emit(strings.ToLower(head), wholeWord)
			emitCompound(tail, emit)
			return
		case isNegation(strings.ToLower(word)):
			emit(word, wholeWord)
			return
		}
	}
	emit(strings.ReplaceAll(word, "_", ""), wholeWord)
	if len(word) <= longestWord {
		emitParts(word, emit)
	}
}

// emitParts splits get_user, getUser and HTTPServer, but not URLs.
func emitParts(word string, emit func(string, shape)) {
	start, previous := 0, separator
	for i := 0; i < len(word); {
		c, size := classAt(word, i)
		next, _ := classAt(word, i+size)
		switch {
		case word[i] == '_' || word[i] == '\'':
			emit(word[start:i], wordPart)
			start = i + 1
		case c == upper && i > start && (previous != upper || (next == lower && word[i+size:] != "s")):
			emit(word[start:i], wordPart)
			start = i
		}
		previous = c
		i += size
	}
	if start > 0 {
		emit(word[start:], wordPart)
	}
}

// ByFirstForm reads a table in which each row lists the forms of one word. It maps every form to the row's first.
func ByFirstForm(betweenRows, betweenForms, table string) map[string]string {
	firsts := map[string]string{}
	for row := range strings.SplitSeq(strings.Join(strings.Fields(table), " "), betweenRows) {
		forms := strings.Split(strings.TrimSpace(row), betweenForms)
		for _, form := range forms {
			firsts[form] = forms[0]
		}
	}
	return firsts
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
