package owner

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"

	"loregraph"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
)

// address is what an owner writes beside the memory. Only its user can read
// the file, so only that user learns the token. Every release must be able to
// read these fields.
type address struct {
	PID      int    `json:"pid"`
	Version  string `json:"version"`
	Protocol int    `json:"protocol"`
	Memory   string `json:"memory"`
	Socket   string `json:"socket"`
	Token    string `json:"token"`
}

func readAddress(loc location.Location) (a address, ok bool) {
	info, err := os.Stat(loc.OwnerFile())
	if err != nil || !isMine(info) {
		return a, false
	}
	text, err := os.ReadFile(loc.OwnerFile())
	if err != nil || json.Unmarshal(text, &a) != nil {
		return a, false
	}
	// A copy of a live memory's folder holds the address of the original's owner.
	return a, a.Memory == loc.Path || disk.SameFile(location.Location{Path: a.Memory}.OwnerFile(), loc.OwnerFile())
}

const socketFolderPrefix = "loregraph-"

// listen opens the owner's socket and publishes its address. The caller holds
// the lock, so whatever is in the way was left by a dead owner.
func listen(loc location.Location) (net.Listener, address, error) {
	if old, ok := readAddress(loc); ok {
		old.removeSocket(loc)
	}
	a := address{PID: os.Getpid(), Version: loregraph.Version, Protocol: protocol, Memory: loc.Path, Token: rand.Text(), Socket: loc.Path + ".sock"}
	a.removeSocket(loc)
	listener, err := net.Listen("unix", a.Socket)
	// A socket's path may hold only about 100 bytes, and some file systems take no sockets.
	for _, temp := range []string{os.TempDir(), "/tmp"} {
		if err == nil {
			break
		}
		var folder string
		folder, err = os.MkdirTemp(temp, socketFolderPrefix)
		if err != nil {
			continue
		}
		a.Socket = filepath.Join(folder, "owner.sock")
		listener, err = net.Listen("unix", a.Socket)
		if err != nil {
			a.removeSocket(loc)
		}
	}
	if err != nil {
		return nil, a, err
	}
	// Closing must not unlink the path, which may be another owner's by then.
	listener.(*net.UnixListener).SetUnlinkOnClose(false)
	_ = os.Chmod(a.Socket, disk.FileMode) // where there are no modes, the token guards it
	text, _ := json.Marshal(a)            // numbers and strings always encode
	if err := disk.WriteText(loc.OwnerFile(), string(text)+"\n"); err != nil {
		err = errors.Join(err, listener.Close())
		a.removeSocket(loc)
		return nil, a, err
	}
	return listener, a, nil
}

// removeSocket deletes only what listen may have made, whatever the address says.
func (a address) removeSocket(loc location.Location) {
	folder := filepath.Dir(a.Socket)
	switch {
	case a.Socket == loc.Path+".sock":
		_ = os.Remove(a.Socket)
	case filepath.Base(a.Socket) == "owner.sock" && strings.HasPrefix(filepath.Base(folder), socketFolderPrefix):
		_ = os.Remove(a.Socket)
		_ = os.Remove(folder)
	}
}

// isPublished reports whether others can still find this owner. A cleaner of
// temporary files may have removed the socket.
func (a address) isPublished(loc location.Location) bool {
	current, ok := readAddress(loc)
	return ok && current == a && disk.Exists(a.Socket)
}

func lockedError(loc location.Location) error {
	a, ok := readAddress(loc)
	if ok {
		return fault.New(fault.Unavailable, "the memory %s is locked by process %d, whose socket %s can't be reached. End that process, and try again", loc.Path, a.PID, a.Socket)
	}
	if a.Memory != "" {
		return fault.New(fault.Unavailable, "the memory %s was moved from %s while process %d had it open. End that process or move the memory back, and try again", loc.Path, a.Memory, a.PID)
	}
	return fault.New(fault.Unavailable, "the memory %s is locked by a process that can't be reached: it belongs to another user, or the disk is full. End it, and try again", loc.Path)
}
