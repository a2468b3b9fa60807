package document

import (
	"cmp"
	"path/filepath"
	"strings"

	"loregraph/internal/fault"
)

// Identify sets the id, title and source of a document that is not part of a
// folder of notes. The id decides which stored document it replaces: that of the
// same file, else that of the same source and title, else that of the same text.
func (d *Document) Identify(file, title, source string) error {
	const longestLabel, openingWords = 2000, 8
	if len(title) > longestLabel || len(source) > longestLabel {
		return fault.New(fault.TooLarge, "title and source may each take %d bytes at most. Put the content in text", longestLabel)
	}
	d.ID = FitID("doc:" + cmp.Or(file, strings.TrimSpace(source+" "+title), d.Hash))
	d.File = file
	d.Title = cmp.Or(title, d.Title, Stem(file), source)
	if d.Title == "" && len(d.Passages) > 0 {
		words := strings.Fields(d.Passages[0].Text)
		d.Title = headingText(strings.Join(words[:min(len(words), openingWords)], " "))
	}
	d.Source = cmp.Or(source, file, clip(d.Title, longestLabel))
	return nil
}

// Stem returns a file's name without its folder and extension.
func Stem(file string) string {
	_, name := filepath.Split(file)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Prose returns the lines of a passage without its headings, which many notes share.
func Prose(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && trimmed[0] != '#' {
			lines = append(lines, trimmed)
		}
	}
	return lines
}
