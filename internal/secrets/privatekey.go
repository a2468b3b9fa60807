package secrets

import "strings"

// The parts of a private key in PEM or in PGP's armour.
const (
	keyName = `[A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----`
	// keyGap is what stands between two lines: also a line break spelled \n or <br>, and the > of a quotation.
	keyGap    = `(?:\s|\\+[nr]|>|<br ?/?>)`
	keyHeader = `[A-Za-z-]+: [^\n\\]*`
	keyLine   = `[A-Za-z0-9+/=]{16,}`
	keyTail   = `[A-Za-z0-9+/=]+`
)

// privateKey matches a key even if its end was cut off. It does not match a
// sentence that only names the line with which keys begin.
var privateKey = lazyPattern(`-----BEGIN ` + keyName + `(?:` + keyGap + `|` + keyHeader + `)*` +
	keyLine + `(?:` + keyGap + `+` + keyLine + `)*` +
	`(?:(?:` + keyGap + `+` + keyTail + `){0,2}` + keyGap + `*-----END ` + keyName + `)?`)

func findPrivateKeys(text string) []span {
	if !strings.Contains(text, "PRIVATE KEY") {
		return nil
	}
	var spans []span
	for _, match := range privateKey().FindAllStringIndex(text, -1) {
		spans = append(spans, span{match[0], match[1]})
	}
	return spans
}
