// Package textfile turns the bytes of a user's file into UTF-8 text, and says
// why a file could not be read.
package textfile

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"loregraph/internal/fault"
)

// Unreadable explains why a path could not be read.
func Unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.NotFound, "there is no file or folder %s. Check the path", path)
	}
	return fault.Invalid("could not read %s (%v). Check the path and its permissions", path, err)
}

// LineEnds replaces each line end with "\n".
var LineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns a file's bytes as UTF-8 with "\n" for every line end.
func Decode(data []byte) string { return LineEnds.Replace(ToUTF8(data)) }

// ToUTF8 converts UTF-8, UTF-16, UTF-32 or Windows-1252 to UTF-8 with no byte
// order mark. It leaves line ends as they are.
func ToUTF8(data []byte) string {
	if from := encodingOf(data); from != nil {
		data, _ = from.NewDecoder().Bytes(data) // these decoders replace what they can't read
	}
	return strings.TrimLeft(strings.ToValidUTF8(string(data), "\uFFFD"), "\uFEFF")
}

// encodingOf guesses the encoding. It returns nil for UTF-8.
func encodingOf(data []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case starts("\xEF\xBB\xBF"):
		return nil
	case starts("\xFF\xFE\x00\x00"), starts("\x00\x00\xFE\xFF"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\xFF\xFE"), starts("\xFE\xFF"), mostlyZero(data, 1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case mostlyZero(data, 0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case mostlyUTF8(data):
		return nil
	}
	return charmap.Windows1252
}

// mostlyZero reports whether every second byte from start is mostly zero and
// the others never, as in UTF-16 with no mark.
func mostlyZero(data []byte, start int) bool {
	pairs := min(len(data), 512) / 2
	zeros := 0
	for i := range pairs {
		if data[2*i+1-start] == 0 {
			return false
		}
		if data[2*i+start] == 0 {
			zeros++
		}
	}
	return zeros > pairs/2
}

// mostlyUTF8 accepts a few broken bytes, so that one damaged or cut line does
// not turn every accent in the file into two wrong letters.
func mostlyUTF8(data []byte) bool {
	if utf8.Valid(data) {
		return true
	}
	balance := 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			balance++
		} else if r == utf8.RuneError {
			balance--
		}
		data = data[size:]
	}
	return balance >= 0
}
