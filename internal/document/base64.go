package document

import (
	"strings"

	"github.com/yuin/goldmark/util"
)

const (
	// shortestDataLine is a little less than 64, the narrowest width at which programs wrap base64.
	shortestDataLine = 60
	// shortestBareData is more than a hash, a signature or a public key takes.
	shortestBareData = 1000
)

// dataAddress matches the start of a picture or another file that stands in the text, such as "data:image/png;base64,".
var dataAddress = lazyPattern(`^data:[\w.+/-]*(?:;[\w.=-]+)*?(;base64)?,\s?`)

// encodedData finds the files in "data:" addresses, and other long runs of base64. Each becomes "…".
func encodedData(text string) (cuts []cut) {
	for at := 0; at < len(text); {
		if strings.HasPrefix(text[at:], "data:") {
			if c, ok := addressData(text, at); ok {
				cuts = append(cuts, c)
				at = c.end
				continue
			}
		}
		end := at + base64Size(text[at:])
		if end-at >= shortestBareData && isBase64(text[at:end]) {
			cuts = append(cuts, cut{at, end, "…"})
		}
		at = max(end, at+1)
	}
	return cuts
}

// addressData returns the data of the address at an offset, unless that is short enough to be an example.
func addressData(text string, at int) (cut, bool) {
	const longestHead = 200
	match := dataAddress().FindStringSubmatchIndex(text[at:min(len(text), at+longestHead)])
	if match == nil {
		return cut{}, false
	}
	start := at + match[1]
	end := start + base64Size(text[start:])
	// The rest is data with percent signs in it, as that of an SVG picture is.
	for end < len(text) && text[end] > ' ' && text[end] <= '~' && !strings.ContainsRune("\"'`<>()[]|\\", rune(text[end])) {
		end++
	}
	if end-start < shortestDataLine {
		return cut{}, false
	}
	if match[2] >= 0 {
		return cut{at + match[2], end, ",…"}, true
	}
	return cut{start, end, "…"}, true
}

// base64Size returns the length of the run of base64 characters that starts the text, over all the lines on which it is wrapped.
func base64Size(text string) int {
	end := base64Line(text)
	width, lastGap := end, ""
	for width >= shortestDataLine && text[end-1] != '=' {
		rest := strings.TrimLeft(text[end:], " \t\n")
		gap, size := text[end:len(text)-len(rest)], base64Line(rest)
		// Only the last line may be short. It is set off as the others are, and is not the first word of a sentence.
		isLast := size > 0 && gap == lastGap && !strings.HasPrefix(rest[size:], " ") || strings.HasSuffix(rest[:size], "=")
		if !strings.Contains(gap, "\n") || size < shortestDataLine && !isLast {
			break
		}
		end += len(gap) + size
		width, lastGap = size, gap
	}
	return end
}

func base64Line(text string) (size int) {
	for ; size < len(text); size++ {
		if b := text[size]; !util.IsAlphaNumeric(b) && b != '+' && b != '/' {
			break
		}
	}
	for size > 0 && size < len(text) && text[size] == '=' {
		size++
	}
	return size
}

// isBase64 tells encoded data from a gene's sequence, a long number, or a list of hashes or of signatures.
func isBase64(run string) bool {
	isMixed := run != strings.ToLower(run) && run != strings.ToUpper(run)
	return isMixed && (strings.ContainsAny(run, "+/=") || !strings.Contains(run, "\n"))
}
