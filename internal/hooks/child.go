package hooks

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"loregraph/internal/moment"
)

// deadlineVariable marks a hook's child, and gives it the parent's deadline.
const deadlineVariable = "LOREGRAPH_HOOK_DEADLINE"

// childGrace is how long a child may be late before it is killed.
const childGrace = 50 * time.Millisecond

func isChild() bool { return os.Getenv(deadlineVariable) != "" }

func deadline(limit time.Duration) time.Time {
	if parents, err := time.Parse(time.RFC3339Nano, os.Getenv(deadlineVariable)); err == nil {
		return parents
	}
	return time.Now().Add(limit)
}

// runInChild runs the same command again, and waits for it. It is for a hook
// that must open the memory itself. That may crash, as when RAM runs out, and Go
// then exits with code 2, which clients take as an order to block the prompt.
func (h *hook) runInChild(ctx context.Context, t *target) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	end, _ := ctx.Deadline()
	var stderr strings.Builder
	child := exec.CommandContext(ctx, program, os.Args[1:]...)
	child.Env = append(os.Environ(), deadlineVariable+"="+end.Format(time.RFC3339Nano))
	child.Stdin, child.Stdout, child.Stderr = h.in, h.out, &stderr
	child.Cancel, child.WaitDelay = nil, windUp+childGrace
	began := moment.Now()
	err = child.Run()
	isItsOwn := func(f Failure) bool { return f.At > began && f.Client == h.Client && f.Memory == t.address }
	if err == nil || (stderr.Len() == 0 && slices.ContainsFunc(latestFailures(), isItsOwn)) {
		return nil // it has recorded its own failure, if any
	}
	if ctx.Err() != nil && stderr.Len() == 0 {
		return errors.New("the hook ran out of time with no server running, and had to be killed. The machine may have been busy, or a drive may not be answering")
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
	return fmt.Errorf("the hook crashed with no server running (%w: %s). The memory may be damaged, or too large for the RAM that is free", err, firstLine)
}
