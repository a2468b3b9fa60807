//go:build unix

package disk

import (
	"os"
	"path/filepath"
	"syscall"
)

// Handle follows a file and its folder wherever they are moved. The zero Handle follows nothing.
type Handle struct {
	file   *os.File
	folder *os.Root
}

// OpenHandle opens the file at path, and its folder.
func OpenHandle(path string) (Handle, error) {
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return Handle{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		_ = folder.Close()
		return Handle{}, err
	}
	return Handle{file, folder}, nil
}

// LeftItsPlace reports whether the file has been renamed, or moved out of its
// folder, and still exists. A move to another disk is a copy and a deletion, so it does not count.
func (h Handle) LeftItsPlace() bool {
	info, err := h.file.Stat()
	if err != nil || info.Sys().(*syscall.Stat_t).Nlink == 0 {
		return false
	}
	there, err := h.folder.Stat(filepath.Base(h.file.Name()))
	return err != nil || !os.SameFile(info, there)
}

// RemoveFromFolder deletes another file from the folder, if its name still leads to it.
func (h Handle) RemoveFromFolder(other os.FileInfo) {
	if there, err := h.folder.Stat(other.Name()); err == nil && os.SameFile(there, other) {
		_ = h.folder.Remove(other.Name())
	}
}

// Close also drops every fcntl lock that this process has on the file.
func (h Handle) Close() {
	if h.file != nil {
		_ = h.file.Close()
		_ = h.folder.Close()
	}
}
