package exporter

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// namer hands out file names that every system and Obsidian accept, and that
// differ even where letter case and the form of accents do not count.
type namer map[string]int

// device matches the names that Windows keeps for devices.
var device = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³]) *(\.|$)`)

func (taken namer) name(text string) string {
	const longest = 100 // bytes; a path on Windows may have only 260
	text = strings.Join(strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool {
		return unicode.IsSpace(r) || !unicode.IsGraphic(r) || strings.ContainsRune(`<>:"/\|?*#^[]`+"`", r)
	}), " ")
	text = strings.ToValidUTF8(text[:min(len(text), longest)], "")
	// A leading dot hides a file, and a wikilink that ends in .md means another note.
	text = cmp.Or(strings.Trim(text, ". "), "untitled")
	text = device.ReplaceAllString(text, "${1}_${2}")
	if strings.HasSuffix(strings.ToLower(text), ".md") {
		text = text[:len(text)-len(".md")] + "_md"
	}
	name := text
	// For a name that is taken, the map holds the last number that was tried after it.
	for base := foldName(text); taken[foldName(name)] > 0; taken[base]++ {
		name = fmt.Sprintf("%s %d", text, taken[base]+1)
	}
	taken[foldName(name)] = 1
	return name
}

func foldName(name string) string { return norm.NFD.String(cases.Fold().String(strings.ToUpper(name))) }
