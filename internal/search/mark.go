package search

import (
	"strings"
	"unicode/utf8"
)

// Piece is a stretch of a text that matches the question, or that does not.
type Piece struct {
	Text   string `json:"text"`
	Marked bool   `json:"marked,omitempty"`
}

// Mark cuts a text into pieces, and marks the words by which the search would find it: "moved" for
// "moving", and "Zürich" for "zurich". It must be called before the graph changes.
func (h Hit) Mark(text string) (pieces []Piece) {
	marked := make([]bool, len(text))
	if f := h.passages; f != nil {
		hasWord := f.markWords(text, marked)
		// "art" is marked in "party" only if the text has no better reason to be found.
		if wordSize, _ := wordEnd(f.literal, 0); !hasWord || wordSize < len(f.literal) {
			markLiteral(text, f.literal, marked)
		}
	}
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && marked[end] == marked[start] {
			end++
		}
		pieces = append(pieces, Piece{text[start:end], marked[start]})
	}
	return pieces
}

// markWords marks the bytes of each word of the question, and reports whether there was one.
func (f *passageFinder) markWords(text string, marked []bool) (found bool) {
	wordsIn := func(from, to int) wordSet {
		held, _ := f.read(text[from:to])
		return held
	}
	for i := 0; i < len(text); {
		c, size := classAt(text, i)
		end := i + size
		if c.spelled() {
			end, _ = wordEnd(text, end)
		}
		if c != separator && (wordsIn(i, end) != 0 || f.hasForeignStem(text[i:end])) {
			fill(marked[i:end])
			found = true
		}
		// In a script with no spaces, two characters may be a word that neither is alone.
		if next, more := classAt(text, end); c == unspaced && next == unspaced && wordsIn(i, end+more)&^(wordsIn(i, end)|wordsIn(end, end+more)) != 0 {
			fill(marked[i : end+more])
			found = true
		}
		i = end
	}
	return found
}

// hasForeignStem reports whether a word has the stem of a word of the question in another language than English.
func (f *passageFinder) hasForeignStem(word string) bool {
	for l, spec := range languages {
		if spec.stemmer == nil {
			continue
		}
		key := language(l).key(Fold(word))
		if id, ok := f.spellings.find(key); ok && !isShortStem(key) && f.wordOf(f.entries[id].term) >= 0 {
			return true
		}
	}
	return false
}

// markLiteral marks the bytes of each stretch that folds to the literal.
func markLiteral(text, literal string, marked []bool) {
	if literal == "" {
		return
	}
	var folded strings.Builder
	var starts []int // for each byte of folded, where its character starts in text
	for i, r := range text {
		folded.WriteString(Fold(string(r)))
		for len(starts) < folded.Len() {
			starts = append(starts, i)
		}
	}
	for from := 0; ; {
		i := strings.Index(folded.String()[from:], literal)
		if i < 0 {
			return
		}
		first := starts[from+i]
		from += i + len(literal)
		_, size := utf8.DecodeRuneInString(text[starts[from-1]:])
		fill(marked[first : starts[from-1]+size])
	}
}

func fill(marked []bool) {
	for i := range marked {
		marked[i] = true
	}
}
