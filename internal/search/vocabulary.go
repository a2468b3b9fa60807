package search

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"
)

type (
	wordID uint32
	termID uint32
)

// word is one folded spelling.
type word struct {
	term termID
	uses int32 // occurrences in nodes; at zero the word awaits dropUnused
}

// spelled is a word that can be the correction of a typo: one with no digits.
type spelled struct {
	word    wordID
	letters letterSet
}

// vocabulary holds every spelling, and the postings of each stem.
type vocabulary struct {
	spellings    lexicon // by wordID, as are entries
	entries      []word
	trigramIndex trigramIndex
	spelled      []spelled
	unused       int         // words with no uses
	stems        lexicon     // by termID, as are the rest
	postings     [][]posting // in the order of handles
	bounds       []postingBound
}

// intern returns the id of a word, adding it with its stem if it is new.
func (v *vocabulary) intern(text, stem string) wordID {
	number, isNew := v.spellings.add(text)
	id := wordID(number)
	if !isNew {
		return id
	}
	term, isNew := v.stems.add(stem)
	if isNew {
		v.postings, v.bounds = append(v.postings, nil), append(v.bounds, postingBound{length: math.MaxUint16})
	}
	v.entries = append(v.entries, word{term: termID(term)})
	v.unused++
	if !strings.HasPrefix(text, foreignMark) {
		v.trigramIndex.note(id, text)
		if !strings.ContainsFunc(text, unicode.IsDigit) {
			v.spelled = append(v.spelled, spelled{id, lettersOf(text)})
		}
	}
	return id
}

// use adds to the count of a word's occurrences, or with a negative number takes from it.
func (v *vocabulary) use(id wordID, by int32) {
	w := &v.entries[id]
	if w.uses == 0 {
		v.unused--
	}
	w.uses += by
	if w.uses == 0 {
		v.unused++
	}
}

// dropUnused removes the unused words, and returns the new ids of the others, indexed by old id.
func (v *vocabulary) dropUnused() []wordID {
	var kept vocabulary
	ids := make([]wordID, len(v.entries))
	for old, w := range v.entries {
		if w.uses > 0 {
			id := kept.intern(string(v.spellings.text(old)), string(v.stems.text(int(w.term))))
			kept.use(id, w.uses)
			term := kept.entries[id].term
			ids[old] = id
			kept.postings[term], kept.bounds[term] = v.postings[w.term], v.bounds[w.term]
		}
	}
	*v = kept
	return ids
}

// expect makes room for so many more words.
func (v *vocabulary) expect(words int) {
	v.spellings.reserve(v.spellings.len() + words)
	v.stems.reserve(v.stems.len() + words)
	v.entries, v.postings = slices.Grow(v.entries, words), slices.Grow(v.postings, words)
}

// reserve makes room in empty postings for every use, so that filling them copies nothing.
func (v *vocabulary) reserve(nodes int) {
	sizes := make([]int, len(v.postings))
	total := 0
	for _, w := range v.entries {
		more := min(int(w.uses), nodes-sizes[w.term])
		sizes[w.term] += more
		total += more
	}
	room := make([]posting, total)
	for term, size := range sizes {
		v.postings[term], room = room[:0:size], room[size:]
	}
}

func (v *vocabulary) spelling(id wordID) []byte { return v.spellings.text(int(id)) }

// term returns the id of a stem that some node holds.
func (v *vocabulary) term(stem string) (termID, bool) {
	id, ok := v.stems.find(stem)
	return termID(id), ok && len(v.postings[id]) > 0
}

// holding yields the words in use that hold piece.
func (v *vocabulary) holding(piece string) iter.Seq[wordID] {
	return func(yield func(wordID) bool) {
		needle, all := []byte(piece), &v.spellings
		for first := range v.trigramIndex.blocks(piece) {
			block := all.blob[:all.start(first+blockSize)]
			for id := first; id < all.len(); id++ {
				from := min(all.start(id), len(block))
				found := bytes.Index(block[from:], needle)
				if found < 0 {
					break
				}
				for all.start(id+1) <= from+found {
					id++
				}
				if v.entries[id].uses > 0 && all.text(id)[0] != foreignMark[0] && !yield(wordID(id)) {
					return
				}
			}
		}
	}
}
