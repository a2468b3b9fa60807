//go:build !linux

package main

// fitHeapToAddressSpace has nothing to do where `ulimit -v` is not enforced.
func fitHeapToAddressSpace() {}
