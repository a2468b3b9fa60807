package port

import (
	"os"
	"path/filepath"
	"testing"

	"loregraph/test/internal/harness"
)

func TestAKilledExportLeavesNoPartialCopy(t *testing.T) {
	u := harness.NewUser(t)
	u.Run("demo")
	target, hidden := filepath.Join(u.Dir, "out"), filepath.Join(u.Dir, ".out.draft-*")
	drafts := func() []string {
		paths, _ := filepath.Glob(hidden)
		return paths
	}
	harness.Eventually(t, "a kill leaves a draft", func() bool {
		harness.Must(t, os.RemoveAll(target))
		cmd := u.Command("export", target, "--format", "parquet", "-m", "demo")
		harness.Must(t, cmd.Start())
		harness.Eventually(t, "the export has begun", func() bool {
			_, err := os.Stat(target)
			return err == nil || len(drafts()) > 0
		})
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return len(drafts()) > 0
	})
	u.Run("search", "anything", "-m", "demo")
	if left := drafts(); len(left) > 0 {
		t.Errorf("after the next command there are %v", left)
	}
}
