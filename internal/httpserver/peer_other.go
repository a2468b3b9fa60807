//go:build !linux

package httpserver

import "net"

// isOfOtherAccount is false where the system does not say who owns a socket.
func isOfOtherAccount(net.Conn) bool { return false }
