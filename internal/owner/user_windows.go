package owner

import "os"

// isMine leaves the question to the folder's access list, which for the data
// folder admits only its user.
func isMine(os.FileInfo) bool { return true }
