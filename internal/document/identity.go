package document

import (
	"cmp"
	"path/filepath"
	"strings"

	"loregraph/internal/fault"
)

// Identify names a document that came by itself. Its id decides what it
// replaces: the same file, else the same source and title, else only the same text.
func (d *Document) Identify(file, title, source string) error {
	const longestLabel, openingWords = 2000, 8
	if len(title) > longestLabel || len(source) > longestLabel {
		return fault.New(fault.TooLarge, "title and source may each take %d bytes at most. Put the content in text", longestLabel)
	}
	d.ID = FitID("doc:" + cmp.Or(file, strings.TrimSpace(source+" "+title), d.Hash))
	d.File, d.Title = file, cmp.Or(title, d.Title, Stem(file), source)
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

// Prose returns the lines of a passage but for headings, which notes often share.
func Prose(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}
