// Package textfile is the one place where bytes become text. It reads UTF-8, UTF-16
// with its byte order mark, or the encoding that it is told. It never guesses.
package textfile

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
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
	switch named, _ := htmlindex.Get(name); named {
	case nil:
		return unicode.BOMOverride(transform.Nop)
	case unicode.UTF8: // it must also replace the broken letters of a file that has the mark
		return transform.Chain(unicode.BOMOverride(transform.Nop), named.NewDecoder())
	default:
		return unicode.BOMOverride(named.NewDecoder())
	}
}

// NewReader decodes a stream. Its caller must check that what comes out is valid UTF-8.
func NewReader(r io.Reader, name string) io.Reader { return transform.NewReader(r, decoder(name)) }

// Needed returns the name, or nothing if the data is UTF-8. So one flag serves a folder with
// a few old files. UTF-16 with no mark and ISO-2022-JP are valid UTF-8 only by their bytes.
func Needed(data []byte, name string) string {
	if utf8.Valid(data) && !slices.Contains(data, 0) && !bytes.Contains(data, []byte("\x1b$")) {
		return ""
	}
	return name
}

// Declared returns the encoding that an HTML page names, if any.
func Declared(page []byte) string {
	const within = 1024 // by the HTML standard
	start := bytes.ToValidUTF8(page[:min(len(page), within)], nil)
	if !bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) {
		return ""
	}
	// For a page that names none, the library guesses. A letter in UTF-8 makes that guess UTF-8.
	_, name, _ := charset.DetermineEncoding(append([]byte("é"), start...), "")
	if name == "utf-8" {
		return ""
	}
	return name
}

// Decode returns the text of a file that a person imports. Line ends stay as they are.
func Decode(data []byte, name string) (string, error) {
	text, _, err := transform.Bytes(transform.Chain(decoder(Needed(data, name)), encoding.UTF8Validator), data)
	if err != nil {
		before := text[:bytes.LastIndexByte(text, '\n')+1]
		line := 1 + bytes.Count(before, []byte("\n"))
		if utf8.RuneCount(before) < len(before) {
			return "", fault.Invalid("line %d is not UTF-8 text, though those above it are. Mend it, or import it with --encoding utf-8 to lose only the broken letters", line)
		}
		return "", fault.Invalid("line %d is not UTF-8 text. %s", line, Remedy)
	}
	// Zero bytes are valid UTF-8, but no text starts with them.
	if slices.Contains(text[:min(len(text), 4)], 0) {
		return "", fault.Invalid("it is not UTF-8 text: it has zero bytes, as UTF-16 has with no byte order mark. Save it as UTF-8, or import it with --encoding utf-16le")
	}
	return strings.TrimLeft(string(text), Mark), nil
}

// DecodeUnicode is Decode for input whose encoding can't be named.
func DecodeUnicode(data []byte) (string, error) {
	text, err := Decode(data, "")
	if err != nil {
		return "", fault.Invalid("it is not UTF-8 text. Save it as UTF-8")
	}
	return text, nil
}
