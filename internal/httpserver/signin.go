package httpserver

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/fault"
)

const signInPath = "/signin"

// SignInLink returns an address that signs one browser in, once. Set
// ownAccount for a link that goes on a command line, where every account can read it.
func (s *Server) SignInLink(ownAccount bool) string {
	link, _ := s.passes.link(s.URL(), s.opts.fullRights(), ownAccount)
	return link
}

func (ps *passes) link(server string, may rights, ownAccount bool) (link, code string) {
	code = ps.issue(pass{Rights: may, Link: true, OwnAccount: ownAccount, Expires: time.Now().Add(linkLife)})
	return server + signInPath + "?code=" + code, code
}

// followLink redirects to an address with no "#", so that the browser keeps that of the link.
func (s *Server) followLink(w http.ResponseWriter, r *http.Request) {
	target := "/?signin=expired"
	if r.Method != http.MethodGet { // a preview's HEAD must not spend the link
		refuseMethod(w, r, http.MethodGet)
		return
	}
	code := r.URL.Query().Get("code")
	if p, ok := s.passes.find(code); ok && p.Link {
		if p.OwnAccount && fromOtherAccount(r) {
			refuse(w, fault.New(forbidden, "this link is for the account that runs Loregraph. For a browser of another account, run loregraph ui --no-open"))
			return
		}
		if spent, _ := s.passes.end(code); spent { // a link that can't be ended must not work
			s.startSession(w, r, grant{rights: p.Rights})
			target = "/"
		}
	}
	http.Redirect(w, r, target, http.StatusSeeOther)
}

// grantOfCookie gives no more than the sign-in did, nor than the server does now.
func (s *Server) grantOfCookie(r *http.Request, secret string) (grant, bool) {
	p, ok := s.passes.find(secret)
	if !ok || p.Link || (p.OwnAccount && fromOtherAccount(r)) {
		return grant{}, false
	}
	g := grant{rights: readOnly, signIn: hexDigest(secret), guest: p.Guest}
	if p.Rights == readWrite {
		g.rights = s.opts.fullRights()
	}
	return g, true
}

// cookieName holds the port, since a browser shares cookies between a host's ports.
func (s *Server) cookieName() string { return "loregraph_" + strconv.Itoa(s.bound().Port) }

func (s *Server) endCookie(r *http.Request) error {
	old, err := r.Cookie(s.cookieName())
	if err != nil {
		return nil // there is none
	}
	_, err = s.passes.end(old.Value)
	return err
}

func (s *Server) setCookie(w http.ResponseWriter, r *http.Request, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: s.cookieName(), Value: value, Path: apiPath, MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	})
}

func (s *Server) startSession(w http.ResponseWriter, r *http.Request, g grant) grant {
	_ = s.endCookie(r) // the browser forgets it anyway
	secret := s.passes.issue(pass{Rights: g.rights, Guest: g.guest, OwnAccount: !fromOtherAccount(r), Expires: time.Now().Add(cookieLife)})
	s.setCookie(w, r, secret, cookieLife)
	g.signIn = hexDigest(secret)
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
	OpenedBy      Opener `json:"opened_by,omitempty" enum:"command,agent" doc:"Who gives the links to a page that takes no token"`
	Memory        string `json:"memory,omitempty" doc:"The one used when a call names none. Absent without rights"`
	MemoryID      string `json:"memory_id,omitempty" doc:"Tells that memory from others of its name"`
}

func (s *Server) sessionOf(g grant) sessionReply {
	reply := sessionReply{Success: true, SignedIn: g.signIn != "", Rights: g.rights, TokenRequired: s.opts.hasToken(), MayApprove: s.mayApprove(g), OpenedBy: s.opts.OpenedBy}
	if g.rights != noRights {
		reply.Memory, reply.MemoryID = s.hub.Location().Name, memoryID(s.hub.Location())
	}
	return reply
}

func (s *Server) getSession(w http.ResponseWriter, r *http.Request) {
	g, _ := s.authorize(r) // a refusal shows as no rights
	sendValue(w, s.sessionOf(g))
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
	sendValue(w, s.sessionOf(s.startSession(w, r, g)))
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	if err := s.endCookie(r); err != nil {
		s.log.Error("a sign-in could not be ended", "error", err)
		refuse(w, fault.New(fault.Unavailable, "the sign-in could not be ended. The server's log says why"))
		return
	}
	s.setCookie(w, r, "", -time.Second)
	s.getSession(w, r)
}
