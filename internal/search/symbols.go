package search

import "unicode/utf8"

// symbolSet sums up the punctuation and symbols of a text, so that a search for them
// reads few nodes. Bits 0 to 31 stand for the ASCII symbols. Bits 32 to 47 are shared by
// ASCII symbols that a word follows at once, as in a.b, and the rest by all other symbols.
type symbolSet uint64

func symbolsOf(text string) (set symbolSet) {
	var before symbolSet // the ASCII symbol just read, if any
	for _, r := range text {
		if r >= utf8.RuneSelf {
			before = 0
			if classify(r) == separator {
				set |= 1 << (48 + r%16)
			}
			continue
		}
		if before != 0 && asciiClasses[r] != separator {
			set |= (before | before>>16) & 0xffff << 32
		}
		before = asciiSymbols[r]
		set |= before
	}
	return set
}

var asciiSymbols = func() (sets [utf8.RuneSelf]symbolSet) {
	for i, r := range "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~" {
		sets[r] = 1 << i
	}
	return sets
}()
