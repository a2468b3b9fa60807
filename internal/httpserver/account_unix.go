//go:build unix

package httpserver

import (
	"os"
	"syscall"
)

// isPrivate reports whether a file is this account's, and closed to all others.
func isPrivate(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid() && info.Mode().Perm()&0o077 == 0
}
