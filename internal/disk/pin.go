package disk

import "os"

// Pin remembers which file was at a path. The zero Pin holds nothing.
type Pin struct {
	path string
	info os.FileInfo
}

// PinFile pins a file that the caller keeps open, so that its identity is not reused.
func PinFile(path string) Pin {
	info, _ := os.Stat(path) // no file, nothing to hold
	return Pin{path, info}
}

// Holds reports whether the file has not been deleted, moved or replaced.
func (p Pin) Holds() bool { return p.IsAt(p.path) }

// IsAt reports whether a path leads to the pinned file.
func (p Pin) IsAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, p.info)
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool { return PinFile(a).IsAt(b) }

// Unchanged reports whether two looks at a path found the same file, with no write in between.
func Unchanged(a, b os.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}
