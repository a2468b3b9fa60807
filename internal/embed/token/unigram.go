package token

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

const (
	wordStart      = "▁"
	unknownPenalty = 10 // how far an unknown character scores below the rarest piece
)

// unigram splits each word into the likeliest run of pieces.
type unigram struct {
	characters   *charMap
	ids          map[string]int32
	scores       []float64 // log probabilities, by id
	longest      int       // bytes in a piece
	unknown      int32
	unknownScore float64
}

func newUnigram(model, normalizer gjson.Result, marks []gjson.Result) (func(string) []int32, error) {
	characters, err := newCharMap(normalizer.Get("precompiled_charsmap").Str)
	if err != nil {
		return nil, err
	}
	u := &unigram{characters: characters, ids: map[string]int32{}, unknown: int32(model.Get("unk_id").Int())}
	for _, pair := range model.Get("vocab").ForEach {
		piece := strings.Clone(pair.Get("0").Str) // lets the file's text be freed
		u.ids[piece] = int32(len(u.scores))
		u.scores = append(u.scores, pair.Get("1").Num)
		u.longest = max(u.longest, len(piece))
	}
	if len(u.scores) == 0 || model.Get("byte_fallback").Bool() {
		return nil, errors.New("the vocabulary is empty or falls back to bytes, which is not supported")
	}
	u.unknownScore = slices.Min(u.scores) - unknownPenalty
	for _, mark := range marks {
		delete(u.ids, mark.Str)
	}
	return u.encode, nil
}

func (u *unigram) encode(text string) []int32 {
	var ids []int32
	for field := range strings.FieldsSeq(u.characters.normalize(text)) {
		for word := range strings.SplitSeq(strings.TrimPrefix(field, wordStart), wordStart) {
			ids = u.appendWord(ids, wordStart+word)
		}
	}
	return ids
}

// step is the last piece of the best split that ends at some byte.
type step struct {
	score  float64
	length int // 0 while no split ends here
	id     int32
}

// appendWord finds the best split by the Viterbi method.
func (u *unigram) appendWord(ids []int32, word string) []int32 {
	best := make([]step, len(word)+1)
	offer := func(start, end int, id int32, score float64) {
		score += best[start].score
		if best[end].length == 0 || score > best[end].score {
			best[end] = step{score: score, length: end - start, id: id}
		}
	}
	for start, r := range word {
		next := start + utf8.RuneLen(r)
		for end := next; end <= min(len(word), max(next, start+u.longest)); end++ {
			if end < len(word) && !utf8.RuneStart(word[end]) {
				continue
			}
			if id, found := u.ids[word[start:end]]; found {
				offer(start, end, id, u.scores[id])
			} else if end == next {
				offer(start, end, u.unknown, u.unknownScore)
			}
		}
	}
	before := len(ids)
	for end := len(word); end > 0; end -= best[end].length {
		// A run of unknown characters is one token.
		if id := best[end].id; id != u.unknown || len(ids) == before || ids[len(ids)-1] != id {
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[before:])
	return ids
}
