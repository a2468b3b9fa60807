package httpserver

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"loregraph/internal/fault"
)

const (
	signInPath = "/signin"
	cookieLife = 7 * 24 * time.Hour
	linkLife   = 15 * time.Minute
	mostPasses = 1000
)

// signIns are the secrets of cookies and of links. They end with the process.
type signIns struct {
	mu     sync.Mutex
	passes map[digest]pass
}

type pass struct {
	grant grant
	link  bool
	// ownAccount keeps a link for the account that runs the server.
	ownAccount bool
	expires    time.Time
}

func (s *signIns) issue(p pass) (secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.passes == nil {
		s.passes = map[digest]pass{}
	}
	if len(s.passes) >= mostPasses {
		delete(s.passes, slices.MinFunc(slices.Collect(maps.Keys(s.passes)), func(a, b digest) int {
			return s.passes[a].expires.Compare(s.passes[b].expires)
		}))
	}
	secret = rand.Text()
	s.passes[digestOf(secret)] = p
	return secret
}

// peek returns what a secret stands for.
func (s *signIns) peek(secret string) pass {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.passes[digestOf(secret)]
}

// find looks up a cookie.
func (s *signIns) find(secret string) (grant, bool) {
	p := s.peek(secret)
	return p.grant, !p.link && time.Now().Before(p.expires)
}

// spend ends a secret, and returns what it stood for.
func (s *signIns) spend(secret string) pass {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer delete(s.passes, digestOf(secret))
	return s.passes[digestOf(secret)]
}

// SignInLink returns an address that signs one browser in, once. Set
// ownAccount for a link that goes on a command line, where every account can read it.
func (s *Server) SignInLink(ownAccount bool) string {
	code := s.signIns.issue(pass{grant: grant{rights: s.fullRights()}, link: true, ownAccount: ownAccount, expires: time.Now().Add(linkLife)})
	return s.URL() + signInPath + "?code=" + code
}

func (s *Server) followLink(w http.ResponseWriter, r *http.Request) {
	target := "/?signin=expired"
	if r.Method != http.MethodGet { // a preview's HEAD must not spend the link
		refuseMethod(w, r, http.MethodGet)
		return
	}
	code := r.URL.Query().Get("code")
	if s.signIns.peek(code).ownAccount && fromOtherAccount(r) {
		refuse(w, fault.New(forbidden, "this link is for the account that ran loregraph ui. For a browser of another account, run it with --no-open"))
		return
	}
	if p := s.signIns.spend(code); p.link && time.Now().Before(p.expires) {
		s.startSession(w, r, p.grant)
		target = "/"
	}
	http.Redirect(w, r, target, http.StatusSeeOther)
}

// cookieName holds the port, since a browser shares cookies between a host's ports.
func (s *Server) cookieName() string { return "loregraph_" + strconv.Itoa(s.bound().Port) }

func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, value string, life time.Duration) {
	if old, err := r.Cookie(s.cookieName()); err == nil {
		s.signIns.spend(old.Value)
	}
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName(), Value: value, Path: apiPath, MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	})
}

func (s *Server) startSession(w http.ResponseWriter, r *http.Request, g grant) grant {
	g.signIn = rand.Text()
	s.setCookie(w, r, s.signIns.issue(pass{grant: g, expires: time.Now().Add(cookieLife)}), cookieLife)
	return g
}

type signInRequest struct {
	Token string `json:"token,omitempty" doc:"Not needed by a server that has none"`
}

type sessionReply struct {
	Success       bool   `json:"success"`
	SignedIn      bool   `json:"signed_in" doc:"The request's cookie is valid"`
	Rights        rights `json:"rights" enum:"none,read,write"`
	TokenRequired bool   `json:"token_required"`
	MayApprove    bool   `json:"may_approve"`
}

func (s *Server) getSession(w http.ResponseWriter, r *http.Request) {
	g, _ := s.authorize(r) // a refusal shows as no rights
	sendValue(w, sessionReply{true, g.signIn != "", g.rights, s.opts.hasToken(), s.mayApprove(g)})
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	const longest = 8 << 10 // anyone may send this
	r.Body = http.MaxBytesReader(w, r.Body, longest)
	var in signInRequest
	if body, err := readBody(r); err != nil || (len(body) > 0 && json.Unmarshal(body, &in) != nil) {
		refuse(w, fault.Invalid(`the body is not a sign-in. Send {"token": "…"}`))
		return
	}
	g, err := s.checkToken(r, in.Token)
	if err != nil {
		refuse(w, err)
		return
	}
	g = s.startSession(w, r, g)
	sendValue(w, sessionReply{true, true, g.rights, s.opts.hasToken(), s.mayApprove(g)})
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	s.setCookie(w, r, "", -time.Second)
	s.getSession(w, r)
}
