package engine

import (
	"loregraph"
	"os"
	"slices"

	"loregraph/datastore"
	"loregraph/internal/backup"
	"loregraph/internal/disk"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/moment"
)

// Status describes the memory to a server, which may not be its owner.
var Status = operation(Traits{Name: "status", Operator: true, NeedsFiles: true}, (*call).status)

// StatusReply says where a memory is, how large, and who uses it.
type StatusReply struct {
	Memory struct {
		Name  string `json:"name"`
		Path  string `json:"path"`
		Bytes *int64 `json:"bytes,omitempty" doc:"Absent in PostgreSQL"`
		Flag  string `json:"flag" doc:"What to append to a command so that it reaches this memory"`
	} `json:"memory"`
	Counts struct {
		Nodes int `json:"nodes" doc:"Facts included, but not chats"`
		Edges int `json:"edges"`
		ChatCounts
		Changes int64 `json:"changes" doc:"The number of the latest change"`
	} `json:"counts"`
	Format int `json:"format" doc:"The version of the file's tables"`
	Owner  struct {
		PID     int    `json:"pid"`
		Version string `json:"version"`
	} `json:"owner" doc:"The process that has the file open"`
	Backups       []KeptBackup   `json:"backups" doc:"The newest 50"`
	RecentClients []RecentClient `json:"recent_clients" doc:"Who made the last 1,000 changes that are no captures, the latest first"`
}

// KeptBackup is an automatic backup with its size.
type KeptBackup struct {
	backup.Backup
	Bytes int64 `json:"bytes"`
}

// RecentClient sums up one client's recent changes.
type RecentClient struct {
	Name    string      `json:"name"`
	Changes int         `json:"changes"`
	LastAt  moment.Time `json:"last_at"`
	LastOp  string      `json:"last_op"`
}

func (c *call) status(None) (reply StatusReply, err error) {
	const mostBackups = 50
	loc := c.memory.Location()
	reply.Memory.Name, reply.Memory.Path = loc.Name, loc.Path
	reply.Memory.Flag = loc.Flag()
	if size := loc.Size(); size != nil {
		reply.Memory.Bytes = new(*size + disk.Size(loc.LogFile()))
	}
	reply.Format = datastore.Format
	reply.Owner.PID, reply.Owner.Version = os.Getpid(), loregraph.Version
	reply.Backups = each(lists.First(backup.List(loc), mostBackups), func(b backup.Backup) KeptBackup { return KeptBackup{b, disk.Size(b.Path)} })
	reply.RecentClients, err = c.recentClients()
	if err != nil {
		return reply, err
	}
	err = c.memory.Read(func(s *memory.State) error {
		g := s.WithoutChats().Graph
		reply.Counts.Nodes, reply.Counts.Edges, reply.Counts.ChatCounts = g.NodeCount(), g.EdgeCount(), countChats(s.Graph)
		reply.Counts.Changes = s.Seq
		return nil
	})
	return reply, err
}

func (c *call) recentClients() ([]RecentClient, error) {
	const mostChanges, mostClients = 1000, 100
	headers, err := c.memory.Headers(c.ctx, memory.Filter{ExceptOp: memory.CaptureOp, Limit: mostChanges})
	clients := []RecentClient{}
	for _, h := range headers {
		if i := slices.IndexFunc(clients, func(c RecentClient) bool { return c.Name == h.Client }); i >= 0 {
			clients[i].Changes++
		} else if h.Seq > 0 && len(clients) < mostClients {
			clients = append(clients, RecentClient{h.Client, 1, h.At, h.Op})
		}
	}
	return clients, err
}
