package pdf

import (
	"regexp"
	"strings"
)

// lineEndHyphen is what PDFium puts in place of a hyphen and the end of its line.
const lineEndHyphen = "\x02"

var (
	brokenText = regexp.MustCompile(`\S*\x02\S*`)
	brokenWord = regexp.MustCompile(`[\pL\pM\pN]*[\pL\pM]\x02[\pL\pM\pN]*`)
	// signOfCode matches what tokens and addresses have, and words do not.
	signOfCode = regexp.MustCompile(`[\d_=@]|[a-z][A-Z]`)
	// secondName matches the hyphen of "Anglo-Saxon".
	secondName = regexp.MustCompile(`\p{Ll}\x02\p{Lu}`)
)

// settleHyphens decides whether each hyphen at the end of a line is the author's or the layout's. It goes if the
// file has the whole word elsewhere. In a file that is seen to break words, it also goes from "exe-cuted",
// but not from "well-known" if both halves are words elsewhere. Any other hyphen stays.
func settleHyphens(pages []Page) {
	words := wordsOf(pages)
	breaksWords := oftenBreaks(words)
	settle := func(word string, isCode bool) string {
		before, after, _ := strings.Cut(strings.ToLower(word), lineEndHyphen)
		isCompound := words[before] && words[after] || secondName.MatchString(word)
		switch {
		case words[before+after], breaksWords && !isCompound && !isCode:
			return strings.Replace(word, lineEndHyphen, "", 1)
		case isCode: // it keeps its line break, since a wrong guess would hide a credential from the filter
			return word
		}
		return strings.Replace(word, lineEndHyphen, "-", 1)
	}
	for i := range pages {
		text := brokenText.ReplaceAllStringFunc(pages[i].Text, func(text string) string {
			isCode := signOfCode.MatchString(text)
			return brokenWord.ReplaceAllStringFunc(text, func(word string) string { return settle(word, isCode) })
		})
		pages[i].Text = strings.ReplaceAll(text, lineEndHyphen, "-\n")
	}
}

// wordsOf returns the words in lower case. A broken word is one word, with its lineEndHyphen.
func wordsOf(pages []Page) map[string]bool {
	isGap := func(r rune) bool { return !isLetterOrDigit(r) && string(r) != lineEndHyphen }
	words := map[string]bool{}
	for _, page := range pages {
		for word := range strings.FieldsFuncSeq(strings.ToLower(page.Text), isGap) {
			words[word] = true
		}
	}
	return words
}

// oftenBreaks reports whether over a fifth of the broken words are also there whole.
func oftenBreaks(words map[string]bool) bool {
	broken, alsoWhole := 0, 0
	for word := range words {
		if before, after, isBroken := strings.Cut(word, lineEndHyphen); isBroken {
			broken++
			if words[before+after] {
				alsoWhole++
			}
		}
	}
	return 5*alsoWhole > broken
}
