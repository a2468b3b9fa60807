// Package jsonl reads and writes memories as lines of JSON: Loregraph's own
// lossless form, and that of the official memory server and its relatives.
package jsonl

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"loregraph/internal/importer"
	"loregraph/internal/rawjson"
	"loregraph/internal/textfile"
)

// record is one object of a file, or what is wrong with a line.
type record struct {
	rawjson.Object
	line, offset int
	err          error
}

func (r record) where() string { return "line " + strconv.Itoa(r.line) }

// number reads a count, also as 3.0 or "3". Anything else is 0.
func (r record) number(key string) int {
	n, _ := strconv.ParseFloat(r.Get(key).Text(), 64)
	return int(min(n, math.MaxInt32))
}

var (
	errNoObject = errors.New("it is not a JSON object")
	errCut      = errors.New("it is cut short, or a quote or bracket is not closed")
	errDeep     = errors.New("it nests too deep")
	errLong     = errors.New("it is over the limit of 16 MiB for one node, edge, entity or relation")
)

// longestItem leaves an entity room for many observations. Properties have a lower limit of their own.
const longestItem = 16 << 20

// records yields the objects of a text: one or more to a line, spread over
// lines, or in a list. It passes over comments and code fences, and after an
// error it goes on with the next line.
func records(text string) iter.Seq[record] { return scan(text, true) }

// contentSize leaves out the keys and times of an export's row, which are not stored as text.
func contentSize(o rawjson.Object) int {
	const shortestFrame = len(`{"kind":"edge","id":"","type":"","source_id":"","target_id":"","properties":,"created_at":"2025-03-01T09:00:01Z"}`)
	if strings.HasPrefix(string(o), `{"kind":`) {
		return max(len(o)-shortestFrame, 0)
	}
	return len(o)
}

// scan is records. Without validate it is faster, and does not check what stands between an object's brackets.
func scan(text string, validate bool) iter.Seq[record] {
	return func(yield func(record) bool) {
		for at, line := 0, 1; at < len(text); {
			rest, size := text[at:], 1
			switch {
			case strings.HasPrefix(rest, textfile.Mark): // joined files have one in the middle
				size = len(textfile.Mark)
			case strings.HasPrefix(rest, "```") || strings.HasPrefix(rest, "//") || rest[0] == '#':
				size = lineLength(rest)
			case strings.IndexByte(" \t\r\n,[]\x00\x1a\x1e", rest[0]) < 0:
				r := record{line: line, offset: at}
				r.Object, size, r.err = object(rest, validate)
				if r.err != nil {
					size = lineLength(rest)
				}
				if !yield(r) {
					return
				}
			}
			at += size
			line += strings.Count(rest[:size], "\n")
		}
	}
}

func lineLength(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(line)
}

// object reads the object at the start of text, and returns its length there.
func object(text string, validate bool) (rawjson.Object, int, error) {
	size, err := objectLength(text)
	if err != nil || !validate {
		return rawjson.Object(text[:size]), size, err
	}
	value, err := rawjson.Clean([]byte(text[:size]))
	// An edit by hand may have left a comment, or a comma after the last member.
	// hujson reads those, but takes eight times as long, so sound lines don't go through it.
	if err != nil {
		if standard, failure := hujson.Standardize([]byte(text[:size])); failure == nil {
			value, err = rawjson.Clean(standard)
		}
	}
	if err != nil {
		return "", 0, errors.New("it is not valid JSON: " + err.Error())
	}
	return rawjson.Object(value), size, nil
}

// objectLength finds the bracket that closes an object. It gives up at the first
// sign that there is none, so that broken lines cost no scan of the whole file.
func objectLength(text string) (int, error) {
	const deepest = 64
	if text[0] != '{' {
		return 0, errNoObject
	}
	depth, inString := 0, false
	previous := byte(':') // the last byte that was outside a string and no space
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case inString && c == '\n':
			return 0, errCut
		case inString && c == '\\' && i+1 < len(text) && text[i+1] != '\n':
			i++
		case c == '"':
			inString = !inString
			previous = c
		case inString || c <= ' ':
		case c == '{' || c == '[':
			if previous != ':' && previous != ',' && previous != '[' {
				return 0, errCut
			}
			depth++
			previous = c
			if depth > deepest {
				return 0, errDeep
			}
		case c == '}' || c == ']':
			depth--
			previous = c
			if depth == 0 {
				return i + 1, nil
			}
		default:
			previous = c
		}
	}
	return 0, errCut
}

// readText returns a file's text, once the budget has allowed the file and its records.
// It counts the records without decoding them, so a file with too many is refused at once.
func readText(ctx context.Context, job *importer.Job, path string) (string, error) {
	data, err := job.ReadFile(path)
	if err != nil {
		return "", err
	}
	// A server that was killed may have left half a character. That costs the last line, not the file.
	data = bytes.TrimRightFunc(data, func(r rune) bool { return r == utf8.RuneError })
	text, err := job.Decode(path, data)
	if err != nil {
		return "", err
	}
	text = textfile.LineEnds.Replace(text)
	for r := range scan(text, false) {
		if err := cmp.Or(ctx.Err(), job.Budget.AddItems(1, contentSize(r.Object))); err != nil {
			return "", err
		}
	}
	return text, nil
}

// anyObject reports whether any object of the text passes the test.
func anyObject(text string, test func(rawjson.Object) bool) bool {
	for r := range records(text) {
		if r.err == nil && test(r.Object) {
			return true
		}
	}
	return false
}

// proseExtensions is the extensions of files that may quote a memory without being one.
var proseExtensions = []string{".md", ".markdown", ".html"}
