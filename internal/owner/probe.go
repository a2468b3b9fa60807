package owner

import (
	"context"

	"loregraph/datastore/duckdb"
	"loregraph/internal/location"
)

// ProcessInfo names the process that has a memory open.
type ProcessInfo struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
}

// Status is what can be learnt of a memory without changing it.
type Status struct {
	Owner *ProcessInfo
	// Unadopted marks a file of mcp-memory-graphdb that Loregraph has not opened yet.
	Unadopted bool
}

// Probe looks at a memory without becoming its owner.
func (p *Process) Probe(ctx context.Context, loc location.Location) (status Status, err error) {
	if !loc.Shared() {
		p.do(ctx, func(context.Context) { status, err = probeFile(ctx, loc) })
	}
	return status, err
}

func probeFile(ctx context.Context, loc location.Location) (Status, error) {
	dropLockFile := lockFileRemover(loc)
	lock, err := takeLock(loc)
	if err != nil {
		return Status{}, err
	}
	if lock == nil {
		if a, ok := readAddress(loc); ok {
			return Status{Owner: &ProcessInfo{a.PID, a.Version}}, nil
		}
		return Status{}, nil // it is starting or closing
	}
	format, err := duckdb.FileFormat(ctx, loc.Path)
	_ = lock.Close()
	if err != nil {
		dropLockFile()
	}
	return Status{Unadopted: err == nil && format == 0}, err
}
