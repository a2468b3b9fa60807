package engine

import (
	"slices"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/planning"
)

// The operations by which a person answers an agent's requests. No tool offers
// them: only a command, the page or an answer to elicitation reaches them.
var (
	Approvals = operation(Traits{Name: "approvals", Operator: true}, (*call).approvals)
	Approve   = operation(Traits{Name: "approve", Writes: true, Operator: true}, (*call).approve)
)

// guardPlanning keeps other operations away from the nodes of planning, and
// asks for approval if a change loosens a constraint.
func (c *call) guardPlanning(change *memory.Change) error {
	if c.traits.Operator {
		return nil
	}
	nodes := change.Delta().Nodes
	touched := slices.IndexFunc(nodes, func(p graph.Pair[graph.Node]) bool { return planning.Owns(p.Before) || planning.Owns(p.After) })
	if touched < 0 {
		return nil
	}
	if !c.traits.Planning {
		return fault.ForPerson(fault.Invalid("node %s belongs to planning, and %s may not write it. Use set_world_state, register_skill or set_constraint",
			fault.Quote(nodes[touched].Latest().ID), c.traits.Name),
			"%s belongs to the agents' plans and rules, and can't be changed here.", fault.Name(nodes[touched].Latest().ShortName()))
	}
	loosened, err := planning.Loosened(change)
	if err != nil || len(loosened) == 0 {
		return err
	}
	return c.requireApproval(change, planning.ToLoosen(c.traits.Name, change, loosened))
}

func (c *call) requireApproval(change *memory.Change, r planning.Request) error {
	return planning.Require(c.ctx, c.memory, change, c.who.Client, r)
}

// ApprovalsReply lists the requests that are waiting, or approved and not used yet.
type ApprovalsReply struct {
	Requests []planning.Request `json:"requests"`
}

func (c *call) approvals(None) (ApprovalsReply, error) {
	requests, err := planning.Requests(c.ctx, c.memory)
	return ApprovalsReply{requests}, err
}

// ApproveRequest answers a request. With Terms, it counts only if the request still has those.
type ApproveRequest struct {
	ID    string `json:"id" arg:"required"`
	Terms string `json:"terms"`
	Deny  bool   `json:"deny"`
}

// ApproveReply shows the request that was answered.
type ApproveReply struct {
	Request planning.Request `json:"request"`
}

func (c *call) approve(req ApproveRequest) (ApproveReply, error) {
	r, err := planning.Decide(c.ctx, c.scope, req.ID, req.Terms, !req.Deny)
	return ApproveReply{r}, err
}
