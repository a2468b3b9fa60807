package importer

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"
	"syscall"
)

// freeMemory returns how many more bytes this process can use: the least that
// the machine, its container and its resource limits allow.
func freeMemory() int64 {
	const reserve = 128 << 20 // for other calls, and the stacks of new threads
	heap := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
	}
	runtime.GC() // or the garbage of an earlier import would count as in use
	metrics.Read(heap)
	live := int64(heap[0].Value.Uint64())
	idle := int64(heap[1].Value.Uint64() + heap[2].Value.Uint64())

	status := systemFile("/proc/self/status")
	machine := systemFile("/proc/meminfo")
	unmapped := min(
		resourceLimit(syscall.RLIMIT_AS)-bytesOf(status, "VmSize:"),
		resourceLimit(syscall.RLIMIT_DATA)-bytesOf(status, "VmData:"),
	)
	// Go never unmaps its heap. Go can reuse the idle part, but DuckDB can't, and DuckDB
	// needs half of an import's memory. So idle memory counts only up to the unmapped amount.
	free := min(unmapped+min(idle, unmapped), containerLimit()-bytesOf(status, "RssAnon:"))
	if available := bytesOf(machine, "MemAvailable:"); available > 0 {
		free = min(free, available+bytesOf(machine, "SwapFree:"))
	}
	// During an import the collector lets the heap double, so the live heap may be needed once more.
	return free - live - reserve
}

// unlimited is below the largest int64, so that sums with it do not overflow.
const unlimited = math.MaxInt64 / 2

func resourceLimit(resource int) int64 {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(resource, &limit); err != nil {
		return unlimited
	}
	return int64(min(limit.Cur, unlimited))
}

// containerLimit returns the lowest memory.max of the process's control group and those above it.
func containerLimit() int64 {
	lowest := int64(unlimited)
	for group := valueOf(systemFile("/proc/self/cgroup"), "0::"); ; group = filepath.Dir(group) {
		text := systemFile(filepath.Join("/sys/fs/cgroup", group, "memory.max"))
		if limit, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
			lowest = min(lowest, limit)
		}
		if group == filepath.Dir(group) {
			return lowest
		}
	}
}

func systemFile(path string) string {
	text, _ := os.ReadFile(path) // a system that lacks it sets no such limit
	return string(text)
}

// valueOf returns the rest of the line that starts with the key.
func valueOf(text, key string) string {
	for line := range strings.Lines(text) {
		if value, ok := strings.CutPrefix(line, key); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// bytesOf reads a line such as "VmSize: 1024 kB". One that is missing gives 0.
func bytesOf(text, key string) int64 {
	kilobytes, _ := strconv.ParseInt(strings.TrimSuffix(valueOf(text, key), " kB"), 10, 64)
	return kilobytes << 10
}
