package importer

import (
	"errors"
	"io"
	"os"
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
