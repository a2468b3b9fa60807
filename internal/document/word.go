package document

import (
	"context"
	"fmt"
	"strings"

	"loregraph/internal/document/word"
	"loregraph/internal/secrets"
)

// readWord reads a .docx file as plain text. The lines of its passages are those of that text, and only keep their order.
func (d *Document) readWord(ctx context.Context, filter *secrets.Filter, data []byte) error {
	const unread = "holds text in another format, which is not read. Open it in Word and save it again, which converts that text"
	read, err := word.Read(ctx, filter, data)
	switch {
	case err != nil:
		return err
	case len(read.Body) > MaxSize:
		return errTooLong
	case strings.Count(read.Body, "\n") > maxLines:
		return errTooManyLines
	case read.Body == "" && read.Unread:
		return fmt.Errorf("%w: it only %s", ErrNoText, unread)
	case read.Body == "":
		return fmt.Errorf("%w: it is empty, or has only pictures, whose words are not read", ErrNoText)
	case read.Unread:
		d.Problems = append(d.Problems, "the document also "+unread)
	}
	text := filter.Lines(read.Body) + "\n"
	o := outline{text: text, lines: lineStarts(text, 1)}
	for _, line := range read.Sections {
		start := o.lines[line].offset
		words, _, _ := strings.Cut(text[start:], "\n")
		o.headings = append(o.headings, heading{start, headingText(words)})
	}
	if read.HasTitle {
		d.Title = o.headings[0].text
	}
	d.Hash = Hash(d.Title, text, fmt.Sprint(read.Sections))
	d.Passages = o.passages(d.Title)
	return nil
}
