package harness

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"
)

// Client is a real MCP client of one server process. It holds every reply to
// the rules that all replies follow.
type Client struct {
	*mcp.ClientSession
	T   testing.TB
	Cmd *exec.Cmd

	stderr  lockedBuffer
	schemas sync.Map // tool name → *jsonschema.Schema
}

// Options are the unusual ways to connect.
type Options struct {
	Name     string // the client's name; "test" if empty
	Protocol string // the newest if empty
	Client   *mcp.ClientOptions
}

// Start starts a server with the arguments, and connects to it.
func (u *User) Start(args ...string) *Client {
	u.T.Helper()
	return Connect(u.T, u.Command(args...), Options{})
}

// StartChecked is Start, and the default memory must pass its check when the
// test ends. That comes before the server closes, so it covers what is in RAM too.
func (u *User) StartChecked(args ...string) *Client {
	u.T.Helper()
	c := u.Start(args...)
	u.T.Cleanup(func() { u.Run("check") })
	return c
}

// Connect starts the command as a server. It is closed when the test ends.
func Connect(t testing.TB, cmd *exec.Cmd, o Options) *Client {
	t.Helper()
	c := &Client{T: t, Cmd: cmd}
	cmd.Stderr = &c.stderr
	client := mcp.NewClient(&mcp.Implementation{Name: cmp.Or(o.Name, "test"), Version: "1"}, o.Client)
	transport := &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Minute}
	session, err := client.Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: o.Protocol})
	if err != nil {
		t.Fatalf("connect: %v\n%s", err, c.Stderr())
	}
	c.ClientSession = session
	t.Cleanup(func() {
		_ = c.Close()
		if t.Failed() && c.Stderr() != "" {
			t.Logf("the server's log:\n%s", c.Stderr())
		}
	})
	return c
}

// Stderr returns the server's log so far.
func (c *Client) Stderr() string { return c.stderr.String() }

// Try calls a tool, and returns an error if no well-formed reply comes. It may
// be used from any goroutine. With args, arguments is a format.
func (c *Client) Try(tool, arguments string, args ...any) (gjson.Result, error) {
	if len(args) > 0 {
		arguments = fmt.Sprintf(arguments, args...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	result, err := c.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return gjson.Result{}, err
	}
	if len(result.Content) != 1 {
		return gjson.Result{}, fmt.Errorf("%d content blocks, want 1", len(result.Content))
	}
	text := result.Content[0].(*mcp.TextContent).Text
	return gjson.Parse(text), c.verify(ctx, tool, text, result)
}

func (c *Client) verify(ctx context.Context, tool, text string, result *mcp.CallToolResult) error {
	var parsed any
	err := json.Unmarshal([]byte(text), &parsed)
	switch {
	case err != nil || !reflect.DeepEqual(parsed, result.StructuredContent):
		return fmt.Errorf("the text is not the structured content: %.300s", text)
	case len(text) > 36_000 || strings.Contains(text, "\n") || !strings.HasPrefix(text, `{"success": `):
		return fmt.Errorf("the reply of %d bytes is not one line within the limit that starts with success: %.300s", len(text), text)
	case result.IsError != gjson.Get(text, "error.code").Exists():
		return fmt.Errorf("isError is %v for %.300s", result.IsError, text)
	case result.IsError:
		return nil
	}
	schema, err := c.outputSchema(ctx, tool)
	if err != nil {
		return err
	}
	return schema.Validate(parsed)
}

func (c *Client) outputSchema(ctx context.Context, name string) (*jsonschema.Schema, error) {
	if schema, ok := c.schemas.Load(name); ok {
		return schema.(*jsonschema.Schema), nil
	}
	for tool, err := range c.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		if tool.Name == name {
			text, _ := json.Marshal(tool.OutputSchema) // it was just decoded
			schema, err := jsonschema.CompileString("mem:///"+name, string(text))
			if err == nil {
				c.schemas.Store(name, schema)
			}
			return schema, err
		}
	}
	return nil, fmt.Errorf("%s is not listed", name)
}

// Call is Try on the test's own goroutine, for a call that may succeed or fail.
func (c *Client) Call(tool, arguments string, args ...any) gjson.Result {
	c.T.Helper()
	reply, err := c.Try(tool, arguments, args...)
	if err != nil {
		c.T.Fatalf("%s %.300s: %v", tool, arguments, err)
	}
	return reply
}

// OK makes a call that must succeed.
func (c *Client) OK(tool, arguments string, args ...any) gjson.Result {
	c.T.Helper()
	reply := c.Call(tool, arguments, args...)
	if !reply.Get("success").Bool() {
		c.T.Fatalf("%s %.300s: %s", tool, arguments, reply.Raw)
	}
	return reply
}

// Fails makes a call that must fail with the code, and with a message that holds want.
func (c *Client) Fails(code, want, tool, arguments string, args ...any) {
	c.T.Helper()
	reply := c.Call(tool, arguments, args...)
	if reply.Get("error.code").Str != code || !strings.Contains(reply.Get("error.message").Str, want) {
		c.T.Errorf("%s %.300s: want %s with %q, got %.500s", tool, arguments, code, want, reply.Raw)
	}
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
