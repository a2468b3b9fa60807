package search

import (
	"iter"
	"math/bits"
)

const (
	blockSize   = 32 // words
	pageSize    = 64 // blocks, one bit each
	trigramBits = 12
)

// trigramIndex tells which blocks of the vocabulary may hold a piece of a word, so that
// a search for the piece reads few of them. Each page maps the hash of a trigram
// (three bytes in a row) to the set of its 64 blocks in which that trigram occurs.
type trigramIndex []*[1 << trigramBits]uint64

func trigram(text string, at int) uint32 {
	const scatter = 0x9e3779b1
	return (uint32(text[at])<<16 | uint32(text[at+1])<<8 | uint32(text[at+2])) * scatter >> (32 - trigramBits)
}

func (s *trigramIndex) note(id wordID, text string) {
	block := int(id) / blockSize
	for len(*s) <= block/pageSize {
		*s = append(*s, new([1 << trigramBits]uint64))
	}
	page := (*s)[block/pageSize]
	for at := range len(text) - 2 {
		page[trigram(text, at)] |= 1 << (block % pageSize)
	}
}

// blocks yields the first word of each block that may hold piece, in order.
// The last few may lie past the vocabulary's end.
func (s trigramIndex) blocks(piece string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for number, page := range s {
			left := ^uint64(0)
			for at := range min(len(piece), longestWord) - 2 {
				left &= page[trigram(piece, at)]
			}
			for ; left != 0; left &= left - 1 {
				if !yield((number*pageSize + bits.TrailingZeros64(left)) * blockSize) {
					return
				}
			}
		}
	}
}
