package secrets

import (
	"slices"
	"strings"
)

const (
	// longestName is how far before a token its name is looked for.
	longestName = 80
	// longestNamed bounds the text that the slow patterns of this file read.
	longestNamed = 600
)

// The parts of a name with its value, in code, in a setting or in a sentence.
const (
	// strongName is the end of a name that only credentials have.
	strongName = `secret|secret_key_base|passw(?:or)?[dt]|passphrase|api-schlüssel|密钥|密码|пароль|contraseña|` +
		`(?:api|access|account|auth|secret|private|signing|encryption|master)[ _.-]?key`
	// weakName is one that cursors, caches and ids have too.
	weakName = `token|токен|bearer|authorization: basic|[_-](?:key|pass|pwd)| -u [\w.-]+`
	gap      = `[\s"'\x60*\\\]:：=>|]{1,10}`
	link     = `(?: (?:for|of) [\w.-]+)?` + gap + `(?:(?:is|ist|es|est|str|value)` + gap + `)?`
)

var (
	namedValue = lazyPattern(`(?i)(?:(` + strongName + `)|` + weakName + `)(` + link + `)([\w+/~-][\w+/~.-]{14,}[\w+/~-]={0,2})`)
	// endsInName matches the text before a value, if that is a name and an assignment.
	endsInName = lazyPattern(`(?i)(?:` + strongName + `|` + weakName + `)["'\x60\s]*[:=>]+["'\x60\s]*$`)
)

// nameWords are words of which every name holds one.
var nameWords = []string{"key", "token", "secret", "pass", "pwd", "bearer", "basic", " -u ", "schlüssel", "токен", "пароль", "密", "contraseña"}

// namedTokens returns the tokens in a word that only the name before them gives away.
func namedTokens(text string, word span) []span {
	isCall := strings.HasPrefix(text[word.end:], "(")
	if isCall || !hasDigitOrCapital(text[word.start:word.end]) {
		return nil
	}
	start := max(0, word.start-longestName)
	around := text[start:min(word.end, word.start+longestNamed)]
	lower := strings.ToLower(around)
	if !containsAny(lower, nameWords) {
		return nil
	}
	var spans []span
	for _, token := range slices.Concat(valuesAfterNames(around), providersValues(around, lower)) {
		found := span{start + token.start, start + token.end}
		if found.end == word.start+longestNamed {
			found.end = word.end
		}
		if found.start >= word.start { // a token in an earlier word was found with that word
			spans = append(spans, found)
		}
	}
	return spans
}

// valuesAfterNames returns the random strings that follow a credential's name. A
// hash or a UUID counts only if the name is strong, and is plainly given that value.
func valuesAfterNames(text string) []span {
	var spans []span
	for _, match := range namedValue().FindAllStringSubmatchIndex(text, -1) {
		isStrong, link, value := match[2] >= 0, text[match[4]:match[5]], text[match[6]:match[7]]
		isAssigned := strings.TrimSpace(link) != "" && !strings.Contains(link, "\n")
		isBearer := strings.EqualFold(text[match[0]:match[4]], "bearer")
		mayBeDigest := (isStrong && isAssigned) || isBearer
		if digest().MatchString(value) && !mayBeDigest {
			continue
		}
		if looksRandom(value) && !sample().MatchString(value) && !isPath(value) {
			spans = append(spans, span{match[6], match[7]})
		}
	}
	return spans
}

// isPath tells "users/42/3f2a….png" from a key in base64, which has capitals and no full stop.
func isPath(value string) bool {
	return strings.Contains(value, "/") && (strings.Contains(value, ".") || strings.ToLower(value) == value)
}

// providersValues returns the values that the rule set knows by a provider's name, even if they look like hashes.
func providersValues(text, lower string) []span {
	var spans []span
	for _, r := range rules() {
		if !r.needsName || !containsAny(lower, r.Keywords) {
			continue
		}
		for _, token := range r.find(text) {
			if endsInName().MatchString(text[:token.start]) && looksRandom(text[token.start:token.end]) {
				spans = append(spans, token)
			}
		}
	}
	return spans
}

// isNamedCredential reports whether a member of a JSON object is a credential by its key.
func isNamedCredential(key, value string) bool {
	if len(value) < shortestPassword || len(value) > longestNamed || !containsAny(strings.ToLower(key), nameWords) {
		return false
	}
	line := key + `: "` + value + `"`
	return slices.Contains(find(line), span{len(line) - len(value) - 1, len(line) - 1})
}
