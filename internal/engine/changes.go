package engine

import (
	"time"

	"loregraph/internal/memory"
)

// Changes lets a server follow a memory that another process may own.
var Changes = operation(Traits{Name: "changes", Operator: true, NeedsFiles: true, LongPoll: true}, (*call).changes)

// ChangesRequest waits briefly for a new change if After is the latest.
type ChangesRequest struct {
	After *int64 `json:"after"`
}

// ChangesReply has the number of the latest change.
type ChangesReply struct {
	Latest  int64 `json:"latest"`
	Changed bool  `json:"changed"`
}

func (c *call) changes(req ChangesRequest) (reply ChangesReply, err error) {
	// The wait is short because an owner that is closing lets calls finish.
	const wait = time.Second
	look := func(s *memory.State) error {
		reply.Latest = s.Seq
		return nil
	}
	next := c.memory.Changed()
	if err := c.memory.Read(look); err != nil || req.After == nil || reply.Latest != *req.After {
		reply.Changed = true
		return reply, err
	}
	select {
	case <-next:
		reply.Changed = true // a restore may end on the same number
		err = c.memory.Read(look)
	case <-time.After(wait):
	case <-c.ctx.Done():
		err = c.ctx.Err()
	}
	return reply, err
}
