package engine

import (
	"loregraph/datastore"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

// Undo reverses a change, by a change of its own.
var Undo = writing(Traits{Name: "undo", Planning: true}, (*call).undo)

// UndoRequest means the connection's own latest change if Change is 0. That is never a capture.
type UndoRequest struct {
	Change int64 `json:"change" arg:"min=1"`
}

// UndoReply says what was reversed.
type UndoReply struct {
	Undone  int64  `json:"undone" doc:"The change that was reversed"`
	Op      string `json:"op" doc:"What that change was"`
	Summary string `json:"summary" doc:"What the undo did"`
}

func (c *call) undo(change *memory.Change, req UndoRequest) (UndoReply, error) {
	if req.Change == 0 && c.who.SharesConnection {
		if err := c.checkOneAgent(); err != nil {
			return UndoReply{}, err
		}
	}
	old, err := c.memory.Undo(c.ctx, change, c.who.Connection, req.Change)
	if err != nil {
		return UndoReply{}, err
	}
	summary := summarise(&datastore.Record{Delta: change.Delta(), SchemaAfter: old.SchemaBefore})
	return UndoReply{Undone: old.Seq, Op: old.Op, Summary: summary}, nil
}

// checkOneAgent fails once a shared connection has made two changes with no
// undo between them. They may be two agents', so the latest may not be the caller's.
func (c *call) checkOneAgent() error {
	headers, err := c.memory.HeadersInUpdate(c.ctx, memory.Filter{Connection: c.who.Connection, ExceptOp: memory.CaptureOp})
	for i := 1; i < len(headers); i++ {
		if headers[i].Undoes == 0 && headers[i-1].Undoes == 0 {
			return fault.Invalid(`undo needs the number of a change here: without a session, the server can't tell yours from another agent's. ` +
				`Give the "change" of your write's reply, as in {"change":42}`)
		}
	}
	return err
}
