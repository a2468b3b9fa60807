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
