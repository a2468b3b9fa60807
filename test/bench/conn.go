package main

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// conn is a bare MCP client, so that the time measured is the server's and the pipe's.
type conn struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	id      int
	started time.Time
}

func start(cmd *exec.Cmd) (*conn, error) {
	started := time.Now()
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &conn{cmd: cmd, in: in, out: bufio.NewReaderSize(out, 1<<20), started: started}, nil
}

// dial starts a server, and makes MCP's handshake with it.
func dial(cmd *exec.Cmd) (*conn, error) {
	c, err := start(cmd)
	if err != nil {
		return nil, err
	}
	_, _, err = c.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	if err == nil {
		_, err = io.WriteString(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// request times one exchange, from writing the line to having read the answer's.
func (c *conn) request(method, params string) (result gjson.Result, took time.Duration, err error) {
	line := c.nextLine(method, params)
	sent := time.Now()
	if _, err := io.WriteString(c.in, line); err != nil {
		return result, 0, err
	}
	result, read, err := c.await(c.id)
	if err != nil {
		return result, 0, fmt.Errorf("%.100s: %w", params, err)
	}
	return result, read.Sub(sent), nil
}

// echo times a line's way to a process that merely sends it back.
func (c *conn) echo(int) (time.Duration, error) {
	line := c.nextLine("ping", "{}")
	sent := time.Now()
	_, err := io.WriteString(c.in, line)
	if err == nil {
		_, err = c.out.ReadString('\n')
	}
	return time.Since(sent), err
}

func (c *conn) nextLine(method, params string) string {
	c.id++
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.id, method, params)
}

// await returns the result of a request, and when it was read.
func (c *conn) await(id int) (result gjson.Result, read time.Time, err error) {
	for {
		answer, err := c.out.ReadString('\n')
		read = time.Now()
		if err != nil {
			return result, read, fmt.Errorf("the server stopped answering: %w", err)
		}
		if gjson.Get(answer, "id").Int() != int64(id) || gjson.Get(answer, "method").Exists() {
			continue
		}
		result = gjson.Get(answer, "result")
		if !result.Exists() || result.Get("isError").Bool() {
			return result, read, fmt.Errorf("it failed: %.300s", answer)
		}
		return result, read, nil
	}
}

// call is one request, with a text that its answer must hold: a fast wrong
// answer does not count. The zero call is a ping.
type call struct{ tool, arguments, expect string }

func (what call) request() (method, params string) {
	if what.tool == "" {
		return "ping", "{}"
	}
	return "tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, what.tool, what.arguments)
}

func (what call) check(result gjson.Result, err error) error {
	if err == nil && !strings.Contains(result.Raw, what.expect) {
		err = fmt.Errorf("%s %.100s did not give %s: %.200s", what.tool, what.arguments, what.expect, result.Raw)
	}
	return err
}

func (c *conn) do(what call) (time.Duration, error) {
	result, took, err := c.request(what.request())
	return took, what.check(result, err)
}

// pipeline sends all the calls before it reads an answer.
func (c *conn) pipeline(calls []call) error {
	first := c.id + 1
	lines := ""
	for _, what := range calls {
		lines += c.nextLine(what.request())
	}
	_, err := io.WriteString(c.in, lines)
	for i := 0; i < len(calls) && err == nil; i++ {
		result, _, failure := c.await(first + i)
		err = calls[i].check(result, failure)
	}
	return err
}

func (c *conn) close() {
	_ = c.in.Close()
	kill := time.AfterFunc(2*time.Minute, func() { _ = c.cmd.Process.Kill() })
	defer kill.Stop()
	_ = c.cmd.Wait()
}
