package match

import (
	"cmp"
	"slices"
)

const (
	largestBlock = 10 // a key that more records share says too little
	rareValue    = 6  // a value is rare if at most so many records have it
	window       = 3  // among many records with one name, each is compared with so many others
)

// entry files a record under a key. Only records with a key in common are compared.
type entry struct {
	key    uint64
	record int32
	whole  bool // the key is a whole name
}

// indexPair is two records by their numbers, the lower first.
type indexPair uint64

func pairOf(a, b int32) indexPair { return indexPair(min(a, b))<<32 | indexPair(max(a, b)) }

func (c indexPair) records() (a, b int) { return int(c >> 32), int(uint32(c)) }

// pairsByKey returns the pairs that share a rare key. Each entry yields a bounded number.
func pairsByKey(entries []entry) (found []indexPair) {
	slices.SortFunc(entries, func(a, b entry) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return cmp.Compare(a.record, b.record)
	})
	for len(entries) > 0 {
		size := 1
		for size < len(entries) && entries[size].key == entries[0].key {
			size++
		}
		block, followers := entries[:size], largestBlock
		entries = entries[size:]
		if size > largestBlock { // only whole names count, and each meets just the next few
			block = slices.DeleteFunc(block, func(e entry) bool { return !e.whole })
			followers = window
		}
		for i, a := range block {
			for _, b := range block[i+1 : min(len(block), i+1+followers)] {
				if a.record != b.record {
					found = append(found, pairOf(a.record, b.record))
				}
			}
		}
	}
	return found
}

// keys calls emit with each key of a record.
func (m *Matcher) keys(r *record, emit func(key uint64, whole bool)) {
	for _, f := range r.fields {
		if holders := m.valueCounts[f.valueHash]; holders > 1 && holders <= rareValue {
			emit(f.valueHash, false)
		}
	}
	for _, n := range r.names {
		emit(hash(n.joined), true)
		// Sums of hashes make keys that ignore the order of words.
		scope := mix(hash(r.family), hash(n.numbers))
		all := scope
		for _, word := range n.words {
			all += hash(word)
		}
		emit(all, true)
		if n.acronym() != "" {
			emit(scope+hash(n.acronym()), false)
		}
		if len(n.words) == 1 {
			typoKeys(n.joined, func(key uint64) { emit(scope+key, false) })
			continue
		}
		const mostWords = 8
		for _, word := range n.words[:min(len(n.words), mostWords)] {
			if IsNumber(word) {
				continue
			}
			// A word with a typo still has the right start or the right end.
			rest := all - hash(word)
			emit(rest, false)
			emit(rest+hash(initial(word)), false)
			if len(word) > 3 {
				emit(rest+mix(1, hash(word[:3])), false)
				emit(rest+mix(2, hash(word[len(word)-2:])), false)
			}
		}
	}
}

// typoKeys yields keys of which two words share one if they are a typo apart, or begin alike.
func typoKeys(word string, yield func(uint64)) {
	const shortest, stem, longest = 4, 6, 40
	if len(word) < shortest || len(word) > longest {
		return
	}
	for i := range word {
		yield(hash(word[:i] + word[i+len(initial(word[i:])):]))
	}
	if len(word) >= stem {
		yield(mix(1, hash(word[:stem])))
	}
}
