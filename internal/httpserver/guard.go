package httpserver

import (
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"loregraph/internal/args"
	"loregraph/internal/fault"
)

var safetyHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; " +
		"connect-src 'self'; worker-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	"Referrer-Policy":              "same-origin",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
}

// serve is the way in for every request.
func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	start, out := time.Now(), &response{ResponseWriter: w, status: http.StatusOK}
	for name, value := range safetyHeaders {
		w.Header().Set(name, value)
	}
	r.Body = http.MaxBytesReader(w, r.Body, args.MaxBytes)
	if err := s.screen(r); err != nil {
		refuse(out, err)
	} else {
		s.mux.ServeHTTP(out, r)
	}
	s.record(r, out.status, time.Since(start))
}

// screen refuses what no route should see.
func (s *Server) screen(r *http.Request) error {
	from := addressOf(r)
	escaped := r.URL.EscapedPath()
	switch {
	case len(s.ranges) > 0 && !slices.ContainsFunc(s.ranges, func(p netip.Prefix) bool { return p.Contains(from) }):
		return fault.New(forbidden, "%s is outside the ranges of --allow-ip", from)
	case !s.limits.admit(from):
		return fault.New(rateLimited, "%s has made more than %d requests in a second. Slow down, or raise --rate", from, s.opts.Rate)
	case !s.knowsHost(r.Host):
		return fault.New(forbidden, "this server does not answer to the host %s. Start it with --allow-host and that name", fault.Quote(r.Host))
	case !s.trustsOrigin(r):
		return fault.New(forbidden, "the request comes from a page of another origin, %s. Only the server's own page may call it", fault.Quote(r.Header.Get("Origin")))
	case r.ContentLength > args.MaxBytes:
		return errTooLarge
	case escaped != "/" && strings.TrimSuffix(escaped, "/") != path.Clean(escaped):
		// The mux would redirect to the tidied path, which may name another node.
		return fault.Invalid("the path holds //, . or .. as a part. Percent-encode an id that has them")
	}
	return nil
}

// addressOf is the socket's peer. Forwarded headers are anyone's to write.
func addressOf(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // TCP always gives one
	return peer.Addr().Unmap().WithZone("")
}

var machineName = sync.OnceValue(func() string {
	name, _ := os.Hostname() // without one, --allow-host still works
	return name
})

func hostName(hostPort string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostPort}).Hostname(), "."))
}

// knowsHost defeats DNS rebinding, in which another site's name comes to point here.
func (s *Server) knowsHost(host string) bool {
	name, public := hostName(host), !s.bound().IP.IsLoopback()
	if ip, err := netip.ParseAddr(name); err == nil && (public || ip.IsLoopback()) {
		return true
	}
	is := func(known string) bool { return name != "" && name == hostName(known) }
	return is("localhost") || is(s.opts.Listen) || (public && is(machineName())) || slices.ContainsFunc(s.opts.AllowHosts, is)
}

// trustsOrigin holds for reads too, unlike http.CrossOriginProtection: MCP asks
// for that, and a read counts as use of a node.
func (s *Server) trustsOrigin(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site == "cross-site" || site == "same-site" {
		// A link from elsewhere may open a page, and nothing more.
		return r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Mode") == "navigate" && slices.Contains([]string{"/", docsPath, signInPath}, r.URL.Path)
	}
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	from, err := url.Parse(origin)
	if err != nil || from.Host == "" {
		return false
	}
	// A proxy may have rewritten Host.
	is := func(host string) bool { return strings.EqualFold(host, from.Host) }
	return is(r.Host) || slices.ContainsFunc(s.opts.AllowHosts, is)
}

// response notes the status, and gives up on a client that has stopped reading.
type response struct {
	http.ResponseWriter
	status int
}

func (r *response) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *response) Write(p []byte) (int, error) {
	defer r.limitWait()()
	return r.ResponseWriter.Write(p)
}

func (r *response) FlushError() error {
	defer r.limitWait()()
	return http.NewResponseController(r.ResponseWriter).Flush()
}

func (r *response) Flush() { _ = r.FlushError() } // the next write reports it

// limitWait bounds one write, not the response: a stream may rest for hours.
func (r *response) limitWait() (lift func()) {
	const patience = 30 * time.Second
	control := http.NewResponseController(r.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(patience))
	return func() { _ = control.SetWriteDeadline(time.Time{}) }
}
