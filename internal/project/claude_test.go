package project

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheFolderOfANameOfClaudeCode(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{"web_shop", "web/other", "cafe\u0301 🍰", "项目", "客户"} {
		if err := os.MkdirAll(filepath.Join(top, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		name, folder string
		exists       bool
	}{
		{dashed(top) + "-web-shop", filepath.Join(top, "web_shop"), true},
		{dashed(top) + "-caf----", filepath.Join(top, "cafe\u0301 🍰"), true},
		{dashed(top) + "-web-gone-now", filepath.Join(top, "web", "gone-now"), false},
		{dashed(top) + "---", filepath.Join(top, "--"), false}, // two folders have this name
		{"C--Users-ana-shop", "Users-ana-shop", false},
	} {
		folder, exists := OfClaudeCode(c.name)
		if folder != c.folder || exists != c.exists || !IsClaudeName(c.name) {
			t.Errorf("%s gave %s and %t, want %s and %t", c.name, folder, exists, c.folder, c.exists)
		}
	}
	if IsClaudeName("a-shop") {
		t.Error("a-shop was taken for a name of Claude Code")
	}
}
