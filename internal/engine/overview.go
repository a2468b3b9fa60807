package engine

import (
	"cmp"
	"slices"

	"loregraph/internal/community"
	"loregraph/internal/lists"
)

// Overview counts the memory by type, and lists its communities.
var Overview = operation(Traits{Name: "overview"}, (*call).overview)

// OverviewRequest pages through the communities.
type OverviewRequest struct {
	Limit  int `json:"limit" arg:"min=1,max=50,default=10"`
	Offset int `json:"offset" arg:"min=0"`
}

// TypeCount is how many items have a type.
type TypeCount struct {
	Type  string `json:"type"`
	Count int    `json:"count"`
}

// Community is a group of nodes that are linked more to each other than to the rest.
type Community struct {
	Label      string      `json:"label"`
	Size       int         `json:"size"`
	Types      []TypeCount `json:"types" doc:"The commonest among its members"`
	KeyMembers []Mention   `json:"key_members" doc:"The best linked first"`
}

// OverviewReply has the counts, and a page of communities.
type OverviewReply struct {
	Nodes int `json:"nodes" doc:"All that are stored, facts and ended ones included, but not chats"`
	Edges int `json:"edges"`
	ChatCounts
	NodeTypes        []TypeCount `json:"node_types" doc:"The commonest first"`
	EdgeTypes        []TypeCount `json:"edge_types"`
	TotalCommunities int         `json:"total_communities"`
	Count            int         `json:"count"`
	Communities      []Community `json:"communities" doc:"Of what holds now, largest first"`
	HasMore          bool        `json:"has_more"`
	Unlinked         int         `json:"unlinked" doc:"Nodes in no community"`
	NewestUnlinked   []Mention   `json:"newest_unlinked,omitempty"`
}

// Shorten implements Shortener.
func (r *OverviewReply) Shorten() string { return shortenPage(&r.Communities, &r.Count, &r.HasMore) }

func (c *call) overview(req OverviewRequest) (OverviewReply, error) {
	const mostTypes, examples = 30, 5
	partition, err := c.communities.Communities(c.ctx)
	if err != nil {
		return OverviewReply{}, err
	}
	shown, more := pageOf(partition.Communities, req.Offset, req.Limit)
	reply := OverviewReply{
		TotalCommunities: len(partition.Communities), Count: len(shown), Communities: each(shown, showCommunity), HasMore: more,
		Unlinked: len(partition.Unlinked), NewestUnlinked: each(partition.Unlinked[max(0, len(partition.Unlinked)-examples):], mentionOf),
	}
	slices.Reverse(reply.NewestUnlinked)
	err = c.read(When{}, func(v view) error {
		rest := v.withoutChats()
		reply.Nodes, reply.NodeTypes = rest.NodeCount(), commonest(v.NodeTypes(), mostTypes)
		reply.Edges, reply.EdgeTypes = rest.EdgeCount(), commonest(v.EdgeTypes(), mostTypes)
		reply.ChatCounts = countChats(v.Graph)
		return nil
	})
	return reply, err
}

func showCommunity(c community.Community) Community {
	const mostTypes = 3
	types := map[string]int{}
	for _, n := range c.Members {
		types[n.Type]++
	}
	return Community{Label: c.Label, Size: len(c.Members), Types: commonest(types, mostTypes), KeyMembers: each(c.Key, mentionOf)}
}

func commonest(counts map[string]int, most int) []TypeCount {
	types := make([]TypeCount, 0, len(counts))
	for name, count := range counts {
		types = append(types, TypeCount{name, count})
	}
	slices.SortFunc(types, func(a, b TypeCount) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Type, b.Type)) })
	return lists.First(types, most)
}
