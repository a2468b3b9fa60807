package disk

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

const writerVariable = "DISK_TEST_WRITER"

// TestMain also serves as another process, which begins a draft and waits.
func TestMain(m *testing.M) {
	target := os.Getenv(writerVariable)
	if target == "" {
		os.Exit(m.Run())
	}
	defer NoteDrafts(os.Args[1], filepath.Dir(target))()
	draft, discard, err := NewDraft(target)
	if err != nil {
		panic(err)
	}
	defer discard()
	for _, path := range []string{draft, draft + ".wal"} {
		if err := os.WriteFile(path, []byte("half"), FileMode); err != nil {
			panic(err)
		}
	}
	fmt.Println("writing")
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startWriter(t *testing.T, target, notes string) (kill func()) {
	t.Helper()
	cmd := exec.Command(os.Args[0], notes)
	cmd.Env = append(os.Environ(), writerVariable+"="+target)
	_, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	kill = func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	t.Cleanup(kill)
	_, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return kill
}

func TestOnlyAbandonedDraftsAreCleared(t *testing.T) {
	for name, nextRun := range map[string]func(dir, notes string) error{
		"the same file":  func(dir, _ string) error { return WriteText(filepath.Join(dir, "a.duckdb"), "whole") },
		"another file":   func(dir, _ string) error { return WriteText(filepath.Join(dir, "b.json"), "whole") },
		"another folder": func(_, notes string) error { return WriteText(filepath.Join(notes, "c"), "whole") },
	} {
		t.Run(name, func(t *testing.T) {
			dir, notes := t.TempDir(), t.TempDir()
			theirs := []string{".a.duckdb.draft-1", ".a.duckdb.old.draft-original", ".essay.draft-original"}
			for _, name := range theirs {
				must(t, os.WriteFile(filepath.Join(dir, name), nil, FileMode))
				must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().AddDate(-1, 0, 0)))
			}
			kill := startWriter(t, filepath.Join(dir, "a.duckdb"), notes)
			live := hiddenNames(dir)
			must(t, nextRun(dir, notes))
			if left := hiddenNames(dir); !slices.Equal(left, live) || len(left) != len(theirs)+3 {
				t.Errorf("beside a live writer, %v became %v", live, left)
			}
			kill()
			must(t, nextRun(dir, notes))
			if left := hiddenNames(dir); !slices.Equal(left, theirs) {
				t.Errorf("after the kill there are %v", left)
			}
		})
	}
}

func TestWritersInOneFolderLeaveEachOtherAlone(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			for range 20 {
				if err := WriteText(filepath.Join(dir, "same"), "whole"); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	if left := hiddenNames(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
