package engine

import (
	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/memory"
)

// The operations that keep a memory sound.
var (
	Check     = operation(Traits{Name: "check", Operator: true, NeedsFiles: true}, (*call).check)
	Backup    = operation(Traits{Name: "backup", Operator: true, NeedsFiles: true}, (*call).backup)
	BackupNow = operation(Traits{Name: "backup_now", Writes: true, Operator: true, NeedsFiles: true}, (*call).backupNow)
	Restore   = operation(Traits{Name: "restore", Writes: true, Operator: true, Repairs: true}, (*call).restore)
)

// CheckRequest with Accept enters in the journal the rows that another program has edited.
type CheckRequest struct {
	Accept bool `json:"accept"`
}

// CheckReply has Problems if the memory is not what Loregraph wrote, and Notes on oddities of its content.
type CheckReply struct {
	OK bool `json:"ok"`
	Size
	Changes  int64    `json:"changes"`
	Problems []string `json:"problems"`
	Notes    []string `json:"notes"`
}

func (c *call) check(req CheckRequest) (CheckReply, error) {
	if req.Accept && c.who.ReadOnly {
		return CheckReply{}, fault.New(fault.ReadOnly, "--accept writes to the journal. Leave out --read-only")
	}
	r, err := c.memory.Check(c.ctx, c.who, req.Accept)
	if err != nil {
		return CheckReply{}, err
	}
	return CheckReply{len(r.Problems) == 0, Size{r.Nodes, r.Edges, r.Facts, r.FactEdges}, r.Changes, orEmpty(r.Problems), orEmpty(r.Notes)}, nil
}

// BackupRequest names the file to write by its absolute path.
type BackupRequest struct {
	Path  string `json:"path"`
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
	Path string `json:"path"`
}

// RestoreReply has the size of the restored memory. Kept is the copy of what it replaced.
type RestoreReply struct {
	Size
	Kept string `json:"kept,omitempty"`
}

func (c *call) restore(req RestoreRequest) (reply RestoreReply, err error) {
	err = c.engine.restartServices(func() error {
		reply.Kept, err = c.memory.Restore(c.ctx, c.who, req.Path)
		return err
	})
	if err != nil {
		return reply, err
	}
	err = c.memory.Read(func(s *memory.State) error {
		c.change, reply.Size = s.Seq, sizeOf(s.Graph)
		return nil
	})
	return reply, err
}
