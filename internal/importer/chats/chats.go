// Package chats imports past conversations. It reads each file as a stream, and
// keeps only what the person and the assistant said to each other.
package chats

import (
	"context"
	"os"
	"strings"

	"loregraph/internal/chat"
	"loregraph/internal/fault"
	"loregraph/internal/importer"
	"loregraph/internal/memory"
	"loregraph/internal/textfile"
)

// Importer reads JSON Lines with one message to a line.
var Importer = importer.Importer{
	Format: "chat",
	Recognises: func(job *importer.Job) bool {
		first, _, _ := strings.Cut(strings.TrimSpace(job.Head), "\n")
		return isPlain(first)
	},
	Read: read,
}

func read(ctx context.Context, job *importer.Job) (importer.Apply, error) {
	file, err := os.Open(job.Path)
	if err != nil {
		return nil, textfile.Unreadable(job.Path, err)
	}
	defer file.Close()
	transcripts, err := readPlain(file, job)
	if err != nil {
		return nil, err
	}
	if len(transcripts) == 0 {
		return nil, fault.Invalid("%s holds no chat that can be read", job.Path)
	}
	return func(change *memory.Change) error {
		purged, err := chat.ReadPurged(ctx, job.Memory, change)
		if err != nil {
			return err
		}
		for _, t := range transcripts {
			stored, err := chat.Store(change, *t, chat.Options{Whole: true, Secrets: job.Secrets, Purged: purged})
			if err != nil {
				return err
			}
			job.Report.Nodes += stored.Chats + stored.Messages
		}
		return nil
	}, nil
}
