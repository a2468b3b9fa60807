package disk

import "os"

// Handle follows nothing on Windows, where it would keep the file from being replaced.
type Handle struct{}

// OpenHandle opens nothing.
func OpenHandle(string) (Handle, error) { return Handle{}, nil }

// LeftItsPlace reports false.
func (Handle) LeftItsPlace() bool { return false }

// RemoveFromFolder does nothing.
func (Handle) RemoveFromFolder(os.FileInfo) {}

// Close does nothing.
func (Handle) Close() {}
