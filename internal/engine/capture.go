package engine

import (
	"loregraph/internal/chat"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/project"
)

// Capture stores the messages that hooks bring. A faulty transcript is counted as refused, with a
// warning, and the others are stored. So an error means that the request is worth sending again.
var Capture = operation(Traits{Name: memory.CaptureOp, Writes: true, GroupCommit: true, Operator: true}, (*call).capture)

// CaptureRequest has the latest messages of some chats. It may be sent again, and adds nothing twice.
type CaptureRequest struct {
	Chats []chat.Transcript `json:"chats"`
}

func (c *call) capture(req CaptureRequest) (chat.Stored, error) {
	folders := lists.Map(req.Chats, func(t chat.Transcript) project.Folder { return project.Locate(t.Folder, c.who.HomeFolder) })
	return write(c, func(change *memory.Change) (total chat.Stored, err error) {
		purged, err := chat.ReadPurged(c.ctx, c.memory, change)
		if err != nil {
			return total, err
		}
		for i, t := range req.Chats {
			stored, err := chat.Store(change, t, chat.Options{Folder: folders[i], Secrets: c.secretFilter(), Purged: purged})
			if err != nil {
				return total, err
			}
			total.Add(stored)
		}
		return total, nil
	})
}
