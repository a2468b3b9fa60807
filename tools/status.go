package tools

import (
	"os"
	"slices"

	"loregraph"
	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/disk"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// It runs in the memory's owner on behalf of the HTTP server.
func init() {
	register(plain(Tool{Name: "status", set: operatorSet}, status))
}

type statusOutput struct {
	Memory struct {
		Name  string `json:"name"`
		Path  string `json:"path"`
		Bytes *int64 `json:"bytes,omitempty" doc:"Absent in PostgreSQL"`
		Flag  string `json:"flag" doc:"What to append to a command so that it reaches this memory"`
	} `json:"memory"`
	Counts struct {
		Nodes   int   `json:"nodes" doc:"Facts included"`
		Edges   int   `json:"edges"`
		Changes int64 `json:"changes" doc:"The number of the latest change"`
	} `json:"counts"`
	Format int `json:"format" doc:"The version of the file's tables"`
	Owner  struct {
		PID     int    `json:"pid"`
		Version string `json:"version"`
	} `json:"owner" doc:"The process that has the file open"`
	Backups       []keptBackup   `json:"backups" doc:"The newest 50"`
	RecentClients []recentClient `json:"recent_clients" doc:"Who made the last 1,000 changes, the latest first"`
}

type keptBackup struct {
	backup.Backup
	Bytes int64 `json:"bytes"`
}

type recentClient struct {
	Name    string      `json:"name"`
	Changes int         `json:"changes"`
	LastAt  moment.Time `json:"last_at"`
	LastOp  string      `json:"last_op"`
}

func status(e *env, _ struct{}) (out statusOutput, err error) {
	const mostBackups = 50
	loc := e.memory.Location()
	out.Memory.Name, out.Memory.Path, out.Memory.Flag = loc.Name, loc.Path, loc.Flag()
	if size := loc.Size(); size != nil {
		out.Memory.Bytes = new(*size + disk.Size(loc.LogFile()))
	}
	out.Format, out.Owner.PID, out.Owner.Version = datastore.Format, os.Getpid(), loregraph.Version
	out.Backups = []keptBackup{}
	backups := backup.List(loc)
	for _, b := range backups[:min(len(backups), mostBackups)] {
		out.Backups = append(out.Backups, keptBackup{b, disk.Size(b.Path)})
	}
	if out.RecentClients, err = recentClients(e); err != nil {
		return out, err
	}
	err = e.memory.Read(func(s *memory.State) error {
		out.Counts.Nodes, out.Counts.Edges, out.Counts.Changes = s.Graph.NodeCount(), s.Graph.EdgeCount(), s.Seq
		return nil
	})
	return out, err
}

func recentClients(e *env) ([]recentClient, error) {
	const mostChanges, mostClients = 1000, 100
	headers, err := e.memory.Headers(e.ctx, memory.Filter{Limit: mostChanges})
	clients := []recentClient{}
	for _, h := range headers {
		if i := slices.IndexFunc(clients, func(c recentClient) bool { return c.Name == h.Client }); i >= 0 {
			clients[i].Changes++
		} else if h.Seq > 0 && len(clients) < mostClients {
			clients = append(clients, recentClient{h.Client, 1, h.At, h.Op})
		}
	}
	return clients, err
}
