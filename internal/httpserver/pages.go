package httpserver

import (
	"net/http"

	"loregraph/internal/web"
)

// addPages adds what holds none of the memory, and the metrics.
func (s *Server) addPages() {
	s.addRead("/", web.Handler().ServeHTTP)
	s.addRead("/healthz", s.serveHealth)
	s.addRead("/metrics", s.protect(s.serveMetrics))
	s.mux.HandleFunc(signInPath, s.followLink)
}

func (s *Server) addRead(path string, handle http.HandlerFunc) {
	s.mux.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			refuseMethod(w, r, http.MethodGet)
			return
		}
		handle(w, r)
	})
}
