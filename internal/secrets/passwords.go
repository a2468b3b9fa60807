package secrets

import (
	"regexp"
	"strings"
)

// shortestPassword is the least length at which a password is known by looking random.
const shortestPassword = 12

// passwordPattern finds passwords in one kind of place. The first group that matches holds one.
type passwordPattern struct {
	pattern func() *regexp.Regexp
	// hints spare a text the pattern, unless it holds one of them.
	hints []string
	// mustLookRandom is for a place in which other things stand too.
	mustLookRandom bool
}

var passwordPatterns = []passwordPattern{
	// scheme://user:password@host. People don't always escape the "@" or "/" in
	// a password, so it runs to the last "@" before the host.
	{pattern: lazyPattern(`://[^\s:/\["'\x60]*:([^\s@"\x60]+(?:@[^\s/@"'\x60,?]+|@\w+/\w+)*)@[\w\[/$<{]`), hints: []string{"@"}},
	// A token in place of the user, as Git takes one.
	{pattern: lazyPattern(`https://([\w-]{20,})@\w`), hints: []string{"@"}, mustLookRandom: true},
	// The address of MySQL's driver for Go, which has no scheme.
	{pattern: lazyPattern(`\w:([^\s:@"'\x60]+)@tcp\(`), hints: []string{"@tcp("}},
	// A URL's query, or a connection string.
	{
		pattern: lazyPattern(`(?:[?&;](?i:password|passwd)|; ?(?i:password|pwd))=([^\s&;"'\x60]*[^\s&;"'\x60.,)])`),
		hints:   []string{"word=", "WORD=", "wd=", "WD="},
	},
	// A line of a .env file, or libpq's settings. Elsewhere "password=" is mostly source code.
	{
		pattern: lazyPattern(`(?:PASSWORD|\b(?:host|port|user|dbname)=[^\s,]+ +password)=(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'\x60]*[^\s"'\x60.,;)]))`),
		hints:   []string{"PASSWORD=", " password="},
	},
	// What a password manager makes, with symbols that no token has.
	{
		pattern: lazyPattern(`(?i)(?:pass(?:word|wd)?|[_"' ]pwd|secret(?:_key)?)["']? *[:=] *` +
			`(?:"([^"\s]{12,})"|'([^'\s]{12,})'|([^\s"'\x60(\[.;,]{12,})(?:\s|$))`),
		hints:          []string{"pass", "Pass", "PASS", "pwd", "PWD", "ecret", "SECRET"},
		mustLookRandom: true,
	},
	// The same with Markdown around it, or with only a space before it, as in a row of a PDF's table.
	{
		pattern:        lazyPattern(`(?i)^\W*(?:[\w-]+[ _])?password[*:]* +\x60?([^\s"'\x60(\[.;,]{12,})\x60?\s*$`),
		hints:          []string{"assword", "ASSWORD"},
		mustLookRandom: true,
	},
}

var (
	// port matches what follows the colon where that is a port, as in http://host:8080/@ana.
	port = lazyPattern(`^(?:\d+|port|\$?\{\w+\}|<\w+>)[/?#,;)]`)
	// passwordHash matches what a program stores in place of a password.
	passwordHash = lazyPattern(`^(?:\$(?:[0-9]\w?|argon2\w*|scrypt)\$|(?:pbkdf2\w*|scrypt|sha\d+)[:$])`)
	// standIn matches what people write in place of a password: a variable, a gap or the word itself.
	standIn = lazyPattern(`^(?:[<{\[].*|\$[{(].*|\$(?:[A-Z_][A-Z_0-9]*|[a-z_]+)|%s|%\w+%|[*xX.…]+|` +
		`(?i:pw|[a-z_-]*(?:pass|password|passwd|pwd)(?:[_-]?here)?|secret|token|changeme))$`)
)

// findPasswords returns the passwords in addresses and settings. It reads only
// the lines that hold a hint, since the patterns are slow.
func findPasswords(text string) []span {
	var spans []span
	for _, p := range passwordPatterns {
		if !containsAny(text, p.hints) {
			continue
		}
		offset := 0
		for line := range strings.Lines(text) {
			if containsAny(line, p.hints) {
				spans = p.appendMatches(spans, line, offset)
			}
			offset += len(line)
		}
	}
	return spans
}

func (p passwordPattern) appendMatches(spans []span, line string, offset int) []span {
	for _, match := range p.pattern().FindAllStringSubmatchIndex(line, -1) {
		at := firstGroup(match, 1)
		password := line[at.start:at.end]
		isPort := strings.HasPrefix(line[match[0]:], "://") && port().MatchString(password)
		isHarmless := isPort || standIn().MatchString(password) || passwordHash().MatchString(password)
		if !isHarmless && (!p.mustLookRandom || looksRandom(password)) {
			spans = append(spans, span{offset + at.start, offset + at.end})
		}
	}
	return spans
}
