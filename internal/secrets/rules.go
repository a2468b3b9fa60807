package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// rule is the pattern of one provider's token, from the rule set of gitleaks.
type rule struct {
	ID          string
	Regex       string
	Path        string   // set if the rule is only for files of some name
	SecretGroup int      // the group that holds the token; if 0, the first that matched
	Entropy     float64  // a match with no more bits per character is no token
	Keywords    []string // in lower case; a text with none of them can't match
	Allowlists  []struct{ Regexes []string }

	// needsName says that the token has no mark of its own, and is known only by
	// the name that it is assigned to, as in DATADOG_API_KEY=….
	needsName bool
	pattern   func() *regexp.Regexp
	harmless  []func() *regexp.Regexp // from Allowlists
}

// The rules are written for source code. These are the parts of their patterns
// that need another form for prose.
const (
	// tokenEnd accepts only a quote, a space or a semicolon after a token. In a
	// sentence a full stop, a comma or a bracket may follow.
	tokenEnd = `(?:[\x60'"\s;]|\\[nr]|$)`
	// nameStart matches the start of a variable's name. It decides nothing, and is slow.
	nameStart  = `[\w.-]{0,50}?`
	assignment = `(?:=|>|:{1,3}=|\|\||:|=>|\?=|,)`
)

// unusedRules take too much ordinary text, or too much of the text around a
// key. This package has narrower patterns for what they look for.
var unusedRules = []string{"generic-api-key", "private-key", "curl-auth-header", "curl-auth-user"}

// rules reads the rule set when the first text needs it. A pattern is compiled
// at its first use, since compiling them all would slow every start.
var rules = sync.OnceValue(func() []*rule {
	var set struct{ Rules []*rule }
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &set); err != nil {
		panic(err) // the text is part of the binary, and the tests read it
	}
	used := slices.DeleteFunc(set.Rules, func(r *rule) bool { return r.Path != "" || slices.Contains(unusedRules, r.ID) })
	forProse := strings.NewReplacer(tokenEnd, `(?:\W|$)`, nameStart, "")
	for _, r := range used {
		r.needsName = strings.Contains(r.Regex, assignment)
		r.pattern = lazyPattern(forProse.Replace(r.Regex))
		for _, list := range r.Allowlists {
			for _, pattern := range list.Regexes {
				r.harmless = append(r.harmless, lazyPattern(pattern))
			}
		}
	}
	return used
})

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// find returns the tokens that the pattern matches in a text.
func (r *rule) find(text string) []span {
	var tokens []span
	for _, match := range r.pattern().FindAllStringSubmatchIndex(text, -1) {
		token := firstGroup(match, max(r.SecretGroup, 1))
		// In a few rules the groups are mere parts of the token, whose start is the match's.
		if !r.needsName && strings.ContainsFunc(text[match[0]:token.start], isLetterOrDigit) {
			token = span{match[0], match[1]}
		}
		tokens = append(tokens, token)
	}
	return tokens
}

// firstGroup returns the first group from a number on that took part in a match, or else the whole match.
func firstGroup(match []int, from int) span {
	for group := from; 2*group < len(match); group++ {
		if match[2*group] >= 0 {
			return span{match[2*group], match[2*group+1]}
		}
	}
	return span{match[0], match[1]}
}

// allows reports whether the rule set knows the token to be harmless, such as
// the key that a provider's manual uses as its example.
func (r *rule) allows(token string) bool {
	return slices.ContainsFunc(r.harmless, func(pattern func() *regexp.Regexp) bool { return pattern().MatchString(token) })
}
