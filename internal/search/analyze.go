package search

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// field is the part of a node that a word stands in.
type field uint8

const (
	inText field = iota
	inName
	inLabel
	inRole
	inKind
	inFactID
	inAddress
	inForeign // a stem in the node's own language, beside the word itself
	fieldBits = 3
)

// oneCount is what one occurrence in ordinary text adds to a posting's count.
const oneCount = 4

// addressCount marks a word that a node has only in its folder or its remote. It matches
// as typed, but not as a word of a question: /home/ana/shop does not say where home is.
const addressCount = 1

// fieldCounts weigh occurrences. A fact's id is seldom more than a serial number.
var fieldCounts = [...]int{inText: oneCount, inName: 2 * oneCount, inLabel: oneCount, inRole: oneCount, inKind: oneCount, inFactID: 2, inAddress: addressCount, inForeign: oneCount}

// token is one occurrence: a word and its field.
type token uint32

func newToken(id wordID, f field) token { return token(id)<<fieldBits | token(f) }
func (t token) word() wordID            { return wordID(t >> fieldBits) }
func (t token) field() field            { return field(t & (1<<fieldBits - 1)) }

// renumber gives each token's word the id that ids holds in its place.
func renumber(tokens []token, ids []wordID) {
	for i, t := range tokens {
		tokens[i] = newToken(ids[t.word()], t.field())
	}
}

// bookkeeping lists the properties of Loregraph's own types that say nothing of their content.
var bookkeeping = map[string][]string{
	graph.Fact:     append([]string{"session", "confidence", "due", "file", "line", graph.SaidKey}, graph.HiddenKeys...),
	graph.Document: {"_import", "folder"},
	graph.Passage:  append([]string{"line", "file"}, graph.HiddenKeys...),
	graph.Message:  append([]string{"role"}, graph.HiddenKeys...),
	graph.Chat:     append([]string{"folder"}, graph.HiddenKeys...),
}

// eachValue visits the searchable property values of a node.
func eachValue(n *graph.Node, visit func(key, text string)) {
	for key, value := range n.Properties.All() {
		if slices.Contains(bookkeeping[n.Type], key) {
			continue
		}
		if key == "text" && n.Type == graph.Passage {
			visit(key, n.OwnText())
			continue
		}
		if value.Kind() == rawjson.KindString {
			visit(key, value.Text())
			continue
		}
		for leaf := range value.Leaves() {
			visit(key, leaf.Text())
		}
	}
}

// localWord is a spelling as one analyzer knows it.
type localWord struct {
	lower  wordID // the same word in lower case; only that one has the other fields set
	stops  languageSet
	traits traits
	uses   int32
}

type foreignWord struct {
	word     wordID
	language language
}

// analyzer turns nodes into tokens. It gives words its own local ids, and only reads
// the vocabulary, so that several can run at once. vocabulary.adopt then maps the ids.
type analyzer struct {
	known        *vocabulary
	spellings    lexicon // in any letter case; its numbers index words, texts and stems
	words        []localWord
	texts        []string
	stems        []string // empty if the index has the word already
	foreign      map[foreignWord]wordID
	tokens       []token
	names, roles []nameEntry
}

func (a *analyzer) id(spelling string) wordID {
	number, isNew := a.spellings.add(spelling)
	if !isNew {
		return a.words[number].lower
	}
	a.words = append(a.words, localWord{})
	a.texts = append(a.texts, spelling)
	a.stems = append(a.stems, "")
	if text := strings.ToLower(spelling); text != spelling {
		lower := a.id(text)
		a.words[number].lower = lower
		return lower
	}
	a.words[number] = localWord{lower: wordID(number), stops: stopsIn(spelling)}
	if timeWords[spelling] || isYear(spelling) {
		a.words[number].traits = tellsTime
	} else if spelling == "you" {
		a.words[number].traits = spoken
	}
	if _, ok := a.known.spellings.find(spelling); !ok {
		a.stems[number] = stem(spelling)
	}
	return wordID(number)
}

// analyze fills in what the index keeps about the text of a node, and returns its symbols.
func (a *analyzer) analyze(n *graph.Node, d *document, p *profile) (symbols symbolSet) {
	a.tokens = a.tokens[:0]
	var votes languageVotes
	length := 0
	read := func(text string, f field) {
		text = plain(text)
		symbols |= symbolsOf(text)
		tokenize(text, func(spelling string, s shape) {
			id := a.id(spelling)
			a.tokens = append(a.tokens, newToken(id, f))
			w := &a.words[id]
			w.uses++
			if f != inFactID && f != inAddress && f != inKind {
				votes.add(w.stops)
				p.traits |= w.traits
				if w.stops&inEnglish == 0 && s != bigram {
					length++
				}
			}
		})
	}
	eachValue(n, func(key, text string) {
		read(text, fieldOf(n, key))
		if (n.Type != graph.Fact && n.Type != graph.Message) || key != "text" {
			return
		}
		if holdsQuestion(text) {
			p.traits |= asks | spoken
		} else if strings.Contains(text, "! ") || strings.HasSuffix(text, "!") {
			p.traits |= spoken
		}
	})
	read(n.Labels, inLabel)
	switch {
	case graph.IsRandomID(n.ID), n.IsChatOrMessage():
	case n.Type == graph.Fact:
		read(n.ID, inFactID)
	default:
		read(n.ID, inText)
	}
	d.language = votes.winner()
	if languages[d.language].stemmer != nil {
		a.addForeignStems(d.language)
	}
	d.tokens = slices.Clone(a.tokens)
	p.length = uint16(min(length, math.MaxUint16))
	return symbols
}

// fieldOf returns the field in which the words of a property stand.
func fieldOf(n *graph.Node, key string) field {
	switch {
	case graph.IsNameKey(key):
		return inName
	case isRoleKey(key):
		return inRole
	case key == "remote", key == "path" && filepath.IsAbs(n.Text(key)):
		return inAddress
	case key == "kind" && n.Type == graph.Fact:
		return inKind
	}
	return inText
}

func (a *analyzer) addForeignStems(l language) {
	for _, t := range a.tokens {
		if a.words[t.word()].stops&l.set() != 0 || t.field() == inFactID || t.field() == inAddress {
			continue
		}
		id, ok := a.foreign[foreignWord{t.word(), l}]
		if !ok {
			id = a.id(l.key(a.texts[t.word()]))
			a.foreign[foreignWord{t.word(), l}] = id
		}
		a.words[id].uses++
		a.tokens = append(a.tokens, newToken(id, inForeign))
	}
}

func holdsQuestion(text string) bool {
	return strings.Contains(text, "? ") || strings.HasSuffix(text, "?") || strings.Contains(text, "？") || strings.Contains(text, "؟")
}

func isYear(word string) bool {
	return len(word) == 4 && word >= "1900" && word <= "2099" && Digits(word) == word
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF-") == "" }
