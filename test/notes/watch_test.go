//go:build unix

package notes

import (
	"context"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"loregraph/internal/importer/vault"
	"loregraph/test/internal/harness"
)

// eventually gives up well before the rescan, so that only the watch can pass it.
func eventually(t *testing.T, expected string, get func() string) {
	t.Helper()
	harness.Eventually(t, "there is "+expected, func() bool { return get() == expected })
}

func TestWatch(t *testing.T) {
	w := newWriter(t, files{"a.md": "first", "../data.csv": "id\n1"})
	w.Refused("--dry-run", "import", "vault", "--watch", "--dry-run")
	w.Refused("only Markdown", "import", "data.csv", "--watch")
	var output strings.Builder
	watch := w.Command("import", "vault", "--watch")
	watch.Stdout, watch.Stderr = &output, &output
	w.must(watch.Start())
	t.Cleanup(func() { _ = watch.Process.Kill() })
	eventually(t, "a.md", w.notes)

	w.write(files{"broken.docx": "no Word file", "new/deep/b.md": "second"})
	eventually(t, "a.md new/deep/b.md", w.notes)
	w.agent.OK("remember", `{"id": "f", "text": "Worth keeping", "about": ["new/deep/b.md"]}`)
	w.move("new", "moved")
	eventually(t, "a.md moved/deep/b.md", w.notes)
	same(t, w.targets("f", "_about"), "moved/deep/b.md")

	// The memory's owner leaves, and an editor saves by replacing the file.
	w.must(w.agent.Close())
	w.write(files{"moved/deep/.b.tmp": "see [[a]]"})
	w.move("moved/deep/.b.tmp", "moved/deep/b.md")
	w.agent = w.Start()
	eventually(t, "a.md", func() string { return w.targets("moved/deep/b.md", "_links_to") })
	w.must(os.Remove(w.path("a.md")))
	eventually(t, "moved/deep/b.md", w.notes)

	w.must(watch.Process.Signal(syscall.SIGTERM))
	err := watch.Wait()
	warnsOnce := strings.Count(output.String(), "warning") == 1 && strings.Contains(output.String(), "warning: broken.docx: ")
	if err != nil || !strings.Contains(output.String(), "Watching") || !warnsOnce {
		t.Errorf("the watch ended with %v:\n%s", err, output.String())
	}
}

func TestWatchRescansWithNoEvents(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	defer stop()
	passes := 0
	err := vault.Watcher{Path: t.TempDir(), Quiet: time.Hour, Rescan: time.Millisecond, Warn: func(err error) { t.Error(err) }}.Run(ctx, func() error {
		passes++
		if passes == 3 {
			stop()
		}
		return nil
	})
	if err != nil || passes != 3 {
		t.Errorf("%d passes, and %v", passes, err)
	}
}

func TestWatchLeavesAnUndoAlone(t *testing.T) {
	w := newWriter(t, files{"edited.md": "first", "removed.md": "soon gone"})
	w.sync()
	w.write(files{"edited.md": "second", "added.md": "new here"})
	w.must(os.Remove(w.path("removed.md")))
	watch := w.Command("import", "vault", "--watch")
	w.must(watch.Start())
	t.Cleanup(func() {
		_ = watch.Process.Kill()
		_ = watch.Wait()
	})
	eventually(t, "added.md edited.md", w.notes)
	w.Run("undo", "2")

	w.write(files{"x.md": "one pass"})
	eventually(t, "edited.md removed.md x.md", w.notes)
	w.write(files{"y.md": "another pass"})
	eventually(t, "edited.md removed.md x.md y.md", w.notes)
	want(t, w.node("edited.md#text"), "properties.text", `"first"`)

	w.write(files{"added.md": "changed again"})
	eventually(t, "added.md edited.md removed.md x.md y.md", w.notes)
}
