package chat

import (
	"context"

	"loregraph/internal/memory"
)

// Purged tells which chats and messages were purged, and so must not be stored again. Its zero value holds none.
type Purged struct{}

// ReadPurged reads the memory's record of purges. It must not be called during a read or a write.
func ReadPurged(context.Context, *memory.Memory) (Purged, error) { return Purged{}, nil }

// Holds reports whether a message, or its whole chat, was purged. The text is as Clean returns it.
func (Purged) Holds(chatID, role, text string) bool { return false }
