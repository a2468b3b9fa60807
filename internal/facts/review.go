package facts

import "loregraph/internal/memory"

// Review ends a change: whatever it wrote, one fact with a key, and one edge of
// a single type, is left valid at a time.
func Review(c *memory.Change) { c.Settle() }
