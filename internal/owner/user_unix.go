//go:build unix

package owner

import (
	"os"
	"syscall"
)

// isMine keeps a process from sending calls to a socket that another user has
// planted in a shared folder.
func isMine(info os.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
