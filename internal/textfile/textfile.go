// Package textfile is the one place where bytes become text. It reads UTF-8, UTF-16
// with its byte order mark, or the encoding that it is told. It never guesses.
package textfile

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"loregraph/internal/fault"
)

// Mark is the byte order mark, as UTF-8.
const Mark = "\uFEFF"

// LineEnds replaces each line end with "\n".
var LineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Remedy is what a person can do about a file that is not UTF-8.
const Remedy = "Save it as UTF-8, or import it with its encoding, such as --encoding windows-1252 for Western Europe or windows-1251 for Cyrillic"

// CheckName fails for a name that is no encoding. Other functions take only checked names, or none.
func CheckName(name string) error {
	if _, err := htmlindex.Get(name); name != "" && err != nil {
		return fault.Invalid("there is no encoding %s. Give a name that browsers know, such as windows-1252, iso-8859-2, shift_jis, gbk or utf-16le", fault.Quote(name))
	}
	return nil
}

// decoder lets a byte order mark win over the name. With neither it passes the bytes on.
func decoder(name string) transform.Transformer {
	named, err := htmlindex.Get(name)
	if err != nil {
		named = encoding.Nop
	}
	return unicode.BOMOverride(named.NewDecoder())
}

// NewReader decodes a stream. Its caller must check that what comes out is valid UTF-8.
func NewReader(r io.Reader, name string) io.Reader { return transform.NewReader(r, decoder(name)) }

// Decode returns the text of a file that a person imports. Line ends stay as they are.
func Decode(data []byte, name string) (string, error) { return decode(data, name, Remedy) }

// DecodeUnicode is Decode for input whose encoding can't be named.
func DecodeUnicode(data []byte) (string, error) { return decode(data, "", "Save it as UTF-8") }

func decode(data []byte, name, remedy string) (string, error) {
	text, _, err := transform.Bytes(transform.Chain(decoder(name), encoding.UTF8Validator), data)
	if err != nil {
		return "", fault.Invalid("line %d is not UTF-8 text. %s", 1+bytes.Count(text, []byte("\n")), remedy)
	}
	// Zero bytes are valid UTF-8, but no text starts with them.
	if bytes.Contains(text[:min(len(text), 4)], []byte{0}) {
		return "", fault.Invalid("it is not UTF-8 text: it has zero bytes, as utf-16le has with no byte order mark. %s", remedy)
	}
	return strings.TrimLeft(string(text), Mark), nil
}
