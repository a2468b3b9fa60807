package secrets

import (
	"iter"
	"slices"
	"strings"
)

const shortestToken = 16

var (
	// otherToken has the marks of providers that the rule set lacks, or knows at one length only.
	otherToken = lazyPattern(`\b(?:sk-|pa-|xai-|gsk_|tvly-|r8_|pcsk_|ATATT3|GOCSPX-|ya29\.|whsec_|dckr_pat_|sbp_|sb_secret_|tskey-|\d{8,10}:AA|` +
		`discord\.com/api/webhooks/\d+/)[\w=-]{24,}`)
	// digest matches a commit hash, a checksum or a UUID.
	digest = lazyPattern(`^(?:0x)?[0-9a-fA-F-]+$`)
	// sample matches what a manual prints in place of a token.
	sample = lazyPattern(`your|Your|YOUR|example|placeholder`)
)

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
			for start < end && text[start] == '_' {
				start++ // nor is Markdown's mark for italics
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
		token := word[match[0]:match[1]]
		standsAlone := match[0] == 0 || word[match[0]-1] != '-'
		hasShortMark := token[2] == '-' // as ordinary names have too
		if standsAlone && (hasRandomPart(token) || (!hasShortMark && looksRandom(token))) {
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

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
