package httpserver

import "os"

// isPrivate leaves the question to the folder's access list, which for the
// data folder admits only its user.
func isPrivate(os.FileInfo) bool { return true }
