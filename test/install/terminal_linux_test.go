package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"loregraph/internal/disk"
	"loregraph/test/internal/harness"
)

const (
	modelQuestion   = "Set up search by meaning? [Y/n]"
	hooksQuestion   = "hooks.json? [Y/n]"
	captureQuestion = "Capture your chats? [y/N]"
	controlC        = "\x03"
)

// terminal is a command that runs on a pseudo-terminal.
type terminal struct {
	t        *testing.T
	cmd      *exec.Cmd
	keyboard *os.File
	closed   chan struct{}

	mu     sync.Mutex
	screen strings.Builder
}

func onTerminal(t *testing.T, u *harness.User, args ...string) *terminal {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	must(t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	must(t, err)
	device, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|syscall.O_NOCTTY, 0)
	must(t, err)
	defer device.Close()

	term := &terminal{t: t, cmd: u.Command(args...), keyboard: keyboard, closed: make(chan struct{})}
	term.cmd.Stdin, term.cmd.Stdout, term.cmd.Stderr = device, device, device
	term.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true} // so that Ctrl-C becomes a signal
	must(t, term.cmd.Start())
	t.Cleanup(func() {
		_ = term.cmd.Process.Kill()
		_ = keyboard.Close()
	})
	go term.watch()
	return term
}

func (term *terminal) watch() {
	defer close(term.closed)
	buffer := make([]byte, 4096)
	for {
		n, err := term.keyboard.Read(buffer)
		if err != nil {
			return
		}
		term.mu.Lock()
		term.screen.Write(buffer[:n])
		term.mu.Unlock()
	}
}

func (term *terminal) shown() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.String()
}

// answer types keys once the screen shows a text.
func (term *terminal) answer(text, keys string) {
	term.t.Helper()
	harness.Eventually(term.t, "the terminal shows "+text, func() bool { return strings.Contains(term.shown(), text) })
	_, err := term.keyboard.WriteString(keys)
	must(term.t, err)
}

// end waits for the command to exit with a code, and returns the screen.
func (term *terminal) end(code int) string {
	term.t.Helper()
	harness.Eventually(term.t, "the command ends", func() bool {
		select {
		case <-term.closed:
			return true
		default:
			return false
		}
	})
	_ = term.cmd.Wait()
	if got := term.cmd.ProcessState.ExitCode(); got != code {
		term.t.Fatalf("exit %d, want %d:\n%s", got, code, term.shown())
	}
	return term.shown()
}

func TestATerminalIsAskedOnceAndEnterMeansYes(t *testing.T) {
	h := newHub(t)
	u := h.newcomer(t)
	u.Run("call", "remember", car)
	term := onTerminal(t, u, "install", "cursor")
	term.answer("Add rules", "\n")
	term.answer(hooksQuestion, "\n")
	term.answer(captureQuestion, "y\n")
	term.answer(modelQuestion, "\n")
	screen := term.end(0)
	for _, part := range []string{"all-MiniLM-L6-v2 (91 MB)", h.url, "none of your text leaves this machine", "Search by meaning is on"} {
		holds(t, screen, part)
	}
	wantMeaning(startCursor(u))
	holds(t, hookLine(u, "cursor"), "--capture")
	holds(t, hookLine(u, "cursor"), "--env=LOREGRAPH_EMBED_ENABLED=true")

	// Each of these would wait for ever at a question.
	holds(t, onTerminal(t, u, "install", "cursor").end(0), "Search by meaning is on")
	holds(t, onTerminal(t, u, "install", "claude-desktop").end(0), "Search by meaning is on")
	u.Run("embed", "off")
	holds(t, onTerminal(t, u, "install", "claude-desktop").end(0), "--model")
}

func TestATerminalMayDecline(t *testing.T) {
	h := newHub(t)
	u := h.newcomer(t)
	term := onTerminal(t, u, "install", "cursor", "--rules", "--capture")
	term.answer(modelQuestion, controlC)
	holds(t, term.end(1), "Nothing was changed")
	onTerminal(t, u, "install", "cursor", "--print").end(0)
	if files, _ := os.ReadDir(u.Dir); len(files) > 0 {
		t.Errorf("left %v", files)
	}

	term = onTerminal(t, u, "install", "claude-desktop")
	term.answer(modelQuestion, "what?\n")
	term.answer("y or n", "n\n")
	holds(t, term.end(0), "Installed")
	onTerminal(t, u, "install", "claude-desktop", "--model=false").end(0)
	if h.requests.Load() > 0 || disk.Exists(u.Home) {
		t.Error("a model was fetched, or a memory made")
	}
}

func TestCaptureNeedsAYes(t *testing.T) {
	u := ownHome(harness.NewUser(t))
	args := []string{"install", "cursor", "--rules=false", "--model=false"}
	term := onTerminal(t, u, args...)
	term.answer(hooksQuestion, "n\n")
	if screen := term.end(0); strings.Contains(screen, captureQuestion) || disk.Exists(filepath.Join(u.Dir, hookFiles["cursor"])) {
		t.Errorf("hooks were declined:\n%s", screen)
	}
	term = onTerminal(t, u, args...)
	term.answer(hooksQuestion, "y\n")
	term.answer(captureQuestion, "\n")
	before, _, _ := strings.Cut(term.end(0), captureQuestion)
	holds(t, before, "model providers")
	if line := hookLine(u, "cursor"); strings.Contains(line, "--capture") {
		t.Errorf("Enter turned capture on: %s", line)
	}
}

func TestCtrlCInADownloadKeepsTheInstall(t *testing.T) {
	h := newHub(t)
	h.stallAfter.Store(1 << 20)
	u := h.newcomer(t)
	term := onTerminal(t, u, "install", "claude-desktop", "--model", "--config", cursorConfig)
	term.answer("model.safetensors", controlC)
	holds(t, term.end(0), "The server tries again by itself")

	h.stallAfter.Store(0)
	c := startCursor(u)
	c.OK("remember", car)
	awaitMeaning(c)
}
