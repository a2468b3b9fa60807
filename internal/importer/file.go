package importer

import (
	"errors"
	"io"
	"os"
	"syscall"

	"loregraph/internal/fault"
	"loregraph/internal/textfile"
)

// open opens an ordinary file, and returns its size.
func (j *Job) open(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, textfile.Unreadable(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fault.Invalid("%s is not an ordinary file. Save its content to a file first", path)
	}
	// Closing a second handle on the memory's file would release DuckDB's lock on it.
	if own, err := os.Stat(j.Memory.Location().Path); err == nil && os.SameFile(info, own) {
		return nil, 0, fault.Invalid("%s is this memory's own file. Name another memory with -m", path)
	}
	// If a pipe has replaced the file since the check, opening it must not wait for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, textfile.Unreadable(path, err)
	}
	return file, info.Size(), nil
}

// ReadStart returns the first bytes of an ordinary file, up to the limit.
func (j *Job) ReadStart(path string, limit int64) ([]byte, error) {
	file, _, err := j.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, textfile.Unreadable(path, err)
	}
	return data, nil
}

// ReadFile returns an ordinary file, if the budget allows its size.
func (j *Job) ReadFile(path string) ([]byte, error) {
	file, size, err := j.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := j.Budget.AddFile(size); err != nil {
		return nil, err
	}
	data := make([]byte, size+1) // the spare byte is filled only if the file is longer than it said
	n, err := io.ReadFull(file, data)
	if err == nil {
		return nil, fault.Invalid("%s is still growing, or has no size. Copy it to another file, and import that", path)
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, textfile.Unreadable(path, err)
	}
	return data[:n], nil
}

// ReadText is ReadFile, with the bytes decoded as text.
func (j *Job) ReadText(path string) (string, error) {
	data, err := j.ReadFile(path)
	return textfile.Decode(data), err
}
