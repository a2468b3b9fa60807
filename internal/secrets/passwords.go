package secrets

import "strings"

var (
	// addressPassword matches the password in scheme://user:password@host. People
	// don't always escape the "@" or "/" in one, so it runs to the last "@" before the host.
	addressPassword = lazyPattern(`://[^\s:/\["'\x60]*:([^\s@"\x60]+(?:@[^\s/@"'\x60,?]+|@\w+/\w+)*)@[\w\[/$<{]`)
	// settingPassword matches one in a URL's query, a connection string or a line of a .env file.
	settingPassword = lazyPattern(`(?:[?&;](?i:password|passwd)|; ?(?i:password|pwd)|PASSWORD)=([^\s&;"'\x60]*[^\s&;"'\x60.,)])`)
	// port matches what follows the colon where that is a port, as in http://host:8080/@ana.
	port = lazyPattern(`^(?:\d+|port|\$?\{\w+\}|<\w+>)[/?#,)]`)
	// standIn matches what people write in place of a password: a variable, a gap or the word itself.
	standIn = lazyPattern(`^(?:[<{\[].*|\$[{(].*|\$(?:[A-Z_][A-Z_0-9]*|[a-z_]+)|%s|%\w+%|[*xX.…]+|(?i:pw|[a-z_-]*(?:pass|password|passwd|pwd)(?:[_-]?here)?|secret|token|changeme))$`)
)

// findPasswords returns the passwords in addresses and settings.
func findPasswords(text string) []span {
	var spans []span
	if strings.Contains(text, "://") && strings.Contains(text, "@") {
		for _, match := range addressPassword().FindAllStringSubmatchIndex(text, -1) {
			password := text[match[2]:match[3]]
			if !port().MatchString(password) && !standIn().MatchString(password) {
				spans = append(spans, span{match[2], match[3]})
			}
		}
	}
	if containsAny(text, []string{"word=", "WORD=", "wd=", "WD="}) {
		for _, match := range settingPassword().FindAllStringSubmatchIndex(text, -1) {
			if !standIn().MatchString(text[match[2]:match[3]]) {
				spans = append(spans, span{match[2], match[3]})
			}
		}
	}
	return spans
}
