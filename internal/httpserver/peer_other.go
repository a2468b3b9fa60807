//go:build !linux

package httpserver

import "net/http"

// fromOtherAccount is false where the system does not say who owns a socket.
func fromOtherAccount(*http.Request) bool { return false }
