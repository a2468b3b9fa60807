package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"loregraph/internal/disk"
	"loregraph/internal/embed"
)

// memory is the memory of one set, with the repositories of its projects.
type memory struct {
	binary string
	folder string // holds the data folder and the repositories
	// outside is a folder that is in no repository. The ops are replayed there, so
	// that a fact belongs to no project but those that it is about.
	outside string
}

func (m memory) root() string { return filepath.Join(m.folder, "projects") }

// command keeps the user's own memory, zone and project out of the measurement.
func (m memory) command(ctx context.Context, dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "LOREGRAPH_") || strings.HasPrefix(name, "GIT_") || strings.HasSuffix(name, "_PROJECT_DIR")
	})
	models := cmp.Or(os.Getenv("LOREGRAPH_MODELS"), embed.DefaultCache())
	cmd.Env = append(cmd.Env, "TZ=UTC", "HOME="+filepath.Join(m.folder, "home"),
		"LOREGRAPH_HOME="+filepath.Join(m.folder, "data"), "LOREGRAPH_MODELS="+models)
	return cmd
}

func (m memory) run(ctx context.Context, program string, args ...string) error {
	if out, err := m.command(ctx, m.outside, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w: %s", filepath.Base(program), strings.Join(args, " "), err, out)
	}
	return nil
}

// fill stores a set, unless an earlier run has done so to the end.
func (m memory) fill(ctx context.Context, s *set) error {
	mark := filepath.Join(m.folder, "filled")
	if disk.Exists(mark) {
		return nil
	}
	if err := os.RemoveAll(m.folder); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(m.folder, "home"), 0o700); err != nil {
		return err
	}
	for _, p := range s.projects() {
		if err := m.makeRepository(ctx, p); err != nil {
			return err
		}
	}
	if err := m.store(ctx, s); err != nil {
		return err
	}
	return os.WriteFile(mark, nil, 0o600)
}

func (m memory) store(ctx context.Context, s *set) error {
	if s.method == byChatSearch {
		return m.importChats(ctx, s.turns)
	}
	writer, err := m.serve(ctx, m.outside)
	if err != nil {
		return err
	}
	return errors.Join(writer.replay(ctx, withRoot(s.ops, m.root())), writer.Close())
}

func (m memory) importChats(ctx context.Context, turns []turn) error {
	file := filepath.Join(m.folder, "chats.jsonl")
	if err := os.WriteFile(file, chatLines(turns), 0o600); err != nil {
		return err
	}
	return m.run(ctx, m.binary, "import", "--format", "chat", file)
}

func (m memory) makeRepository(ctx context.Context, p project) error {
	folder := filepath.Join(m.root(), p.path)
	if err := m.run(ctx, "git", "init", "--quiet", folder); err != nil || p.remote == "" {
		return err
	}
	return m.run(ctx, "git", "-C", folder, "config", "remote.origin.url", p.remote)
}

// withRoot returns the ops with a folder in place of rootMark.
func withRoot(ops []op, root string) []op {
	quoted := encode(root)
	escaped := quoted[1 : len(quoted)-1]
	ops = slices.Clone(ops)
	for i := range ops {
		ops[i].Args = bytes.ReplaceAll(ops[i].Args, []byte(rootMark), escaped)
	}
	return ops
}

// server is a running MCP server of a memory.
type server struct{ *mcp.ClientSession }

func (m memory) serve(ctx context.Context, dir string, flags ...string) (server, error) {
	cmd := m.command(ctx, dir, m.binary, append([]string{"mcp"}, flags...)...)
	cmd.Stderr = os.Stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "eval", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.CommandTransport{Command: cmd}, nil)
	return server{session}, err
}

// call returns the text of a tool's reply, which is what a model reads.
func call[Request any](ctx context.Context, s server, tool string, req Request) (string, error) {
	result, err := s.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: req})
	if err != nil {
		return "", fmt.Errorf("%s: %w", tool, err)
	}
	reply := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "", fmt.Errorf("%s: %s", tool, gjson.Get(reply, "error.message"))
	}
	return reply, nil
}

// replay sends the ops in batches. Each step of a batch gets a later time than
// the one before, so the order of storing is the same as with single calls.
func (s server) replay(ctx context.Context, ops []op) error {
	const batchSize = 1000
	for batch := range slices.Chunk(ops, batchSize) {
		if _, err := call(ctx, s, "batch", map[string][]op{"ops": batch}); err != nil {
			return err
		}
	}
	return nil
}
