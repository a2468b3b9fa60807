// Package httpserver serves a hub over HTTP: MCP, REST, the page, and the guards in front of them.
package httpserver

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"time"

	"loregraph/internal/owner"
	"loregraph/internal/presence"
	"loregraph/internal/toolkit"
	"loregraph/tools"
)

// Server is a hub's HTTP server.
type Server struct {
	opts     Options
	hub      *owner.Hub
	log      *slog.Logger
	listener *net.TCPListener
	tls      *tls.Config
	ranges   []netip.Prefix
	started  time.Time
	// tokenFile holds the token, if the server was given none.
	tokenFile string

	// agentTools are the chosen sets. apiTools add those that the other MCP routes offer.
	agentTools, apiTools []*toolkit.Tool

	mux     *http.ServeMux
	limits  limits
	passes  *passes
	clients clients
	metrics *metrics

	// streaming ends when shutdown begins, as a stream would never end by itself.
	streaming  context.Context
	endStreams context.CancelFunc
}

// Listen checks the options and opens the port. A port that can't be had is a conflict.
func Listen(hub *owner.Hub, o Options) (s *Server, err error) {
	s = &Server{opts: o, hub: hub, log: o.Log, started: time.Now(), mux: http.NewServeMux()}
	if err := o.check(); err != nil {
		return nil, err
	}
	var setsErr, rangesErr, tlsErr error
	s.agentTools, setsErr = tools.Select(o.Toolsets...)
	s.ranges, rangesErr = o.ranges()
	s.tls, tlsErr = o.tlsConfig()
	if err := cmp.Or(setsErr, rangesErr, tlsErr); err != nil {
		return nil, err
	}
	s.agentTools = tools.WithoutBrowser(s.agentTools)
	s.apiTools = toolsOf(append([]string{"maintenance", "readonly"}, o.Toolsets...)...)
	s.listener, err = o.listen()
	if err != nil {
		return nil, err
	}
	if !o.hasToken() && !o.NoToken {
		if err := s.useKeptToken(); err != nil {
			_ = s.listener.Close()
			return nil, err
		}
	}
	if s.tls == nil && !s.bound().IP.IsLoopback() {
		s.log.Warn("tokens cross the network unencrypted; use --tls-cert and --tls-key, or a proxy that does TLS")
	}
	s.passes = newPasses(hub, s.opts)
	s.streaming, s.endStreams = context.WithCancel(context.Background())
	s.limits.perSecond = o.Rate
	s.metrics = newMetrics(s.clients.count)
	s.addMCP()
	s.addAPI()
	s.addPageCalls()
	s.addPages()
	return s, nil
}

func (s *Server) useKeptToken() (err error) {
	s.tokenFile, err = s.hub.Location().TokenFile()
	if err != nil {
		return err
	}
	s.opts.Token, err = keptToken(s.tokenFile)
	return err
}

// TokenFile returns the file that holds the server's own token. It is empty if
// the server was given a token, or needs none.
func (s *Server) TokenFile() string { return s.tokenFile }

// toolsOf is tools.Select for sets that are known to exist.
func toolsOf(sets ...string) []*toolkit.Tool {
	chosen, _ := tools.Select(sets...)
	return tools.WithoutBrowser(chosen)
}

func (s *Server) bound() *net.TCPAddr { return s.listener.Addr().(*net.TCPAddr) }

// URL returns the address at which this machine reaches the server.
func (s *Server) URL() string {
	scheme, host := "http://", s.bound().IP.String()
	if s.tls != nil {
		scheme = "https://"
	}
	if s.bound().IP.IsUnspecified() {
		host = "localhost"
	}
	return scheme + net.JoinHostPort(host, strconv.Itoa(s.bound().Port))
}

// Serve answers requests until ctx ends, and then lets those under way finish.
func (s *Server) Serve(ctx context.Context) error {
	const grace = 8 * time.Second // a container is killed after ten
	web := &http.Server{
		Handler: http.HandlerFunc(s.serve), ConnContext: withAccount, TLSConfig: s.tls, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ReadHeaderTimeout: min(10*time.Second, s.opts.Timeout), ReadTimeout: s.opts.Timeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() {
		if s.tls != nil {
			failed <- web.ServeTLS(s.listener, "", "")
		} else {
			failed <- web.Serve(s.listener)
		}
	}()
	s.log.Info("listening", "address", s.bound().String(), "memory", s.hub.Location().Name)
	defer s.endStreams()
	defer presence.Publish(s.clients.visits)()
	sweep := time.NewTicker(max(min(s.opts.Idle/2, time.Minute), time.Millisecond))
	defer sweep.Stop()
	for ctx.Err() == nil {
		select {
		case err := <-failed:
			return err
		case <-sweep.C:
			s.clients.expire(s.opts.Idle)
			s.limits.forgetIdle()
		case <-ctx.Done():
		}
	}
	s.log.Info("shutting down")
	s.endStreams()
	patience, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if web.Shutdown(patience) != nil {
		s.log.Warn("cut off the requests that were still under way")
		return web.Close()
	}
	return nil
}

// untilShutdown returns the request of a stream, which also ends when shutdown begins.
func (s *Server) untilShutdown(r *http.Request) (*http.Request, context.CancelFunc) {
	ctx, cancel := context.WithCancel(r.Context())
	stop := context.AfterFunc(s.streaming, cancel)
	return r.WithContext(ctx), func() { stop(); cancel() }
}
