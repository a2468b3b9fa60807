package importer

import (
	"bytes"
	"errors"
	"io"
	"os"
	"strings"
	"syscall"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/textfile"
)

// Open opens an ordinary file for reading.
func (j *Job) Open(path string) (*os.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, fault.Invalid("%s is not an ordinary file. Save its content to a file first", path)
	}
	// Closing a second handle on the memory's file would release DuckDB's lock on it.
	if j.Memory != nil && os.SameFile(info, disk.Stat(j.Memory.Location().Path)) {
		return nil, fault.Invalid("%s is this memory's own file. Name another memory with -m", path)
	}
	// If a pipe has replaced the file since the check, opening it must not wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	return file, nil
}

// ReadStart returns the first bytes of an ordinary file, up to the limit.
func (j *Job) ReadStart(path string, limit int64) ([]byte, error) {
	file, err := j.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, limit)
	n, err := io.ReadFull(file, data)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, textfile.Unreadable(path, err)
	}
	return data[:n], nil
}

// ReadFile returns an ordinary file, if the budget allows its size.
func (j *Job) ReadFile(path string) ([]byte, error) {
	size := disk.Size(path)
	if err := j.Budget.AddFile(size); err != nil {
		return nil, err
	}
	data, err := j.ReadStart(path, size+1) // the spare byte is filled only if the file is longer than it said
	if int64(len(data)) > size {
		return nil, fault.Invalid("%s is still growing, or has no size. Copy it to another file, and import that", path)
	}
	return data, err
}

// ReadText is ReadFile for a file of text. Line ends stay as they are.
func (j *Job) ReadText(path string) (string, error) {
	data, err := j.ReadFile(path)
	if err != nil {
		return "", err
	}
	return j.Decode(path, data)
}

// Decode returns the text of a file's bytes, or an error that names the file.
func (j *Job) Decode(path string, data []byte) (string, error) {
	text, err := textfile.Decode(data, j.Encoding)
	if err != nil {
		return "", fault.Invalid("%s was not imported: %v", path, err)
	}
	return text, nil
}

// HeadOf returns the start of a file as text whose lines end in "\n". It is good
// only for telling the format, since it replaces whatever is not text.
func (j *Job) HeadOf(start []byte) string {
	text, _ := io.ReadAll(textfile.NewReader(bytes.NewReader(start), textfile.Needed(start, j.Encoding))) // no decoder fails
	return strings.TrimLeft(textfile.LineEnds.Replace(strings.ToValidUTF8(string(text), "\uFFFD")), textfile.Mark)
}
