package harness

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
)

// Listener is a running `loregraph serve` or `loregraph ui`.
type Listener struct {
	Cmd     *exec.Cmd
	Printed string // its first line, which has its address

	logFile string
}

// Listen starts a command that serves HTTP. It is killed when the test ends.
func (u *User) Listen(args ...string) *Listener {
	t := u.T
	t.Helper()
	l := &Listener{Cmd: u.Command(args...), logFile: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(l.logFile)
	Must(t, err)
	defer log.Close()
	l.Cmd.Stderr = log
	stdout, err := l.Cmd.StdoutPipe()
	Must(t, err)
	Must(t, l.Cmd.Start())
	t.Cleanup(func() {
		l.Kill()
		if t.Failed() {
			t.Logf("the server's log:\n%.4000s", l.Log())
		}
	})
	l.Printed, err = bufio.NewReader(stdout).ReadString('\n')
	Must(t, err)
	return l
}

// Kill ends the process as a crash would.
func (l *Listener) Kill() {
	_ = l.Cmd.Process.Kill()
	_ = l.Cmd.Wait()
}

// Log returns what the server has logged so far.
func (l *Listener) Log() string {
	text, _ := os.ReadFile(l.logFile) // Listen made it
	return string(text)
}
