package schemafile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/textfile"
	"loregraph/schema"

	"gopkg.in/yaml.v3"
)

// read returns the text of a schema file.
func read(path string) (string, error) {
	const largest = 4 << 20
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular(): // a pipe would never end
		return "", fault.Invalid("it is not an ordinary file")
	case info.Size() > largest:
		return "", fault.New(fault.TooLarge, "it has %d bytes, too many for a schema", info.Size())
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	// Bytes that are not text are left for the parser to report, so that a purge still reaches the rest.
	text, err := io.ReadAll(textfile.NewReader(file, ""))
	return string(text), err
}

// Erase replaces the text of a schema file, or of a copy, with what erase
// leaves of it. It does nothing if there is no file.
func Erase(path string, erase func(text string) string) error {
	text, err := read(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if left := erase(text); err == nil && left != text {
		return disk.WriteText(path, left)
	}
	return err
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// mark matches the first line of the file, which names its database. That is
// how the memories in one folder agree on which of them has schema.yaml.
var mark = regexp.MustCompile(`(?m)^# Schema of the Loregraph memory ("(?:[^"\\]|\\.)*")[^\r\n]*`)

func markLine(loc location.Location) string {
	return "# Schema of the Loregraph memory " + strconv.Quote(filepath.Base(loc.Path)) + ". A saved edit takes effect at once.\n"
}

// markedName returns the database's file name in the mark, or "" if there is no mark.
func markedName(text string) (name string) {
	if m := mark.FindStringSubmatch(text); m != nil {
		name, _ = strconv.Unquote(m[1]) // a mangled mark is no mark
	}
	return name
}

func isMarkedFor(loc location.Location, text string) bool {
	return markedName(text) == filepath.Base(loc.Path)
}

// withoutMark blanks the mark's line, which keeps the numbers of the others.
func withoutMark(text string) string { return mark.ReplaceAllString(text, "") }

// outline is the top level of a YAML text that may be a schema.
type outline struct{ Revision, Strict, Nodes, Edges, Migrations yaml.Node }

func outlineOf(text string) outline {
	var o outline
	_ = yaml.Unmarshal([]byte(withoutMark(text)), &o) // what can't be read counts as absent
	return o
}

// isOtherProgramsFile reports whether a text is a sound YAML mapping that
// defines nothing that a schema does. A broken edit of a schema is not one.
func isOtherProgramsFile(text string) bool {
	o := outlineOf(text)
	if text == "" || markedName(text) != "" || !o.Nodes.IsZero() || !o.Edges.IsZero() || !o.Migrations.IsZero() || !o.Strict.IsZero() {
		return false
	}
	_, err := schema.Adopt(text)
	return err == nil
}

// basedOn returns the revision that a text was copied from, if it says.
func basedOn(text string) (revision int, known bool) {
	revision, err := strconv.Atoi(outlineOf(text).Revision.Value)
	return revision, err == nil
}
