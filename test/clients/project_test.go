//go:build unix

package clients

import (
	"os/exec"
	"path/filepath"
	"testing"

	"loregraph/test/internal/harness"
)

// newRepository makes a git repository, and returns a folder within it.
func newRepository(t *testing.T, u *harness.User, name string) string {
	t.Helper()
	folder := filepath.Dir(u.Write(name+"/src/main.go", ""))
	if out, err := exec.Command(harness.Program(t, "git", "install git"), "init", filepath.Dir(folder)).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v\n%s", err, out)
	}
	return folder
}

func TestAClientsFolderDecidesTheProject(t *testing.T) {
	for _, h := range hosts {
		t.Run(h.program, func(t *testing.T) {
			t.Parallel()
			u := harness.NewUser(t)
			h.install(u)
			script := []toolCall{{"remember", `{"text":"Test with make"}`}, {"set_context", `{}`}}
			m := h.chat(u, turn{folder: newRepository(t, u, "shop"), prompt: "We test with make.", script: script})
			if reply := replyIn(t, m.results()[1]); reply["context"] != "shop" {
				t.Errorf("the context is not the repository: %v", reply)
			}
		})
	}
}
