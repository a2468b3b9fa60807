package httpserver

import (
	"net/http"

	"loregraph/internal/fault"
)

// mayApprove says whether a person has signed in. A bare token may be an
// agent's, and a server with no token gives a cookie to any program that asks.
func (s *Server) mayApprove(g grant) bool {
	return g.signIn != "" && g.rights == readWrite && s.opts.hasToken()
}

func (s *Server) waysToApprove() string {
	return s.hub.Location().Command("ui") + " or " + s.hub.Location().Command("approve")
}

func (s *Server) forPerson(next grantedHandler) grantedHandler {
	return func(w http.ResponseWriter, r *http.Request, g grant) {
		switch {
		case g.rights != readWrite:
			refuse(w, fault.New(fault.ReadOnly, "approvals need the right to write, and this token or server is read-only. Use %s", s.waysToApprove()))
		case !s.mayApprove(g):
			refuse(w, fault.New(forbidden, "approvals are for a person who has signed in to the page with a link or a token. Ask the user to run %s", s.waysToApprove()))
		default:
			next(w, r, g)
		}
	}
}
