package tools

import (
	"cmp"
	"slices"

	"loregraph/internal/community"
	"loregraph/internal/graph"
)

func init() {
	register(plain(Tool{
		Name: "overview", Title: "Survey the memory", set: defaultSet,
		Description: `What is in this memory? Counts by type, and its clusters with their key members. For one subject, use search. Example: {}`,
	}, overview))
}

type overviewInput struct {
	Limit  int `json:"limit" arg:"min=1,max=50,default=10"`
	Offset int `json:"offset" arg:"min=0"`
}

type typeCount struct {
	Type  string `json:"type"`
	Count int    `json:"count"`
}

type communityOutput struct {
	Label      string      `json:"label"`
	Size       int         `json:"size"`
	Types      []typeCount `json:"types" doc:"The commonest among its members"`
	KeyMembers []mention   `json:"key_members" doc:"The best linked first"`
}

type overviewOutput struct {
	Nodes            int               `json:"nodes" doc:"All that are stored, facts and ended ones included"`
	Edges            int               `json:"edges"`
	NodeTypes        []typeCount       `json:"node_types" doc:"The commonest first"`
	EdgeTypes        []typeCount       `json:"edge_types"`
	TotalCommunities int               `json:"total_communities"`
	Count            int               `json:"count"`
	Communities      []communityOutput `json:"communities" doc:"Of what holds now, largest first"`
	HasMore          bool              `json:"has_more"`
	Unlinked         int               `json:"unlinked" doc:"Nodes in no community"`
	NewestUnlinked   []mention         `json:"newest_unlinked,omitempty"`
}

func (o *overviewOutput) shorten() string { return shortenPage(&o.Communities, &o.Count, &o.HasMore) }

func overview(e *env, in overviewInput) (out overviewOutput, err error) {
	const mostTypes, examples = 30, 5
	atlas, err := e.communities()
	if err != nil {
		return out, err
	}
	shown, more := page(atlas.Communities, in.Offset, in.Limit)
	out = overviewOutput{
		TotalCommunities: len(atlas.Communities), Count: len(shown), Communities: each(shown, showCommunity), HasMore: more,
		Unlinked: len(atlas.Unlinked), NewestUnlinked: each(atlas.Unlinked[max(0, len(atlas.Unlinked)-examples):], mentionOf),
	}
	slices.Reverse(out.NewestUnlinked)
	err = e.view(clocks{}, func(s scene) error {
		out.Nodes, out.NodeTypes = s.NodeCount(), commonest(s.NodeTypes(), mostTypes)
		out.Edges, out.EdgeTypes = s.EdgeCount(), commonest(s.EdgeTypes(), mostTypes)
		return nil
	})
	return out, err
}

func showCommunity(c community.Community) communityOutput {
	const mostTypes = 3
	return communityOutput{Label: c.Label, Size: len(c.Members), Types: commonest(countTypes(c.Members), mostTypes), KeyMembers: each(c.Key, mentionOf)}
}

func countTypes(nodes []*graph.Node) map[string]int {
	counts := map[string]int{}
	for _, n := range nodes {
		counts[n.Type]++
	}
	return counts
}

func commonest(counts map[string]int, most int) []typeCount {
	types := make([]typeCount, 0, len(counts))
	for name, count := range counts {
		types = append(types, typeCount{name, count})
	}
	slices.SortFunc(types, func(a, b typeCount) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Type, b.Type)) })
	return types[:min(most, len(types))]
}
