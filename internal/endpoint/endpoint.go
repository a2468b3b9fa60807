// Package endpoint reaches a model's server: it holds the address and key, tries
// again while the server is busy, and keeps the secrets out of messages.
package endpoint

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"loregraph/internal/fault"
)

// Env looks up a setting, as os.Getenv does.
type Env func(name string) string

// Get returns a setting without the spaces and quotes that pasting leaves. A
// placeholder that a client left unexpanded counts as unset.
func (env Env) Get(name string) string {
	value := strings.Trim(env(name), " \t\r\n\"'")
	if strings.HasPrefix(value, "${") && strings.HasSuffix(value, "}") {
		return ""
	}
	return value
}

// Endpoint is a base URL and an optional bearer key.
type Endpoint struct {
	base    *url.URL
	key     string
	secrets []string
}

// New checks an address, which came from the named variable.
func New(variable, address, key string) (*Endpoint, error) {
	base, err := url.Parse(address)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" {
		// The value may hold a key, so the message leaves it out.
		return nil, fault.Invalid("%s is not a usable address. Write it like https://host:port/path.", variable)
	}
	e := &Endpoint{base: base, key: key}
	e.addSecret(key, 1)
	if base.User != nil {
		password, _ := base.User.Password()
		e.addSecret(password, 1)
		e.addSecret(base.User.Username(), 4)
		e.addSecret(base64.StdEncoding.EncodeToString([]byte(base.User.Username()+":"+password)), 1)
	}
	for name, values := range base.Query() {
		e.addSecret(name, 16)
		for _, value := range values {
			e.addSecret(value, 4)
		}
	}
	for segment := range strings.SplitSeq(base.Path, "/") {
		e.addSecret(segment, 12)
	}
	return e, nil
}

// addSecret notes a value in each spelling, unless it is too short to be a key.
func (e *Endpoint) addSecret(value string, shortest int) {
	if len(value) >= shortest {
		e.secrets = append(e.secrets, url.QueryEscape(value), url.PathEscape(value))
		e.secrets = append(e.secrets, strings.Fields(value)...)
	}
}

// String returns the scheme and host alone, since any other part may hold a key.
func (e *Endpoint) String() string { return e.base.Scheme + "://" + e.base.Host }

// IsLocal reports whether the address is one of this machine's own. Many set OLLAMA_HOST to 0.0.0.0, which is.
func (e *Endpoint) IsLocal() bool {
	host := e.base.Hostname()
	ip := net.ParseIP(host)
	return strings.EqualFold(host, "localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// Request returns a request, with the key, for a path below the base.
func (e *Endpoint) Request(ctx context.Context, method, path string, body []byte) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.base.JoinPath(path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "loregraph")
	if e.key != "" {
		request.Header.Set("Authorization", "Bearer "+e.key)
	}
	return request, nil
}

// Explain returns the cause of a failed request, without its URL.
func (e *Endpoint) Explain(err error) string {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return e.Redact(err.Error())
}

// Redact makes one short line of a server's text, and hides each word that
// shows a secret or a part of one.
func (e *Endpoint) Redact(text string) string {
	const longest = 300
	var shown []string
	length := 0
	for word := range strings.FieldsFuncSeq(strings.ToValidUTF8(text, " "), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}) {
		length += len(word) + 1
		if length > longest {
			shown = append(shown, "…")
			break
		}
		// Some servers echo a key with its middle starred out.
		if strings.Contains(word, "***") || slices.ContainsFunc(e.secrets, func(s string) bool { return shows(word, s) }) {
			word = "[hidden]"
		}
		shown = append(shown, word)
	}
	return strings.Join(shown, " ")
}

// shows reports whether word holds eight bytes in a row of secret, or all of a shorter one.
func shows(word, secret string) bool {
	run := min(8, len(secret))
	for i := 0; i+run <= len(secret); i++ {
		if strings.Contains(word, secret[i:i+run]) {
			return true
		}
	}
	return false
}
