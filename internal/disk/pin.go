package disk

import "os"

// Pin remembers which file was at a path. The zero Pin holds nothing.
type Pin struct {
	path string
	info os.FileInfo
}

// PinFile pins a file that the caller keeps open, so that its identity is not reused.
func PinFile(path string) Pin { return Pin{path, Stat(path)} }

// Holds reports whether the file has not been deleted, moved or replaced.
func (p Pin) Holds() bool { return p.IsAt(p.path) }

// IsAt reports whether a path leads to the pinned file.
func (p Pin) IsAt(path string) bool { return os.SameFile(Stat(path), p.info) }

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool { return PinFile(a).IsAt(b) }

// Unchanged reports whether two calls of Stat found the same file with no write
// in between, or both found none.
func Unchanged(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
