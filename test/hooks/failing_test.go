//go:build unix

package hooks

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/tidwall/gjson"

	"loregraph/test/internal/harness"
)

// hurried returns the chat with hooks that have their usual time.
func (c chat) hurried() chat {
	u := *c.u
	u.Env = slices.DeleteFunc(slices.Clone(u.Env), func(v string) bool { return v == patient })
	c.u = &u
	return c
}

// failsWith repeats a hook until it records a cause. On a loaded machine, its time may run out before it meets that cause.
func failsWith(u *harness.User, cause string, hook func()) {
	u.T.Helper()
	harness.Eventually(u.T, "a failure with "+cause, func() bool {
		hook()
		return strings.Contains(failures(u), cause)
	})
}

func ownerOf(u *harness.User) int {
	address, _ := os.ReadFile(u.File("memory") + ".owner") // there is none between two owners
	return int(gjson.GetBytes(address, "pid").Int())
}

func TestMistakesEndWithCodeZero(t *testing.T) {
	t.Parallel()
	const event = `{"hook_event_name":"UserPromptSubmit","session_id":"one","prompt":"walrus"}`
	for _, mistake := range []struct{ args, input, cause string }{
		{"codex --captuer", event, "unknown flag: --captuer"},
		{"--captuer codex", event, "unknown flag: --captuer"},
		{"codex -m", event, "needs an argument"},
		{"codex -m a:b --json", event, "can't name a memory"},
		{"codex -m nobody", event, "there is no memory at"},
		{"codex --project /no/such/folder", event, "is not a folder"},
		{"", event, "usage"},
		{"emacs", event, "names no client"},
		{"codex", "", "no hook event"},
		{"codex", "walrus\x00\xff", "no hook event"},
		{"codex", `{"hook_event_name":"Stop","cwd":["walrus"]}`, "no hook event"},
		{"codex", `{"prompt":"` + strings.Repeat("walrus", 3<<20), "longer than 16 MB"},
	} {
		u := newUser(t)
		if r := u.Pipe(mistake.input, append([]string{"hook"}, strings.Fields(mistake.args)...)...); r != (harness.Result{}) {
			t.Errorf("hook %s: %+v", mistake.args, r)
		}
		harness.Holds(t, failures(u), mistake.cause)
		lacks(t, hookFiles(u), "walrus")
	}
}

func TestInputThatIsNeverClosed(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "codex", "one")
	run := func(c chat, input string) string {
		cmd := c.u.Command("hook", "codex")
		stdin, err := cmd.StdinPipe()
		harness.Must(t, err)
		_, err = io.WriteString(stdin, input)
		harness.Must(t, err)
		output, err := cmd.Output()
		harness.Must(t, err)
		return string(output)
	}
	harness.Holds(t, run(c, c.event("SessionStart")), task)
	failsWith(u, "no whole event", func() { silent(t, run(c.hurried(), `{"hook_event_name":`)) })
}

func TestAnOwnerThatIsStopped(t *testing.T) {
	t.Parallel()
	u, server := withMemory(t)
	c := newChat(u, "cursor", "one", "--capture")
	harness.Must(t, server.Cmd.Process.Signal(syscall.SIGSTOP))
	t.Cleanup(func() { _ = server.Cmd.Process.Signal(syscall.SIGCONT) })
	harness.Eventually(t, "the reply to wait", func() bool {
		c.hurried().reply("Hello")
		return waiting(u) > 0
	})
	failsWith(u, fmt.Sprintf("process %d, did not answer", server.Cmd.Process.Pid), func() { silent(t, c.hurried().start("startup")) })
	harness.Must(t, server.Cmd.Process.Signal(syscall.SIGCONT))
	harness.Holds(t, c.prompt("Go on"), task)
	c.holds("assistant: Hello", "user: Go on")
}

func TestALockedMemory(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.Run("create", "memory")
	lock := flock.New(u.File("memory") + ".lock")
	harness.Must(t, lock.Lock())
	defer lock.Close()
	failsWith(u, "is locked by a process", func() { silent(t, newChat(u, "codex", "one").hurried().prompt(question)) })
}

func TestADamagedMemoryIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	damage := strings.Repeat("damage", 10_000)
	u.Write(u.File("memory"), damage)
	silent(t, newChat(u, "codex", "one", "--capture").prompt(question))
	harness.Holds(t, failures(u), u.File("memory"))
	if waiting(u) != 1 || u.Read(u.File("memory")) != damage {
		t.Errorf("%d turns wait, want 1 and the file as it was", waiting(u))
	}
}

func TestACrashWhileOpeningEndsWithCodeZero(t *testing.T) {
	t.Parallel()
	harness.NeedLinux(t)
	u := newUser(t)
	u.Run("create", "memory")
	cmd := u.Command("hook", "codex")
	_, err := cmd.StdinPipe() // the hook waits for its event
	harness.Must(t, err)
	harness.Must(t, cmd.Start())
	var child int
	harness.Eventually(t, "the hook's child to run", func() bool {
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", cmd.Process.Pid))
		for _, list := range lists {
			text, _ := os.ReadFile(list) // the thread may have ended
			_, _ = fmt.Sscan(string(text), &child)
		}
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", child))
		return strings.Contains(string(environment), "LOREGRAPH_HOOK_DEADLINE")
	})
	u.Pipe("no event", "hook", "gemini")                  // another hook's failure must not hide this one's
	harness.Must(t, syscall.Kill(child, syscall.SIGKILL)) // as when RAM runs out
	harness.Must(t, cmd.Wait())
	harness.Holds(t, failures(u), "crashed")
}

func TestWithNoPlaceForItsFilesAHookStillAnswers(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	u.Write(filepath.Join(u.Home, ".hooks"), "not a folder")
	c := newChat(u, "codex", "one", "--capture")
	harness.Holds(t, c.start("startup"), task)
	told := c.prompt(question)
	harness.Holds(t, told, fact)
	lacks(t, told, task)
}

func TestALargeMemoryThatWasTooSlowIsLeftToAServer(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// Reading a pipe that nobody writes to takes for ever, as does loading a huge memory.
	harness.Must(t, os.Truncate(u.Write(u.File("memory")+".wal", ""), 9<<20))
	harness.Must(t, syscall.Mkfifo(u.File("memory"), 0o600))
	c := newChat(u, "codex", "one")
	failsWith(u, "too large for a hook", func() { silent(t, c.hurried().prompt(question)) })
	harness.Must(t, os.Remove(u.File("memory")+".lock"))
	silent(t, c.prompt(question))
	if _, err := os.Stat(u.File("memory") + ".lock"); err == nil {
		t.Error("the next hook tried again")
	}
	earlier := time.Now().Add(-2 * time.Hour)
	harness.Must(t, os.Chtimes(filesLike(u, "memories/*/too-slow.json")[0], earlier, earlier))
	harness.Eventually(t, "a later hook to try again", func() bool {
		c.hurried().prompt(question)
		_, err := os.Stat(u.File("memory") + ".lock")
		return err == nil
	})
}

func TestALargeMemoryThatOpensIsNotBlamed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	c := newChat(u, "codex", "one", "--capture")
	c.prompt("Hello")
	harness.Must(t, os.Truncate(u.File("memory"), 9<<20))
	folder := filesLike(u, "memories/*")[0]
	harness.Must(t, syscall.Mkfifo(filepath.Join(folder, "waiting", "0.json"), 0o600)) // reading this turn takes for ever
	mark := filepath.Join(folder, "too-slow.json")
	failsWith(u, "with no server running. The machine", func() {
		harness.Must(t, os.RemoveAll(mark)) // on a loaded machine, the opening may have been late too
		c.hurried().reply("Hello.")
	})
	if _, err := os.Stat(mark); err == nil {
		t.Error("the memory was marked as too slow")
	}
}

func TestAStoppedHookCostsNoOtherItsTurn(t *testing.T) {
	t.Parallel()
	u, _ := withMemory(t)
	c := newChat(u, "codex", "one", "--capture")
	c.start("startup")
	lock := flock.New(filesLike(u, "memories/*/chats/*.lock")[0])
	harness.Must(t, lock.Lock())
	defer lock.Close()
	harness.Eventually(t, "the reply to be stored", func() bool {
		c.hurried().reply("Hello")
		return len(messagesOf(c.node())) > 0
	})
}

func TestAHookMakesNoBackup(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	c := newChat(u, "codex", "one", "--capture")
	c.prompt("Hello")
	c.reply("Hello.")
	backups, _ := filepath.Glob(filepath.Join(u.Home, "memory", "backups", "*"))
	if len(backups) > 0 || ownerOf(u) != 0 {
		t.Errorf("the hook left the backups %q and the owner %d", backups, ownerOf(u))
	}
	c.holds("user: Hello", "assistant: Hello.")
}

func TestAServerTakesOverWithoutACall(t *testing.T) {
	t.Parallel()
	u, first := withMemory(t)
	second := u.Start()
	second.OK("search", `{"query":"staging"}`)
	harness.Must(t, first.Close())
	harness.Eventually(t, "the second server to own the memory", func() bool { return ownerOf(u) == second.Cmd.Process.Pid })
}
