package clients

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"loregraph/test/internal/harness"
)

const (
	isolatedVariable = "CLIENT_TESTS_ISOLATED"
	// noNamespace is the exit code of a run that could not set its namespace up.
	noNamespace = 77
)

// TestMain runs the tests in a network namespace that has only loopback, so
// that no client can reach anything but its scripted model.
func TestMain(m *testing.M) {
	if os.Getenv(isolatedVariable) != "" {
		if raiseLoopback() != nil {
			os.Exit(noNamespace)
		}
		os.Exit(m.Run())
	}
	_, _ = harness.Build() // it may need the network; each test reports a failure
	isolated := exec.Command(os.Args[0], os.Args[1:]...)
	isolated.Env = append(os.Environ(), isolatedVariable+"=1")
	isolated.Stdout, isolated.Stderr = os.Stdout, os.Stderr
	isolated.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	err := isolated.Run()
	if isolated.ProcessState == nil || isolated.ProcessState.ExitCode() == noNamespace {
		fmt.Fprintln(os.Stderr, "this system allows no network namespace, so only a proxy setting holds the clients in:", err)
		os.Exit(m.Run())
	}
	os.Exit(isolated.ProcessState.ExitCode())
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
