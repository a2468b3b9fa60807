package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/internal/search"
)

// memory is a fresh memory behind a server of its own.
type memory struct {
	binary, home string
	session      *mcp.ClientSession
}

func openMemory(ctx context.Context, binary string) (*memory, error) {
	home, err := os.MkdirTemp("", "loregraph-eval")
	if err != nil {
		return nil, err
	}
	m := &memory{binary: binary, home: home}
	server := m.command(ctx)
	server.Stderr = os.Stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "eval", Version: "1"}, nil)
	m.session, err = client.Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		_ = os.RemoveAll(home)
		return nil, err
	}
	return m, nil
}

// command keeps the user's own memory and model out of the measurement.
func (m *memory) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, m.binary, args...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "LOREGRAPH_") && !strings.HasPrefix(v, "LOREGRAPH_MODELS=")
	}), "LOREGRAPH_HOME="+m.home)
	return cmd
}

func (m *memory) close() {
	_ = m.session.Close()
	_ = os.RemoveAll(m.home)
}

// call fails on a warning too, which could mean that a model was left out.
func call[In any](ctx context.Context, m *memory, tool string, in In) (gjson.Result, error) {
	result, err := m.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: in})
	if err != nil {
		return gjson.Result{}, err
	}
	reply := gjson.Parse(result.Content[0].(*mcp.TextContent).Text)
	if result.IsError || (tool == "search" && reply.Get("warnings").Exists()) {
		return reply, fmt.Errorf("%s: %s%s", tool, reply.Get("error.message"), reply.Get("warnings"))
	}
	return reply, nil
}

type person struct {
	ID         string            `json:"id"`
	Type       string            `json:"type"`
	Properties map[string]string `json:"properties"`
}

type statement struct {
	ID        string   `json:"id"`
	Text      string   `json:"text"`
	About     []string `json:"about"`
	Session   string   `json:"session"`
	ValidFrom string   `json:"valid_from"`
}

func (m *memory) load(ctx context.Context, c conversation) error {
	known := map[string]bool{}
	for _, turn := range c.Turns {
		if !known[turn.Speaker] {
			known[turn.Speaker] = true
			if _, err := call(ctx, m, "add_node", person{turn.Speaker, "person", map[string]string{"name": turn.Speaker}}); err != nil {
				return err
			}
		}
		if _, err := call(ctx, m, "remember", statement{turn.ID, turn.Text, []string{turn.Speaker}, turn.Session, turn.At}); err != nil {
			return err
		}
	}
	return nil
}

func (m *memory) search(ctx context.Context, question string, weights search.Weights) (ids []string, err error) {
	reply, err := call(ctx, m, "search", struct {
		Query   string         `json:"query"`
		Type    string         `json:"type"`
		Limit   int            `json:"limit"`
		Weights search.Weights `json:"weights,omitempty"`
	}{question, "_fact", 10, weights})
	for _, id := range reply.Get("nodes.#.id").Array() {
		ids = append(ids, id.Str)
	}
	return ids, err
}
