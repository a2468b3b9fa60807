package httpserver

import (
	"context"
	"net"
	"net/http"
	"sync"
)

type otherAccountKey struct{}

// withAccount lets a connection's requests ask whose it is. The answer is slow to find, and so is found once.
func withAccount(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, otherAccountKey{}, sync.OnceValue(func() bool { return isOfOtherAccount(conn) }))
}

// fromOtherAccount reports whether a request is known to come from another account of this machine.
func fromOtherAccount(r *http.Request) bool {
	isOther, ok := r.Context().Value(otherAccountKey{}).(func() bool)
	return ok && isOther()
}
