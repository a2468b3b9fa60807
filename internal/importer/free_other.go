//go:build !linux

package importer

import "math"

// freeMemory sets no limit on macOS and Windows, which grow their swap files on demand.
func freeMemory() int64 { return math.MaxInt64 }
