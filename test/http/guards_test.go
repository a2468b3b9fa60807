package http_test

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestBadSettingsStopTheStart(t *testing.T) {
	u := harness.NewUser(t)
	// Each is refused before a port is opened.
	for _, address := range []string{"0.0.0.0:0", ":0", "[::]:0"} {
		u.Refused("needs a token", "serve", "--listen", address, "--no-token")
	}
	for flags, says := range map[string]string{
		"--listen 3030": "not an address", "--allow-ip 10.0.0.0/33": "not an address or a range", "--allow-host http://a": "not a host's name",
		"--tls-cert a.pem": "both", "--tls-cert a.pem --tls-key b.pem": "PEM", "--rate 0": "above zero", "--tools cor": "no toolset",
		"--listen " + strings.TrimPrefix(serve(u).url, "http://"): "Choose another",
	} {
		u.Refused(says, append([]string{"serve", "--listen", "127.0.0.1:0"}, strings.Fields(flags)...)...)
	}
	for env, says := range map[string]string{
		"LOREGRAPH_TOKEN=a LOREGRAPH_READ_TOKEN=a": "the same", "LOREGRAPH_TOKEN=${TOKEN}": "not expanded", "LOREGRAPH_TOKEN_FILE=absent": "can't read",
		"LOREGRAPH_TOKEN_FILE=blank": "is empty", "LOREGRAPH_TOKEN=a LOREGRAPH_TOKEN_FILE=blank": "Keep one",
		"LOREGRAPH_TOKEN_FILE=huge": "over the limit of 4 KiB",
	} {
		u.Write("huge", strings.Repeat("x", 5000))
		u.Write("blank", "\n")
		u.Env = strings.Fields(env)
		u.Refused(says, "serve", "--listen", "127.0.0.1:0")
	}
	userWithTokens(t).Refused("--no-token is given", "serve", "--listen", "127.0.0.1:0", "--no-token")
}

func TestTokens(t *testing.T) {
	u := harness.NewUser(t)
	u.Env = []string{"LOREGRAPH_TOKEN_FILE=" + u.Write("token", "\ufeff"+writeToken+"\r\n")}
	s := serve(u)
	page := s.signIn(writeToken)
	for _, request := range []string{
		"POST /mcp", "POST /mcp/readonly", "POST /mcp/maintenance", "GET /mcp/sse", "GET /metrics",
		"GET /api/v1/nodes", "POST /api/v1/tools/search", "GET /api/v1/status", "GET /api/v1/events", "POST /api/v1/backups",
	} {
		s.refuses(401, "unauthorized", request, "")
		for range 3 { // an outdated token, however often it comes, locks nobody out
			s.as(writeToken+"x").refuses(401, "unauthorized", request, "")
		}
	}
	s.with("Authorization", "bearer "+writeToken).expect(200, "GET /api/v1/nodes", "")
	s.expect(200, "GET /healthz", "")

	for i := 0; s.do("POST /api/v1/session", fmt.Sprintf(`{"token":"guess %d"}`, i)).status == 401; i++ {
		if i > 20 {
			t.Fatal("guessing is not limited")
		}
	}
	s.as(writeToken).refuses(429, "rate_limited", "GET /api/v1/nodes", "")
	page.expect(200, "GET /api/v1/nodes", "")
	if log := s.Log(); strings.Contains(log, writeToken) || strings.Contains(log, "guess") || !strings.Contains(log, "status=429") {
		t.Error("the log must have the requests, and no token")
	}
}

func TestHostAndOrigin(t *testing.T) {
	s := serve(harness.NewUser(t), "--allow-host", "Memory.Example")
	port := s.url[strings.LastIndex(s.url, ":"):]
	for request, body := range map[string]string{"GET /api/v1/nodes": "", "POST /api/v1/tools/list_edges": "", "POST /api/v1/session": "", "POST /mcp": initialize, "GET /": ""} {
		for _, host := range []string{"other.example" + port, "localhost.other.example", "127.0.0.1.other.example", "memory.example.other.example"} {
			s.with("Host", host).with("Origin", "http://"+host).with("X-Forwarded-Host", "localhost").refuses(403, "forbidden", request, body)
		}
		for _, host := range []string{"localhost" + port, "[::1]" + port, "memory.example"} {
			s.with("Host", host).with("Origin", "http://"+host).expect(200, request, body)
		}
		for _, origin := range []string{"http://other.example", "null", "http://127.0.0.1:1", "http://memory.example:1"} {
			s.with("Origin", origin).refuses(403, "forbidden", request, body)
		}
		s.with("Sec-Fetch-Site", "same-site").refuses(403, "forbidden", request, body)
	}
	byLink := s.with("Sec-Fetch-Site", "cross-site").with("Sec-Fetch-Mode", "navigate")
	byLink.refuses(403, "forbidden", "GET /api/v1/nodes", "")
	header := byLink.expect(200, "GET /", "").header
	policy := header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") || header.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("the page's headers are lax: %v", header)
	}
}

func TestAllowedAddresses(t *testing.T) {
	u := harness.NewUser(t)
	outside := serve(u, "--allow-ip", "192.0.2.0/24").with("X-Forwarded-For", "192.0.2.1").with("Forwarded", "for=192.0.2.1").with("X-Real-IP", "192.0.2.1")
	outside.refuses(403, "forbidden", "GET /healthz", "")
	serve(u, "--allow-ip", "192.0.2.0/24,127.0.0.1").expect(200, "GET /healthz", "")
}

func TestLimits(t *testing.T) {
	u := harness.NewUser(t)
	s := serve(u)
	large := `{"type":"note","properties":{"text":"` + strings.Repeat("x", 16<<20) + `"}}`
	for _, request := range []string{"POST /api/v1/nodes", "POST /mcp"} {
		s.with("Expect", "100-continue").refuses(413, "too_large", request, large)
		// With no length given, the limit shows only in the reading.
		s.expectFrom(413, request, io.MultiReader(strings.NewReader(large)))
	}
	never, sender := io.Pipe()
	defer sender.Close()
	go func() { _, _ = sender.Write([]byte("{")) }()
	serve(u, "--timeout", "500ms").expectFrom(408, "POST /api/v1/nodes", never)

	s = serve(u, "--rate", "2")
	s.expect(200, "GET /", "")
	eventually(t, "requests are refused", func() bool {
		r := s.do("GET /", "")
		return r.status == 429 && r.header.Get("Retry-After") == "1"
	})
	eventually(t, "they are taken again", func() bool { return s.do("GET /", "").status == 200 })
}

func (s server) expectFrom(status int, request string, body io.Reader) {
	s.t.Helper()
	response, err := s.open(request, body)
	must(s.t, err)
	_ = response.Body.Close()
	if response.StatusCode != status {
		s.t.Errorf("%s: status %d, want %d", request, response.StatusCode, status)
	}
}

func TestTLS(t *testing.T) {
	// The standard library's test server lends its certificate for loopback, and a client that trusts it.
	lender := httptest.NewUnstartedServer(http.NotFoundHandler())
	lender.EnableHTTP2 = true
	lender.StartTLS()
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, err)
	u := userWithTokens(t)
	u.Write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
	u.Write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	s := serve(u, "--tls-cert", "cert.pem", "--tls-key", "key.pem")
	s.client = lender.Client()
	next := s.as(readToken).stream("/api/v1/events")
	next()
	s.as(writeToken).connect("/mcp", withSessions, "test").OK("add_node", `{"type":"note"}`)
	if event := next(); event != `{"change":1}` {
		t.Errorf("the event is %q", event)
	}
	if cookie := s.expect(200, "POST /api/v1/session", `{"token":"`+readToken+`"}`).header.Get("Set-Cookie"); !strings.Contains(cookie, "Secure") {
		t.Errorf("the cookie may travel in the clear: %s", cookie)
	}
}
