package search

import "hash/maphash"

var hashSeed = maphash.MakeSeed()

// lexicon numbers strings in the order added. Unlike a map it holds no pointers for
// the garbage collector to follow, and its texts lie in one array that can be searched.
type lexicon struct {
	slots  []slot
	starts []uint32 // of each text in blob
	blob   []byte   // every text with a line break after it, so that no piece spans two
}

// slot is a place of an open-addressed table.
type slot struct {
	hash   uint32
	number uint32 // from 1; 0 in a free slot
}

func (l *lexicon) len() int { return len(l.starts) }

// start returns where a text begins in the blob, or the blob's end.
func (l *lexicon) start(number int) int {
	if number >= len(l.starts) {
		return len(l.blob)
	}
	return int(l.starts[number])
}

// text returns the lexicon's own bytes.
func (l *lexicon) text(number int) []byte { return l.blob[l.starts[number] : l.start(number+1)-1] }

func (l *lexicon) find(text string) (number int, ok bool) {
	if len(l.slots) == 0 {
		return 0, false
	}
	s := l.slotFor(text, uint32(maphash.String(hashSeed, text)))
	return int(s.number) - 1, s.number != 0
}

func (l *lexicon) add(text string) (number int, isNew bool) {
	l.reserve(l.len() + 1)
	hash := uint32(maphash.String(hashSeed, text))
	s := l.slotFor(text, hash)
	isNew = s.number == 0
	if isNew {
		l.starts = append(l.starts, uint32(len(l.blob)))
		l.blob = append(append(l.blob, text...), '\n')
		*s = slot{hash, uint32(l.len())}
	}
	return int(s.number) - 1, isNew
}

// slotFor returns the slot of the text, or the free one where it belongs.
func (l *lexicon) slotFor(text string, hash uint32) *slot {
	for i, mask := hash, uint32(len(l.slots)-1); ; i++ {
		if s := &l.slots[i&mask]; s.number == 0 || (s.hash == hash && string(l.text(int(s.number)-1)) == text) {
			return s
		}
	}
}

// reserve makes the table fit so many texts.
func (l *lexicon) reserve(texts int) {
	if 4*texts <= 3*len(l.slots) {
		return
	}
	size := 64
	for 4*texts > 3*size {
		size *= 2
	}
	slots, mask := make([]slot, size), uint32(size-1)
	for _, s := range l.slots {
		if s.number != 0 {
			i := s.hash
			for slots[i&mask].number != 0 {
				i++
			}
			slots[i&mask] = s
		}
	}
	l.slots = slots
}
