package engine

import (
	"slices"

	"loregraph/internal/chat"
	"loregraph/internal/document"
	"loregraph/internal/facts"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
)

// ReadFacts lists the facts on a node's own page.
var ReadFacts = reading(Traits{Name: "read_facts", Operator: true}, (*call).readFacts)

// ReadFactsRequest asks for the facts about a node.
type ReadFactsRequest struct {
	ID     string `json:"id" arg:"required,literal"`
	Drawn  bool   `json:"drawn" doc:"List instead the facts that have the node, or a passage or message of it, as their source"`
	Ended  bool   `json:"ended" doc:"Also those that have ended"`
	Limit  int    `json:"limit" arg:"min=1,max=200,default=20"`
	Offset int    `json:"offset" arg:"min=0"`
	Times
}

// ReadFactsReply is a page of one list: the facts that hold, those yet to begin, and those that have ended, each newest first.
type ReadFactsReply struct {
	Cards []Card `json:"cards"`
	Total int    `json:"total"`
	Ended int    `json:"ended" doc:"How many have ended, listed or not"`
}

func (c *call) readFacts(v view, req ReadFactsRequest) (ReadFactsReply, error) {
	byStatus := map[graph.Status][]*graph.Node{}
	for _, n := range newestFirst(v.factsOnPage(req), graph.CompareNodes) {
		status := n.Lifetime().StatusAt(v.ValidAt, false)
		byStatus[status] = append(byStatus[status], n)
	}
	listed := slices.Concat(byStatus[graph.Active], byStatus[graph.Upcoming])
	if req.Ended {
		listed = append(listed, byStatus[graph.Obsolete]...)
	}
	page, _ := pageOf(listed, req.Offset, req.Limit)
	return ReadFactsReply{each(page, v.card), len(listed), len(byStatus[graph.Obsolete])}, nil
}

// countFacts returns how many facts a node's own page lists, unless it is asked for those that have ended.
func (v view) countFacts(n *graph.Node) int {
	isListed := func(fact *graph.Node) bool { return fact.Lifetime().StatusAt(v.ValidAt, false) != graph.Obsolete }
	return len(lists.Unique(lists.Filter(v.factsOnPage(ReadFactsRequest{ID: n.ID}), isListed)))
}

// factsOnPage may return a fact twice. A project also has the facts with no subject that were stored in its folder.
func (v view) factsOnPage(req ReadFactsRequest) (found []*graph.Node) {
	n := v.Node(req.ID)
	if n == nil {
		return nil
	}
	for _, own := range slices.Concat([]*graph.Node{n}, v.Messages(n), document.PassagesIn(v.Graph, n.ID)) {
		if req.Drawn {
			found = append(found, chat.Citing(v.state, own.ID)...)
			continue
		}
		_, in := v.Links(own.ID)
		for _, l := range in {
			fact := v.At(l.Other)
			if fact == nil || fact.Type != graph.Fact {
				continue
			}
			if l.Edge.Type == graph.About || l.Edge.Type == graph.StoredIn && len(facts.Subjects(v.Graph, fact)) == 0 {
				found = append(found, fact)
			}
		}
	}
	return found
}
