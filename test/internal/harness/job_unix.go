//go:build unix

package harness

import (
	"os/exec"
	"syscall"
	"testing"
)

// AsJob makes a command start in a process group of its own, as a shell would.
func AsJob(cmd *exec.Cmd) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

// Suspend sends a signal to the group of a command started with AsJob, and
// waits until that signal has stopped it. resume does what fg does.
func Suspend(t testing.TB, cmd *exec.Cmd, sig syscall.Signal) (resume func()) {
	t.Helper()
	pid := cmd.Process.Pid
	resume = func() { _ = syscall.Kill(-pid, syscall.SIGCONT) }
	t.Cleanup(resume)
	Must(t, syscall.Kill(-pid, sig))
	var status syscall.WaitStatus
	Eventually(t, "the process has stopped", func() bool {
		changed, err := syscall.Wait4(pid, &status, syscall.WUNTRACED|syscall.WNOHANG, nil)
		Must(t, err)
		return changed == pid
	})
	if !status.Stopped() || status.StopSignal() != sig {
		t.Fatalf("the process has status %#x, and is not stopped by %v", status, sig)
	}
	return resume
}
