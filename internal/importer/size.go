package importer

import (
	"hash/maphash"
	"unicode"
	"unicode/utf8"
)

// wordCounter estimates how many different words there are in some texts. It
// keeps one bit for each word's hash, so it misses a few once there are millions.
type wordCounter struct {
	count int64
	seed  maphash.Seed
	seen  []uint64
}

func (w *wordCounter) add(text string) {
	// The scripts of Chinese, Japanese and Korean start here. Search indexes each pair of their letters as a word.
	const firstUnspaced = 0x2E80
	start := 0
	for i, r := range text {
		switch end := i + utf8.RuneLen(r); {
		case r >= firstUnspaced && end <= len(text):
			w.addWord(text[start:end])
			start = i
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			w.addWord(text[start:i])
			_, size := utf8.DecodeRuneInString(text[i:])
			start = i + size
		}
	}
	w.addWord(text[start:])
}

func (w *wordCounter) addWord(word string) {
	const bits = 1 << 25
	if word == "" {
		return
	}
	if w.seen == nil {
		w.seed, w.seen = maphash.MakeSeed(), make([]uint64, bits/64)
	}
	bit := maphash.String(w.seed, word) % bits
	if mask := uint64(1) << (bit % 64); w.seen[bit/64]&mask == 0 {
		w.seen[bit/64] |= mask
		w.count++
	}
}

// StoredSize returns about how many bytes a text takes once it is escaped as JSON.
func StoredSize(text string) int {
	size := len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\' || c == '\n' || c == '\t':
			size++
		case c < ' ':
			size += len(`\u0000`) - 1
		}
	}
	return size
}
