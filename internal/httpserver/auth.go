package httpserver

import (
	"crypto/subtle"
	"net/http"
	"strings"

	"loregraph/internal/fault"
)

// rights are what a caller may do.
type rights string

const (
	noRights  rights = "none"
	readOnly  rights = "read"
	readWrite rights = "write"
)

// grant is what a request has proved about its sender.
type grant struct {
	rights rights
	// signIn names the browser's sign-in, if the proof was a cookie.
	signIn string
	// guest marks a holder of the read token, who may see the memory but not the machine.
	guest bool
}

// grantedHandler is a handler behind the check of rights.
type grantedHandler func(http.ResponseWriter, *http.Request, grant)

func (s *Server) protect(next grantedHandler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		g, err := s.authorize(r)
		if err != nil {
			refuse(w, err)
			return
		}
		next(w, r, g)
	}
}

func (s *Server) authorize(r *http.Request) (grant, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		token = ""
	}
	if cookie, err := r.Cookie(s.cookieName()); err == nil && token == "" && strings.HasPrefix(r.URL.Path, apiPath+"/") {
		if g, ok := s.grantOfCookie(r, cookie.Value); ok {
			return g, nil
		}
	}
	return s.checkToken(r, token)
}

// checkToken says what a token allows. A server that has none lets in whoever reaches it.
func (s *Server) checkToken(r *http.Request, token string) (grant, error) {
	full, refused := grant{rights: s.opts.fullRights()}, grant{rights: noRights}
	if s.opts.NoToken {
		return full, nil
	}
	if s.opts.OpenedBy != "" {
		return refused, fault.New(unauthorized, "this page takes no token. It opens by a link, which `loregraph ui` gives")
	}
	token = strings.TrimSpace(token)
	if token == "" {
		return refused, fault.New(unauthorized, "this server needs a token. Send the header Authorization: Bearer TOKEN, or sign in. The server said at its start where the token is")
	}
	given := digestOf(token)
	writes, reads := given.is(s.opts.Token), given.is(s.opts.ReadToken)
	// A token that the server made can't be guessed. So the guesses of another
	// account, which has the same address, need not lock its holder out.
	if writes && s.tokenFile != "" {
		return full, nil
	}
	switch err := s.limits.attempt(addressOf(r), given, writes || reads); {
	case err != nil:
		return refused, err
	case writes:
		return full, nil
	case reads:
		return grant{rights: readOnly, guest: true}, nil
	}
	return refused, fault.New(unauthorized, "the token is wrong. Use the one in the file that the server named at its start, or its LOREGRAPH_TOKEN or LOREGRAPH_READ_TOKEN")
}

func (d digest) is(secret string) bool {
	other := digestOf(secret)
	return subtle.ConstantTimeCompare(d[:], other[:]) == 1
}

func (o Options) fullRights() rights {
	if o.Caller.ReadOnly {
		return readOnly
	}
	return readWrite
}
