package document

import (
	"regexp"
	"slices"
	"strings"

	"loregraph/internal/lists"
	"loregraph/internal/secrets"
)

const (
	// mostWraps is how many lines are joined to recognise a credential. More of it is then known by looking random.
	mostWraps = 32
	// mostWrapsInBlock holds within a block of base64 or a list of addresses, where each line has long words to join.
	mostWrapsInBlock = 3
)

// withoutWrappedSecrets is filter.Lines for the text of printed pages, where the end of a line may fall within a credential.
func withoutWrappedSecrets(filter *secrets.Filter, text string) string {
	if filter == nil {
		return text
	}
	printed := strings.Split(text, "\n")
	lines := strings.Split(filter.Lines(text), "\n")
	for i := range lines {
		if lines[i] == "" {
			continue
		}
		wraps := mostWraps
		if i > 0 && isLongWord(lines[i-1]) {
			wraps = mostWrapsInBlock
		}
		removeWrapped(filter, lines[i:min(i+wraps, len(lines))])
		if strings.HasSuffix(strings.TrimSuffix(lines[i], "-"), secrets.Placeholder) {
			removeRestOfKey(printed[i:], lines[i:])
			removeRest(lines[i+1:])
		}
	}
	return strings.Join(lines, "\n")
}

func isLongWord(line string) bool { return len(line) >= 32 && !strings.Contains(line, " ") }

// removeWrapped removes a credential that starts in the first line, and is known as one only with the next lines.
func removeWrapped(filter *secrets.Filter, lines []string) {
	// A hyphen at the end of a line may belong to the credential, or come from the layout.
	withHyphens, withoutHyphens := lines[0], lines[0]
	for i := 1; i < len(lines); i++ {
		word, rest, _ := strings.Cut(lines[i], " ")
		withHyphens += word
		withoutHyphens = strings.TrimSuffix(withoutHyphens, "-") + word
		for _, joined := range slices.Compact([]string{withHyphens, withoutHyphens}) {
			if word != "" && secrets.Remove(joined) != joined {
				clear(lines[:i])
				lines[0], lines[i] = filter.Text(joined), rest
				return
			}
		}
		if rest != "" {
			return
		}
	}
}

var lineOfKey = regexp.MustCompile(`^[A-Za-z0-9+/=]+$`)

// removeRestOfKey is for a private key that starts in the first line, which the filter follows only
// up to a short line or a page's footer. printed has the same lines before they were filtered.
func removeRestOfKey(printed, lines []string) {
	const mostLines = 500
	if !strings.Contains(printed[0], "PRIVATE KEY") {
		return
	}
	end := slices.IndexFunc(lists.First(printed, mostLines), func(line string) bool { return strings.Contains(line, "-----END") })
	for i := range end {
		if lineOfKey.MatchString(lines[i]) {
			lines[i] = ""
		}
	}
}

// changeOfKind matches where a digit and a letter meet, or a capital follows a small letter. Words have few such places.
var changeOfKind = regexp.MustCompile(`[a-z][A-Z]|[A-Za-z]\d|\d[A-Za-z]`)

// removeRest is given the lines after one that ends in a credential. It removes the random text with which they start.
func removeRest(lines []string) {
	for i, line := range lines {
		if line == "" {
			continue
		}
		word, rest, _ := strings.Cut(line, " ")
		isSetting := strings.ContainsAny(strings.TrimRight(word, "=.,"), ":=")
		if isSetting || len(changeOfKind.FindAllString(word, 2)) < 2 {
			return
		}
		lines[i] = rest
		if rest != "" {
			return
		}
	}
}
