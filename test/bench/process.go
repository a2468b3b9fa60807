package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// memory is a server's resident memory in MB. Only Linux tells the peak.
type memory struct{ now, peak float64 }

func (m memory) String() string {
	if m.peak == 0 {
		return grouped(int(m.now))
	}
	return grouped(int(m.now)) + " (" + grouped(int(m.peak)) + ")"
}

func (c *conn) memory() (m memory, err error) {
	if status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.cmd.Process.Pid)); err == nil {
		_, now, _ := strings.Cut(string(status), "VmRSS:")
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		m.peak, _ = megabytes(peak) // some sandboxes leave it out
		m.now, err = megabytes(now)
		return m, err
	}
	out, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(c.cmd.Process.Pid)).Output()
	if err == nil {
		m.now, err = megabytes(string(out))
	}
	return m, err
}

func megabytes(kibibytes string) (float64, error) {
	fields := strings.Fields(kibibytes)
	if len(fields) == 0 {
		return 0, errors.New("the server's memory is unknown")
	}
	n, err := strconv.ParseFloat(fields[0], 64)
	return n * 1024 / 1e6, err
}

// awaitIdle waits, for at most so long, until the server has done its work in
// the background. Only Linux tells; elsewhere this is a short pause.
func (c *conn) awaitIdle(most time.Duration) {
	const pause = 500 * time.Millisecond
	const idleTicks = 2 // a busy core would use 50 in one pause
	deadline := time.Now().Add(most)
	for time.Now().Before(deadline) {
		before := c.ticks()
		time.Sleep(pause)
		if c.ticks()-before <= idleTicks {
			return
		}
	}
}

// ticks returns the processor time that the server has used.
func (c *conn) ticks() (sum int) {
	const user, system = 11, 12 // among the fields after the name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", c.cmd.Process.Pid))
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > system {
		for _, field := range fields[user : system+1] {
			ticks, _ := strconv.Atoi(field)
			sum += ticks
		}
	}
	return sum
}
