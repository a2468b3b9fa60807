//go:build unix

// Package postgres tests memories in a real PostgreSQL, shared by several servers.
package postgres

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

var (
	must       = harness.Must
	eventually = harness.Eventually
	holds      = harness.Holds
	note       = harness.Note
)

// addNotes returns a batch that adds the notes n0, n1 and so on.
func addNotes(n int) string {
	ops := make([]string, n)
	for i := range ops {
		ops[i] = `{"tool":"add_node","args":` + note(fmt.Sprint("n", i)) + `}`
	}
	return `{"ops":[` + strings.Join(ops, ",") + `]}`
}

// server is one `loregraph serve`.
type server struct {
	*harness.Listener
	url string
}

func serve(u *harness.User, memory string) *server {
	u.T.Helper()
	l := u.Listen("serve", "--memory", memory, "--listen", "127.0.0.1:0", "--rate", "1000000", "--no-token", "--json")
	return &server{l, strings.TrimSuffix(gjson.Get(l.Printed, "url").Str, "/")}
}

var web = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 32}}

// call returns an empty result if no reply comes.
func (s *server) call(tool, arguments string) gjson.Result {
	return gjson.Parse(body(web.Post(s.url+"/api/v1/tools/"+tool, "application/json", strings.NewReader(arguments))))
}

func (s *server) get(path string) string {
	return body(web.Get(s.url + path))
}

func body(response *http.Response, err error) string {
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}
