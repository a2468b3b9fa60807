package project_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"loregraph/test/internal/harness"
)

func TestNotesOfClaudeCodeCountAsTheirProjects(t *testing.T) {
	w := newWorld(t)
	agents := map[string]*harness.Client{}
	for name, database := range map[string]string{"shop": "PostgreSQL", "my_blog": "SQLite"} {
		dashed := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(w.repository(name, ""), "-")
		folder := filepath.Join(w.Dir, ".claude", "projects", dashed, "memory")
		w.Write(filepath.Join(folder, "stack.md"), "The database is "+database+".")
		w.Write(filepath.Join(folder, "rule.md"), "---\nname: rule\ndescription: Rule of "+name+"\n---\nAsk first.")
		agents[name] = w.in(name).StartChecked()
		agents[name].OK("get_schema", `{}`)
		w.Run("import", folder)
	}
	for name, other := range map[string]string{"shop": "my_blog", "my_blog": "shop"} {
		reply := agents[name].OK("recall", `{"query": "which database?"}`)
		harness.Want(t, reply, "items.#.source", `["`+name+`/memory/stack.md:1","`+other+`/memory/stack.md:1"]`)
		harness.Want(t, reply, "items.#.project", `["`+strings.ReplaceAll(other, "_", "-")+`"]`)
		briefing := agents[name].Call("bootstrap", `{}`).Get("briefing").Str
		if !strings.Contains(briefing, "Rule of "+name) || strings.Contains(briefing, "Rule of "+other) {
			t.Errorf("the briefing in %s is %s", name, briefing)
		}
	}
	harness.Want(t, agents["my_blog"].OK("recall", `{"query": "database", "within": "shop"}`), "items.#.source", `["shop/memory/stack.md:1"]`)
}
