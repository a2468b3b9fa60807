package httpserver

import (
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"loregraph/internal/engine"
	"loregraph/internal/fault"
	"loregraph/internal/toolkit"
)

// metrics take label values only from the server's own lists, never from a request.
type metrics struct {
	handler                        http.Handler
	requests, calls                *prometheus.CounterVec
	callTime                       *prometheus.HistogramVec
	up, nodes, edges, latestChange prometheus.Gauge
}

func newMetrics(clients func() int) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("loregraph_", registry))
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "clients", Help: "Clients that have not left or expired."}, func() float64 { return float64(clients()) })
	gauge := func(name, help string) prometheus.Gauge {
		return add.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	return &metrics{
		handler:  promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: add.NewCounterVec(prometheus.CounterOpts{Name: "http_requests_total", Help: "Requests answered."}, []string{"route", "status"}),
		calls:    add.NewCounterVec(prometheus.CounterOpts{Name: "tool_calls_total", Help: "Calls, by ok or error code."}, []string{"tool", "outcome"}),
		callTime: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tool_call_seconds", Help: "How long calls took.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 10),
		}, []string{"tool"}),
		up:           gauge("memory_up", "1 if the memory is available."),
		nodes:        gauge("nodes", "Nodes in the memory, facts included."),
		edges:        gauge("edges", "Edges in the memory."),
		latestChange: gauge("latest_change", "The number of the latest change."),
	}
}

func (m *metrics) called(tool *toolkit.Tool, reply toolkit.Reply, took time.Duration) {
	outcome := "ok"
	if reply.Err != nil {
		outcome = string(fault.From(reply.Err).Code)
	}
	m.calls.WithLabelValues(tool.Name, outcome).Inc()
	m.callTime.WithLabelValues(tool.Name).Observe(took.Seconds())
}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request, _ grant) {
	if status, err := read(r.Context(), s, "", engine.Status, engine.None{}); err != nil {
		s.metrics.up.Set(0)
	} else {
		s.metrics.up.Set(1)
		s.metrics.nodes.Set(float64(status.Reply.Counts.Nodes))
		s.metrics.edges.Set(float64(status.Reply.Counts.Edges))
		s.metrics.latestChange.Set(float64(status.Reply.Counts.Changes))
	}
	s.metrics.handler.ServeHTTP(w, r)
}

// record counts and logs a request. The log has the route, not the address
// asked for, which may hold a sign-in code, a session or a node's id.
func (s *Server) record(r *http.Request, status int, took time.Duration) {
	route, level := cmp.Or(r.Pattern, "refused"), slog.LevelInfo
	s.metrics.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	if status >= http.StatusInternalServerError {
		level = slog.LevelWarn
	} else if status == http.StatusOK && (r.URL.Path == "/healthz" || r.URL.Path == "/metrics") {
		level = slog.LevelDebug
	}
	s.log.Log(r.Context(), level, "request", "method", r.Method, "route", route, "status", status, "ms", float64(took.Microseconds())/1000, "address", addressOf(r).String())
}
