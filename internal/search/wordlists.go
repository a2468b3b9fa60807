package search

import (
	"embed"
	"iter"
	"slices"
	"strings"
	"sync"

	"loregraph/internal/lists"
)

//go:embed wordlists/*.txt
var wordFiles embed.FS

// longestPhrase is the most tokens in a name, a role or a phrase of the word lists.
const longestPhrase = 8

// wordTables holds the word lists.
type wordTables struct {
	intents             map[string]intent   // by the singulars of a phrase's words
	relatives, synonyms map[string][]string // by phraseKey
	standing            []string            // by nameKey
}

var wordLists = sync.OnceValue(func() wordTables {
	w := wordTables{intents: map[string]intent{}, relatives: readGroups("relatives"), synonyms: readGroups("synonyms")}
	for line := range linesOf("intents") {
		name, phrases, _ := strings.Cut(line, ":")
		for phrase := range strings.SplitSeq(phrases, ",") {
			key := strings.Join(lists.Map(strings.Fields(nameKey(phrase)), singular), " ")
			w.intents[key] |= intentNames[name]
		}
	}
	for line := range linesOf("standing") {
		w.standing = append(w.standing, lists.Map(strings.Split(line, ","), nameKey)...)
	}
	return w
})

// alternatives returns the phrases that may be meant by one, without that one.
func (w wordTables) alternatives(key string) []string {
	return slices.Concat(w.relatives[key], w.synonyms[key])
}

// readGroups maps each phrase of a list to the others that it finds.
func readGroups(name string) map[string][]string {
	others := map[string][]string{}
	for line := range linesOf(name) {
		equal, narrower, _ := strings.Cut(line, ":")
		keys := phraseKeys(equal)
		all := slices.Concat(keys, phraseKeys(narrower))
		for _, key := range keys {
			others[key] = append(others[key], lists.Filter(all, func(other string) bool { return other != key })...)
		}
	}
	return others
}

// linesOf yields the lines of a word list, without comments and blank lines.
func linesOf(name string) iter.Seq[string] {
	text, _ := wordFiles.ReadFile("wordlists/" + name + ".txt") // a test reads every one
	lines := strings.Split(string(text), "\n")
	return slices.Values(slices.DeleteFunc(lines, func(line string) bool { return line == "" || line[0] == '#' }))
}

func phraseKeys(phrases string) []string {
	keys := lists.Map(strings.Split(phrases, ","), phraseKey)
	return lists.Unique(slices.DeleteFunc(keys, func(key string) bool { return key == "" }))
}

// singular drops the s of a plural. A word in another script than Latin gets its stem.
func singular(word string) string {
	const shortest = 4 // "was" and "is" are no plurals
	switch {
	case !isASCII(word):
		return stem(word)
	case len(word) >= shortest:
		return strings.TrimSuffix(word, "s")
	}
	return word
}

// phraseKey reduces a phrase to the stems of its words.
func phraseKey(phrase string) string {
	return strings.Join(lists.Map(strings.Fields(nameKey(phrase)), stem), " ")
}
