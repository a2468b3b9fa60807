package main

/*
#include <malloc.h>
#include <sys/resource.h>

// glibc reserves 64 MiB of address space for each thread that allocates. Under
// `ulimit -v` that takes a gigabyte from the heap, at moments that nobody can
// foresee. This must run before Go starts its threads, so it is a C constructor.
__attribute__((constructor)) static void share_one_arena(void) {
#ifdef M_ARENA_MAX
	struct rlimit limit;
	if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
		mallopt(M_ARENA_MAX, 1);
	}
#endif
}
*/
import "C"

import (
	"math"
	"runtime/debug"
	"syscall"
)

// fitHeapToAddressSpace makes the collector work harder as the heap nears what
// `ulimit -v` leaves. It knows nothing of that limit, and would let garbage pass it.
func fitHeapToAddressSpace() {
	const mappedAtStart = 1500 << 20 // nearly all of it reserved by Go's runtime
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 || limit.Cur <= mappedAtStart {
		return
	}
	// The other half is for DuckDB. A lower GOMEMLIMIT stays.
	half := int64(limit.Cur-mappedAtStart) / 2
	debug.SetMemoryLimit(min(half, debug.SetMemoryLimit(-1)))
}
