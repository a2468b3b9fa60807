package chats

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/zstd"

	"loregraph/internal/importer"
	"loregraph/internal/textfile"
)

// maxRecord is the size of the longest line, or message in a JSON document. One is held at a time.
const maxRecord = 128 << 20

const zstdMagic = "\x28\xB5\x2F\xFD"

var (
	errLongRecord = fmt.Errorf("it has a line or a message over the limit of %d MiB", maxRecord>>20)
	errNotUTF8    = errors.New("it is not UTF-8 text. " + textfile.Remedy)
	// lenient accepts what JavaScript writes, such as half of an emoji at the end of a shortened text.
	lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
)

// metered tells its function how many bytes each Read gives. The function may end the reading.
type metered struct {
	io.Reader
	count func(bytes int64) error
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if stop := m.count(int64(n)); stop != nil {
		return n, stop
	}
	return n, err
}

// asText returns a file as UTF-8. If it is compressed, unpacked is told of the bytes that come out.
func asText(raw io.Reader, encoding string, unpacked func(bytes int64) error) (text io.Reader, release func(), err error) {
	buffered := bufio.NewReaderSize(raw, 64<<10)
	text, release = buffered, func() {}
	if magic, _ := buffered.Peek(len(zstdMagic)); string(magic) == zstdMagic { // an error comes again with the next Read
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxRecord))
		if err != nil {
			return nil, nil, err
		}
		text, release = metered{decoder, unpacked}, decoder.Close
	}
	return textfile.NewReader(text, encoding), release, nil
}

// encodingOf returns the named encoding for a single file. A stream can't be checked for UTF-8
// beforehand, so in a folder the name would garble the clients' files, which always are that.
func encodingOf(job *importer.Job) string {
	if job.Folder {
		return ""
	}
	return job.Encoding
}

// decode reads a record into a struct. A field of an unexpected type stays empty,
// since a kind of line that is not known here may use its name for something else.
func decode(record []byte, into any) error {
	if !utf8.Valid(record) {
		return errNotUTF8
	}
	err := jsonv1.Unmarshal(record, into)
	if _, ok := errors.AsType[*jsonv1.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

// eachLine calls handle for each line that is not blank. It reports the lines that are not JSON, and goes on.
func eachLine[Line any](r *reading, in io.Reader, handle func(*Line)) error {
	lines := bufio.NewReader(in)
	var text bytes.Buffer
	for number := 1; r.err == nil; number++ {
		r.place = fmt.Sprintf("line %d", number)
		text.Reset()
		length, err := 0, bufio.ErrBufferFull
		for errors.Is(err, bufio.ErrBufferFull) {
			var piece []byte
			piece, err = lines.ReadSlice('\n')
			length += len(piece)
			if length <= maxRecord {
				text.Write(piece)
			}
		}
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return err
		}
		if length > maxRecord {
			r.skip("it is over the limit of %d MiB", maxRecord>>20)
			text.Reset()
		}
		// JSON can't hold a bare CR, so one ends a line too.
		for record := range bytes.SplitSeq(text.Bytes(), []byte("\r")) {
			readLine(r, bytes.Trim(record, " \t\n,"), isLast, handle)
		}
		if isLast {
			break
		}
	}
	return r.err
}

// remark matches a comment or a code fence, which a file that was typed or pasted may have.
var remark = regexp.MustCompile("^(#|//|```)")

func readLine[Line any](r *reading, record []byte, isLast bool, handle func(*Line)) {
	if len(record) == 0 || remark.Match(record) {
		return
	}
	if record[0] != '{' {
		r.skip("it is not a JSON object")
		return
	}
	var line Line
	switch err := decode(record, &line); {
	case err == nil:
		handle(&line)
	case isLast && r.file.source.hasHooks:
		r.cutLines++ // the client is still writing it
	case errors.Is(err, errNotUTF8):
		r.skip("%v", err)
	default:
		r.skip("it is not valid JSON: %v", err)
	}
}

// stream walks through a JSON document that may be too large to hold.
type stream struct{ *jsontext.Decoder }

func newStream(in io.Reader) stream {
	var s stream
	var read int64
	s.Decoder = jsontext.NewDecoder(metered{in, func(bytes int64) error {
		read += bytes
		if read-bytes-s.InputOffset() > maxRecord {
			return errLongRecord
		}
		return nil
	}}, lenient)
	return s
}

// eachTop calls read for each object at the top of the file, or in a list there.
func (s stream) eachTop(read func() error) (err error) {
	for err == nil {
		switch s.PeekKind() {
		case '[':
			err = s.items(read)
		case '{':
			err = read()
		default:
			if _, err := s.ReadToken(); errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
			return errors.New("it is not a JSON object or list")
		}
	}
	return err
}

// items calls read for each item of the list that comes next. read must consume the item.
func (s stream) items(read func() error) error { return s.inside('[', ']', read) }

// members calls read for each member of the object that comes next. read must consume the value.
func (s stream) members(read func(name string) error) error {
	return s.inside('{', '}', func() error {
		name, err := s.ReadToken()
		if err != nil {
			return err
		}
		return read(name.String())
	})
}

func (s stream) inside(start, end jsontext.Kind, read func() error) error {
	if s.PeekKind() != start {
		return s.SkipValue()
	}
	_, err := s.ReadToken()
	for err == nil && s.PeekKind() != end {
		err = read()
	}
	if err == nil {
		_, err = s.ReadToken()
	}
	return err
}

// value decodes the value that comes next.
func (s stream) value(into any) error {
	record, err := s.ReadValue()
	if err != nil {
		return err
	}
	return decode(record, into)
}
