package secrets

import (
	"iter"
	"math"
	"slices"
	"strings"
)

const (
	shortestToken = 16
	// longestName is how far before a token its name is looked for.
	longestName = 80
	// longestNamed bounds the text that the slow patterns for named tokens read.
	longestNamed = 600
)

var (
	// otherToken has the marks of providers that the rule set lacks, or knows at one length only.
	otherToken = lazyPattern(`\b(?:sk-|gsk_|xai-|pa-|tvly-|r8_|ATATT3)[\w=-]{24,}`)
	// namedValue is a value that follows the name of a credential, in code or in a sentence.
	namedValue = lazyPattern(`(?i)(?:` + credentialName + `(?: (?:for|of) [\w.-]+)?["'*\x60 \t]{0,4}(?::=|=>|[:=]| is:? )|\bbearer |authorization: basic )` +
		`["'*\x60 \t]{0,4}([\w+/~-][\w+/~.-]{14,}[\w+/~-]={0,2})`)
	// endsInName matches the text before a value, if that is a credential's name and an assignment.
	endsInName = lazyPattern(`(?i)(?:` + credentialName + `|[_-]key)["'\x60\s]*[:=>]+["'\x60\s]*$`)
	// digest matches a commit hash, a checksum or a UUID.
	digest = lazyPattern(`^(?:0x)?[0-9a-fA-F-]+$`)
	// sample matches what a manual prints in place of a token.
	sample = lazyPattern(`your|Your|YOUR|example|placeholder`)
)

// credentialName is how the name of a credential ends. "Key" alone is not
// enough, because caches, tables and facts have keys too.
const credentialName = `(?:secret|passw(?:or)?d|token|(?:api|access|account|auth|secret|private|signing|encryption|master)[ _.-]?key)`

// nameWords are the words of which every match of credentialName or endsInName holds one.
var nameWords = []string{"key", "token", "secret", "passw", "bearer", "basic"}

// findTokens returns the providers' tokens in a text. Patterns are slow, so
// they read only the long words, of which ordinary text has few.
func findTokens(text string) []span {
	var spans []span
	for word := range longWords(text) {
		spans = append(spans, markedTokens(text, word)...)
		spans = append(spans, namedTokens(text, word)...)
	}
	return spans
}

// longWords yields each run of the characters that tokens are made of, if it could hold one.
func longWords(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := 0; start < len(text); {
			end := start
			for end < len(text) && isTokenByte(text[end]) {
				end++
			}
			if start > 0 && start < end && text[start-1] == '\\' && strings.IndexByte("nrt", text[start]) >= 0 {
				start++ // the letter of an escape such as \n is no part of the word
			}
			if end-start >= shortestToken && !yield(span{start, end}) {
				return
			}
			start = end + 1
		}
	}
}

// markedTokens returns the tokens in a word that their own shape gives away, such as ghp_….
func markedTokens(text string, at span) []span {
	word := text[at.start:at.end]
	if digest().MatchString(word) {
		return nil
	}
	var spans []span
	lower := strings.ToLower(word)
	for _, r := range rules() {
		if r.needsName || !containsAny(lower, r.Keywords) {
			continue
		}
		for _, token := range r.find(word) {
			if isToken(r, word, token) {
				spans = append(spans, span{at.start + token.start, at.start + endOfToken(word, token.end)})
			}
		}
	}
	for _, match := range otherToken().FindAllStringIndex(word, -1) {
		standsAlone := match[0] == 0 || word[match[0]-1] != '-'
		if standsAlone && hasRandomPart(word[match[0]:match[1]]) {
			spans = append(spans, span{at.start + match[0], at.start + match[1]})
		}
	}
	return spans
}

// isToken judges what a rule has matched within a word.
func isToken(r *rule, word string, at span) bool {
	const longestMark = 12
	token := word[at.start:at.end]
	if len(token) < shortestToken || digest().MatchString(token) || sample().MatchString(token) {
		return false
	}
	if strings.ContainsAny(token[:longestMark], "_-") {
		return true // a mark such as "ghp_" does not occur by chance
	}
	// A mark such as "EAAA" does occur by chance, inside an image in base64.
	before := at.start > 0 && isBase64Byte(word[at.start-1])
	after := at.end < len(word) && isBase64Byte(word[at.end])
	if (before || after) && !strings.Contains(token, ".") {
		return false
	}
	return entropy(token) > r.Entropy && !r.allows(token)
}

// endOfToken takes in the rest of a token that is longer than its rule expects.
func endOfToken(word string, end int) int {
	for end < len(word) && isLetterOrDigit(rune(word[end])) {
		end++
	}
	return end
}

// namedTokens returns the tokens in a word that only the name before them gives away.
func namedTokens(text string, word span) []span {
	isCall := strings.HasPrefix(text[word.end:], "(")
	if isCall || !hasDigit(text[word.start:word.end]) {
		return nil
	}
	start := max(0, word.start-longestName)
	start += strings.LastIndexByte(text[start:word.start], '\n') + 1
	around := text[start:min(word.end, word.start+longestNamed)]
	lower := strings.ToLower(around)
	if !containsAny(lower, nameWords) {
		return nil
	}
	var spans []span
	add := func(token span) {
		found := span{start + token.start, start + token.end}
		if found.end == word.start+longestNamed {
			found.end = word.end
		}
		if found.start >= word.start { // an earlier word has had its own turn
			spans = append(spans, found)
		}
	}
	for _, match := range namedValue().FindAllStringSubmatchIndex(around, -1) {
		if isNamedValue(around[match[0]:match[2]], around[match[2]:match[3]]) {
			add(span{match[2], match[3]})
		}
	}
	for _, r := range rules() {
		if !r.needsName || !containsAny(lower, r.Keywords) {
			continue
		}
		for _, token := range r.find(around) {
			if endsInName().MatchString(around[:token.start]) && looksRandom(around[token.start:token.end]) {
				add(token)
			}
		}
	}
	return spans
}

// isNamedValue judges a value that follows a credential's name. A hash or a
// UUID that is merely called a token is more often a cursor or an id.
func isNamedValue(name, value string) bool {
	if strings.HasPrefix(strings.ToLower(name), "token") && digest().MatchString(value) {
		return false
	}
	return looksRandom(value) && !sample().MatchString(value)
}

// isNamedCredential reports whether a member of a JSON object is a credential by its key.
func isNamedCredential(key, value string) bool {
	if len(value) < shortestToken || len(value) > longestNamed || !containsAny(strings.ToLower(key), nameWords) {
		return false
	}
	line := key + ": " + value
	return slices.Contains(findTokens(line), span{len(line) - len(value), len(line)})
}

// looksRandom tells "q7Zk20xVb9…" from words and names. In random text the
// kind of character (digit, small letter, capital) changes every few places.
func looksRandom(text string) bool {
	changes := 0
	for i := 1; i < len(text); i++ {
		a, b := kindOf(text[i-1]), kindOf(text[i])
		if a != b && a != punctuation && b != punctuation {
			changes++
		}
	}
	return 5*changes >= len(text) && hasDigit(text)
}

// hasRandomPart reports whether a long stretch with no punctuation looks
// random. A name that merely ends in a UUID or a short hash has none.
func hasRandomPart(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return !isLetterOrDigit(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return len(part) >= shortestToken && looksRandom(part) })
}

// entropy returns the bits of information per character, as the rule set counts them.
func entropy(text string) float64 {
	var counts [256]float64
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := count / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
