package search

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// wordTerms says which word of the question each term stands for.
type wordTerms struct {
	terms []termID
	words []int
	// may has a bit for the last eight bits of each term. It rules out most terms quickly.
	may [4]uint64
}

func (q *question) termsOfWords() *wordTerms {
	w := &wordTerms{}
	for i, word := range q.words {
		for _, f := range word.forms {
			w.terms, w.words = append(w.terms, f.term), append(w.words, i)
			w.may[uint8(f.term)/64] |= 1 << (f.term % 64)
		}
	}
	return w
}

// wordOf returns a word's place in the question, or -1.
func (w *wordTerms) wordOf(term termID) int {
	if w.may[uint8(term)/64]&(1<<(term%64)) == 0 {
		return -1
	}
	if i := slices.Index(w.terms, term); i >= 0 {
		return w.words[i]
	}
	return -1
}

// passageFinder is what a hit keeps of its search, to find the part of its text that matches.
type passageFinder struct {
	*vocabulary
	*wordTerms
	question
}

// Passage returns the part of a statement that best matches the question, in at most so many
// bytes, with "…" where it is cut. It must be called before the graph changes.
func (h Hit) Passage(size int) string { return h.PassageOf(h.Node.OwnText(), size) }

// PassageOf is Passage for any text.
func (h Hit) PassageOf(text string, size int) string {
	if len(text) <= size || h.passages == nil {
		return text
	}
	const literalScore = 1e6 // more than any words earn
	size -= 2 * len("…")
	pieces := sentences(text, size/2)
	words, literal := make([]wordSet, len(pieces)), make([]bool, len(pieces))
	for i, piece := range pieces {
		words[i], literal[i] = h.passages.read(piece)
	}
	var from, to int
	best := -1.0
	for start := range pieces {
		if start > 0 && words[start] == 0 && !literal[start] {
			continue
		}
		end, length := start, 0
		var held wordSet
		for ; end < len(pieces) && length+len(pieces[end]) <= size; end++ {
			length += len(pieces[end])
			held |= words[end]
		}
		// The first sentence counts a little more, so that what follows the match is shown too.
		score := h.passages.weightOf(held) + h.passages.weightOf(words[start])/4
		if literal[start] {
			score += literalScore
		}
		if score > best {
			from, to, best = start, end, score
		}
	}
	passage := strings.Join(pieces[from:to], "")
	for ; to == len(pieces) && from > 0 && len(passage)+len(pieces[from-1]) <= size; from-- {
		passage = pieces[from-1] + passage
	}
	passage = strings.TrimSpace(passage)
	if from > 0 {
		passage = "…" + passage
	}
	if to < len(pieces) {
		passage += "…"
	}
	return passage
}

// read returns the question's words that a text holds, and whether it holds the whole question as typed.
func (f *passageFinder) read(text string) (held wordSet, literal bool) {
	text = plain(text)
	tokenize(text, func(token string, _ shape) {
		if id, ok := f.spellings.find(strings.ToLower(token)); ok {
			if word := f.wordOf(f.entries[id].term); word >= 0 {
				held |= 1 << word
			}
		}
	})
	return held, f.literal != "" && strings.Contains(strings.ToLower(text), f.literal)
}

// sentences cuts a text after each sentence and line. One that is too long is cut at a space, or else anywhere.
func sentences(text string, longest int) (pieces []string) {
	for text != "" {
		size := min(len(text), longest)
		for size < len(text) && size > utf8.UTFMax && !utf8.RuneStart(text[size]) {
			size--
		}
		head := text[:size]
		for _, end := range []string{"\n", ". ", "? ", "! ", "。"} {
			if i := strings.Index(head, end); i >= 0 {
				head = head[:i+len(end)]
			}
		}
		if i := strings.LastIndexByte(head, ' '); len(head) == size && size < len(text) && i > 0 {
			head = head[:i+1]
		}
		pieces, text = append(pieces, head), text[len(head):]
	}
	return pieces
}
