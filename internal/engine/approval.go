package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/planning"
	"loregraph/internal/wording"
)

// The operations by which a person answers an agent's requests. No tool offers
// them: only a command, the page or an answer to elicitation reaches them.
var (
	Approvals = operation(Traits{Name: "approvals", Operator: true}, (*call).approvals)
	Approve   = writing(Traits{Name: "approve", Operator: true}, (*call).approve)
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
			"%s belongs to the agents' plans and rules, and can't be changed here.", wording.Quote(nodes[touched].Latest().ShortName()))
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

// ApprovalsReply lists the requests that have not lapsed, oldest first.
type ApprovalsReply struct {
	Requests []planning.Request `json:"requests" doc:"Those that wait, or are approved and not used yet"`
	Denied   []planning.Request `json:"denied,omitempty"`
	Outdated []OutdatedRequest  `json:"outdated,omitempty" doc:"Those that can't be approved"`
}

// OutdatedRequest is a request that no longer fits the memory.
type OutdatedRequest struct {
	planning.Request
	Why string `json:"why"`
}

func (c *call) approvals(None) (ApprovalsReply, error) {
	reply := ApprovalsReply{Requests: []planning.Request{}}
	requests, err := planning.Requests(c.ctx, c.memory)
	if err != nil {
		return reply, err
	}
	err = c.memory.Read(func(s *memory.State) error {
		for _, r := range requests {
			why, err := r.WhyOutdated(s)
			switch {
			case err != nil:
				return err
			case r.Denied:
				reply.Denied = append(reply.Denied, r)
			case why != "":
				reply.Outdated = append(reply.Outdated, OutdatedRequest{r, why})
			default:
				reply.Requests = append(reply.Requests, r)
			}
		}
		return nil
	})
	return reply, err
}

// ApproveRequest answers a request. With Terms, it counts only if the request still has those.
type ApproveRequest struct {
	ID       string `json:"id" arg:"required"`
	Terms    string `json:"terms"`
	Deny     bool   `json:"deny"`
	Reason   string `json:"reason" doc:"With deny: what the agent is told"`
	Once     bool   `json:"once" doc:"With deny: the agent may ask again at once"`
	TakeBack bool   `json:"take_back" doc:"Take back a denial, or an approval that is not used yet"`
}

func (r ApproveRequest) answer() (planning.Answer, error) {
	const longestReason = 500
	switch {
	case r.Deny && r.TakeBack:
		return 0, fault.Invalid("either deny a request or take its answer back, not both")
	case r.Reason != "" && !r.Deny:
		return 0, fault.Invalid("a reason goes only with a denial")
	case utf8.RuneCountInString(r.Reason) > longestReason:
		return 0, fault.New(fault.TooLarge, "the reason is longer than %d characters. Shorten it", longestReason)
	case r.TakeBack:
		return planning.Withdraw, nil
	case r.Deny && r.Once:
		return planning.DenyOnce, nil
	case r.Deny:
		return planning.Deny, nil
	}
	return planning.Approve, nil
}

// ApproveReply shows the request that was answered.
type ApproveReply struct {
	Request planning.Request `json:"request"`
}

func (c *call) approve(change *memory.Change, req ApproveRequest) (ApproveReply, error) {
	answer, err := req.answer()
	if err != nil {
		return ApproveReply{}, err
	}
	r, err := planning.Find(c.ctx, c.memory, req.ID, req.Terms)
	if err != nil {
		return ApproveReply{}, err
	}
	reason := strings.TrimSpace(req.Reason)
	if filter := c.secretFilter(); filter != nil {
		reason = filter.Text(reason)
	}
	err = r.Decide(change, answer, reason)
	return ApproveReply{r}, err
}
