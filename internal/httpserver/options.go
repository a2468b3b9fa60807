package httpserver

import (
	"cmp"
	"crypto/tls"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"time"

	"loregraph/internal/caller"
	"loregraph/internal/disk"
	"loregraph/internal/fault"
)

// Options are a server's settings.
type Options struct {
	Listen string
	// Toolsets are offered at /mcp and /mcp/sse.
	Toolsets []string
	// Caller holds what all clients have in common, such as the folders that they may read.
	Caller caller.Caller

	// OpenedBy is set for a person's own page, which has no tokens, and lets in only by its links.
	OpenedBy Opener
	// With neither Token nor ReadToken the server makes a token and keeps it
	// beside the memory, unless NoToken is set.
	Token, ReadToken string
	NoToken          bool
	AllowIPs         []string
	AllowHosts       []string
	TLSCert, TLSKey  string

	// Rate is how many requests one address may make in a second.
	Rate int
	// Timeout bounds the reading of a request, and each call.
	Timeout time.Duration
	// Idle is how long an unused MCP session is kept.
	Idle time.Duration
	Log  *slog.Logger
}

// hasToken also holds for a page that has links in place of tokens.
func (o Options) hasToken() bool { return o.Token != "" || o.ReadToken != "" || o.OpenedBy != "" }

func (o Options) check() error {
	switch {
	case o.NoToken && o.hasToken():
		return fault.Invalid("--no-token is given, and LOREGRAPH_TOKEN or LOREGRAPH_READ_TOKEN is set. Keep one of them")
	case o.Token != "" && o.Token == o.ReadToken:
		return fault.Invalid("LOREGRAPH_TOKEN and LOREGRAPH_READ_TOKEN are the same, so readers could write. Give each its own")
	case o.Rate < 1 || o.Timeout <= 0 || o.Idle <= 0:
		return fault.Invalid("--rate, --timeout and --idle must be above zero")
	case (o.TLSCert == "") != (o.TLSKey == ""):
		return fault.Invalid("TLS needs both --tls-cert and --tls-key")
	}
	for _, token := range []string{o.Token, o.ReadToken} {
		if !isPrintableASCII(token) || len(token) > longestToken {
			return fault.Invalid("a token must be one line of ASCII, of %d bytes at most. `openssl rand -hex 32` makes one", longestToken)
		}
		if token != "" && len(token) < shortestSafeToken {
			o.Log.Warn("a token is short enough to be guessed; `openssl rand -hex 32` makes a good one")
		}
	}
	for _, host := range o.AllowHosts {
		if host == "" || strings.ContainsAny(host, "/* ") {
			return fault.Invalid("--allow-host %s is not a host's name. Give one such as memory.example.com", fault.Quote(host))
		}
	}
	if len(o.AllowHosts) > 0 && o.NoToken {
		o.Log.Warn("there is no token, so whoever reaches a name of --allow-host can read and change the memory")
	}
	return nil
}

func (o Options) ranges() (ranges []netip.Prefix, err error) {
	for _, text := range o.AllowIPs {
		text = strings.TrimSpace(text)
		prefix, err := netip.ParsePrefix(text)
		if one, oneErr := netip.ParseAddr(text); oneErr == nil {
			prefix, err = one.Unmap().Prefix(one.Unmap().BitLen())
		}
		if err != nil {
			return nil, fault.Invalid("--allow-ip %s is not an address or a range. Give one such as 192.168.1.0/24", fault.Quote(text))
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}

func (o Options) tlsConfig() (*tls.Config, error) {
	if o.TLSCert == "" {
		return nil, nil
	}
	cert, certErr := disk.ReadAtMost(o.TLSCert, largestPEM)
	key, keyErr := disk.ReadAtMost(o.TLSKey, largestPEM)
	pair, pairErr := tls.X509KeyPair(cert, key)
	if err := cmp.Or(certErr, keyErr, pairErr); err != nil {
		return nil, fault.Invalid("can't use the TLS certificate and key (%v). Give both as PEM files", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

// listen decides on the resolved address, before any port is open.
func (o Options) listen() (*net.TCPListener, error) {
	address, err := net.ResolveTCPAddr("tcp", o.Listen)
	if err != nil {
		return nil, fault.Invalid("--listen %s is not an address (%v). Give a host and a port, such as 127.0.0.1:3030", fault.Quote(o.Listen), err)
	}
	if o.NoToken && !address.IP.IsLoopback() {
		return nil, fault.Invalid("other machines could reach %s, so it needs a token. Leave out --no-token, or listen on 127.0.0.1", fault.Quote(o.Listen))
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, fault.New(fault.Conflict, "can't listen on %s (%v). Choose another with --listen; port 0 takes any that is free", o.Listen, err)
	}
	return listener, nil
}
