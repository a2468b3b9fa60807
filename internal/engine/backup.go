package engine

import (
	"loregraph/internal/backup"
	"loregraph/internal/disk"
	"loregraph/internal/memory"
)

// The operations that make backups, and bring one back.
var (
	Backup    = operation(Traits{Name: "backup", Operator: true, NeedsFiles: true}, (*call).backup)
	BackupNow = operation(Traits{Name: "backup_now", Writes: true, Operator: true, NeedsFiles: true}, (*call).backupNow)
	Restore   = operation(Traits{Name: memory.RestoreOp, Writes: true, Operator: true, Repairs: true}, (*call).restore)
)

// BackupRequest names the file to write by its absolute path.
type BackupRequest struct {
	Path  string `json:"path" arg:"path"`
	Force bool   `json:"force"`
}

// BackupReply describes the file that was written.
type BackupReply struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func (c *call) backup(req BackupRequest) (BackupReply, error) {
	// A retry may find the file that its first attempt finished. The command has seen that there was none before.
	overwrite := req.Force || (c.who.Retry && c.memory.IsBackup(c.ctx, req.Path))
	err := c.memory.Backup(c.ctx, req.Path, overwrite)
	return BackupReply{req.Path, disk.Size(req.Path)}, err
}

func (c *call) backupNow(None) (BackupReply, error) {
	path, err := c.memory.BackupNow(c.ctx)
	return BackupReply{path, disk.Size(path)}, err
}

// RestoreRequest names a backup by its absolute path.
type RestoreRequest struct {
	Path string `json:"path" arg:"path"`
}

// RestoreReply has the size of the restored memory. Kept is the copy of what it replaced.
type RestoreReply struct {
	Size
	Kept string `json:"kept,omitempty"`
}

func (c *call) restore(req RestoreRequest) (reply RestoreReply, err error) {
	if err := backup.CheckRestore(c.memory.Location(), req.Path); err != nil { // before any service is stopped for it
		return reply, err
	}
	err = c.engine.restartServices(func() error {
		reply.Kept, err = c.memory.Restore(c.ctx, c.who, req.Path)
		return err
	})
	if err != nil {
		return reply, err
	}
	if err := c.warnOfPurgedChats(); err != nil {
		return reply, err
	}
	err = c.memory.Read(func(s *memory.State) error {
		c.change, reply.Size = s.Seq, sizeOf(s.Graph)
		return nil
	})
	return reply, err
}
