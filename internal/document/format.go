package document

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"loregraph/internal/fault"
	"loregraph/internal/secrets"
	"loregraph/internal/textfile"
)

// maxPackedSize is the most bytes that a PDF or Word file may have. Most of them are pictures.
const maxPackedSize = 256 << 20

var (
	// ErrNoText is within the error for a file that is whole, and has no words to store.
	ErrNoText = fault.Invalid("the document has no text to store")
	// ErrBlank is ErrNoText where no cause is known.
	ErrBlank = fmt.Errorf("%w. Check that it is the right one", ErrNoText)
)

// packedFormats has, by their extensions, the readers of the files that are not text.
var packedFormats = map[string]func(*Document, context.Context, *secrets.Filter, []byte) error{
	".pdf":  (*Document).readPDF,
	".docx": (*Document).readWord,
}

// saveAs tells what to make of a document that can't be read as it is.
var saveAs = map[string]string{
	".doc": asWord, ".odt": asWord, ".rtf": asWord, ".pages": asWord, ".wpd": asWord, ".wps": asWord, ".gdoc": asWord,
	".ppt": asPDF, ".pptx": asPDF, ".odp": asPDF, ".epub": asPDF, ".mobi": asPDF, ".djvu": asPDF, ".xps": asPDF, ".one": asPDF,
	".mht": asPDF, ".mhtml": asPDF, ".webarchive": asPDF,
}

const asWord, asPDF = "Word (.docx) or PDF", "PDF"

func extensionOf(name string) string { return strings.ToLower(filepath.Ext(name)) }

func isHTML(name string) bool { return hasExtension(name, ".html", ".htm", ".xhtml") }

// isPacked reports whether a file of this name holds its text in a form that must be unpacked.
func isPacked(name string) bool { return packedFormats[extensionOf(name)] != nil }

// IsImportable reports whether the import of a folder reads a file of this name.
func IsImportable(name string) bool {
	isLock := strings.HasPrefix(filepath.Base(name), "~$") // Word keeps one beside an open file
	return IsMarkdown(name) || isPacked(name) && !isLock
}

// HasKnownFormat reports whether a file's name tells ParseFile how to read it, or what it must be saved as.
func HasKnownFormat(name string) bool {
	return IsMarkdown(name) || isPacked(name) || isHTML(name) || saveAs[extensionOf(name)] != ""
}

// ParseFile is ParseWithout for the content of a file. encoding is what the user has named, if anything.
func ParseFile(ctx context.Context, filter *secrets.Filter, name string, data []byte, encoding string) (*Document, error) {
	if format := saveAs[extensionOf(name)]; format != "" {
		return nil, fault.Invalid("%s files can't be read. Open it in its program, and save or export a copy as %s", extensionOf(name), format)
	}
	if read := packedFormats[extensionOf(name)]; read != nil {
		d := &Document{}
		if err := read(d, ctx, filter, data); err != nil {
			return nil, err
		}
		d.removeSecrets(filter)
		return d, nil
	}
	if bytes.HasPrefix(data, []byte(pdfMark)) {
		return nil, errUnnamedPDF
	}
	text, err := textfile.Decode(data, cmp.Or(encoding, textfile.Declared(data)))
	if err != nil {
		// No encoding makes text of a picture or an archive.
		if kind := http.DetectContentType(data); !strings.HasPrefix(kind, "text/") && kind != "application/octet-stream" {
			return nil, errNotText
		}
		return nil, err
	}
	return ParseWithout(ctx, filter, name, textfile.LineEnds.Replace(text))
}

// citation returns a passage's source: the file, and the place that a person can look up in it.
func (d *Document) citation(p Passage) string {
	switch {
	case isPDF(d.File):
		return d.Source + ", " + strings.ToLower(p.Heading)
	case !hasExtension(d.File, ".docx"):
		return fmt.Sprintf("%s:%d", d.Source, p.Line)
	case p.Heading != "":
		return d.Source + `, under "` + p.Heading + `"`
	}
	return d.Source
}
