package tools

import (
	"os"

	"loregraph/internal/disk"
	"loregraph/internal/memory"
)

// These run in the memory's owner on behalf of a command or the HTTP server. Paths are absolute.
func init() {
	register(plain(Tool{Name: "backup", set: operatorSet}, backupTo))
	register(plain(Tool{Name: "backup_now", set: operatorSet, Writes: true}, backupNow))
	register(plain(Tool{Name: "restore", set: operatorSet, Writes: true}, restore))
}

type backupInput struct {
	Path  string `json:"path" arg:"required"`
	Force bool   `json:"force"`
}

type backupOutput struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

func backupTo(e *env, in backupInput) (backupOutput, error) {
	// A retry may find the file that its first attempt finished. The command has seen that there was none before.
	overwrite := in.Force || (e.call.Retry && e.memory.IsBackup(e.ctx, in.Path))
	if err := e.memory.Backup(e.ctx, in.Path, overwrite); err != nil {
		return backupOutput{}, err
	}
	info, err := os.Stat(in.Path)
	if err != nil {
		return backupOutput{}, err
	}
	return backupOutput{Path: in.Path, Bytes: info.Size()}, nil
}

func backupNow(e *env, _ struct{}) (backupOutput, error) {
	path, err := e.memory.BackupNow(e.ctx)
	return backupOutput{Path: path, Bytes: disk.Size(path)}, err
}

type restoreInput struct {
	Path string `json:"path" arg:"required"`
}

type restoreOutput struct {
	Change int64  `json:"change"`
	Nodes  int    `json:"nodes"`
	Edges  int    `json:"edges"`
	Kept   string `json:"kept,omitempty"`
	factCounts
}

func restore(e *env, in restoreInput) (out restoreOutput, err error) {
	if out.Kept, err = e.memory.Restore(e.ctx, e.call.Caller, in.Path); err != nil {
		return out, err
	}
	err = e.memory.Read(func(s *memory.State) error {
		out.Change, out.Nodes, out.Edges, out.factCounts = s.Seq, s.Graph.NodeCount(), s.Graph.EdgeCount(), countFacts(s.Graph)
		return nil
	})
	return out, err
}
