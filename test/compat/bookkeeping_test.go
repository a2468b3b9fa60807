package compat

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

func TestBookkeepingReachesNoModelAndNoOfficialFile(t *testing.T) {
	prompts := make(chan string, 10)
	user := modelServer(t, func(request gjson.Result) (string, bool) {
		if taskName(request) == "answer" {
			prompts <- request.Get("messages").Raw
		}
		return `{"content":` + encode(soundReplies[taskName(request)]) + `}`, false
	})
	c := user.Start("--tools", "all")
	c.OK("apply_schema", `{"yaml":"edges: {works_on: {single: true}}"}`)
	c.OK("batch", atlas)
	c.OK("add_node", `{"id":"twin","type":"person","properties":{"name":"Anna"}}`)
	c.OK("merge_nodes", `{"keep":"ana","merge":["twin"]}`)
	c.OK("add_node", `{"id":"dune","type":"project"}`)
	c.OK("add_edge", `{"type":"works_on","source_id":"ana","target_id":"dune","valid_from":"2999-01-01"}`)
	c.OK("remember", `{"id":"old","text":"Atlas works in Oslo","about":["atlas"],"key":"place","valid_to":"2999-06-01"}`)
	c.OK("remember", `{"text":"Atlas works in Rome","about":["atlas"],"key":"place","valid_from":"2999-01-01"}`)
	whole := filepath.Join(t.TempDir(), "whole.jsonl")
	user.Run("export", whole)
	harness.Holds(t, user.Read(whole), "_stated")

	c.OK("ask", `{"question":"Who works on Atlas?"}`)
	prompt := <-prompts
	harness.Holds(t, prompt, "Oslo")
	file := filepath.Join(t.TempDir(), "official.jsonl")
	user.Run("export", "--format", "mcp-memory", file)
	for _, text := range []string{prompt, user.Read(file)} {
		if strings.Contains(text, "_stated") || strings.Contains(text, "_merged") {
			t.Errorf("bookkeeping in %s", text)
		}
	}
}
